// A chart keeps a copy of the cells that it draws, which previews show without looking at the sheet.
import { type Area, type Book, placesIn, sizeOf } from "../calc/book";
import { storedIn } from "../calc/calculate";
import { areasOf, meaningOrUnknown } from "../calc/references";
import { lookOf } from "../cell-values";
import { cellText } from "../sheet-xml";
import type { Parts } from "../xlsx-parts";
import { unescaped } from "../xml";

const CHART = /^xl\/(drawings\/)?charts\/chart[^/]*\.xml$/;
/** A reference, and the copy after it. The newer kinds of chart have a list of levels. */
const COPY =
  /(<((?:\w+:)?)f(?: [^<>]*)?>([^<]*)<\/\2f>\s*)(?:<\2(\w+Cache)>(.*?)<\/\2\4>|(?:<\2lvl[ >].*?<\/\2lvl>\s*)+)/gs;

/** A copy that cannot be made anew is dropped. */
export function updateCharts(
  parts: Parts,
  book: Book,
  isTouched: (areas?: Area[]) => boolean,
): void {
  function renewed(
    all: string,
    start: string,
    prefix: string,
    source: string,
    kind = "",
    old = "",
  ) {
    if (!isTouched(areasOf(book, unescaped(source)))) return all;
    const node = meaningOrUnknown(book, unescaped(source), { sheet: 0, r: 0, c: 0 });
    if (node.type !== "area" || !/^(num|str)Cache$/.test(kind)) return start;
    const { area } = node;
    if (area.top < area.bottom && area.left < area.right) return start;
    const points = [...placesIn(book.used(area))].map((place, index) => {
      const cell = book.cell(place);
      const value =
        kind === "numCache" ? storedIn(cell) : cell && lookOf(cell, book.workbook.calendar);
      if (kind === "numCache" ? typeof value !== "number" : !value) return "";
      return `<${prefix}pt idx="${index}"><${prefix}v>${cellText(String(value))}</${prefix}v></${prefix}pt>`;
    });
    const format = /<(\w+:)?formatCode>.*?formatCode>/s.exec(old)?.[0] ?? "";
    const count = `<${prefix}ptCount val="${sizeOf(area)}"/>`;
    return `${start}<${prefix}${kind}>${format}${count}${points.join("")}</${prefix}${kind}>`;
  }
  for (const path of parts.files.keys()) {
    if (CHART.test(path)) parts.set(path, parts.text(path).replace(COPY, renewed));
  }
}
