// A spreadsheet shows ### for a formatted number that does not fit. As when one is typed, its column
// is widened, unless someone has given it a width.

import type { Place } from "../calc/book";
import { lookOf } from "../cell-values";
import { openParts } from "../workbook";
import type { Parts } from "../xlsx-parts";
import { attribute, tags } from "../xml";

const USUAL_WIDTH = 8;
const MARGIN = 2;

export function fitColumns(parts: Parts, places: Place[]): void {
  for (const [sheet, own] of Map.groupBy(places, ({ sheet }) => sheet)) {
    const path = parts.sheetPaths()[sheet] ?? "";
    const xml = parts.text(path);
    const columns = tags(xml, "col");
    const end = (tag: string, name: "min" | "max") => Number(attribute(tag, name)) - 1;
    const free = own.filter(
      ({ c }) => !columns.some((tag) => end(tag, "min") <= c && c <= end(tag, "max")),
    );
    if (free.length === 0) continue;

    const workbook = openParts(parts);
    const { rows } = workbook.read(sheet);
    const usual = Number(
      attribute(tags(xml, "sheetFormatPr")[0] ?? "", "defaultColWidth") ?? USUAL_WIDTH,
    );
    const lengths = new Map<number, number>();
    for (const { r, c } of free) {
      const cell = rows[r]?.[c];
      const length =
        cell?.t === "n" && cell.z !== "General" ? lookOf(cell, workbook.calendar).length : 0;
      if (length > (lengths.get(c) ?? usual)) lengths.set(c, length);
    }
    if (lengths.size === 0) continue;

    const added = [...lengths].map(
      ([c, length]) =>
        `<col min="${c + 1}" max="${c + 1}" width="${length + MARGIN}" customWidth="1"/>`,
    );
    const all = [...columns.map((tag) => tag.replace(/\/?>$/, "/>")), ...added].sort(
      (a, b) => end(a, "min") - end(b, "min"),
    );
    parts.replace(path, /(<cols[\s/>].*?)?(?=<sheetData)/s, () => `<cols>${all.join("")}</cols>`);
  }
}
