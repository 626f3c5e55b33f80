// One sheet of an .xlsx. Its text is inline, so that it needs nothing of the workbook but styles.
import { utils } from "@e965/xlsx";
import { DAY_MS, DAY_ZERO } from "./dates";
import type { Grid } from "./grid";
import { counted, textOf, type Value } from "./table";
import { refuse } from "./write-grid";
import { EXACT_TYPES_MARK, NAMESPACES } from "./xlsx-parts";
import { escaped } from "./xml";

const MAX = { rows: 1_048_576, columns: 16_384, length: 32_767 };
const MEASURED_ROWS = 200;
/** Excel has no zones, and miscounts the days before March 1900. Its other calendar begins in 1904. */
const DATE = /^(?!190[0-4]|1[0-8]|0)\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\d(\.(?!000)\d{3})?)?$/;
/** What XML cannot hold or would change, and text that looks like the escape for it. */
const NEEDS_ESCAPE = /(?![\t\n])[\p{Cc}\p{Cs}\uFDD0-\uFDEF\uFFFD-\uFFFF]|_(?=x[\da-f]{4})/giu;

/** The styles that cells use, with their number formats. */
export const FORMATS = {
  header: "@",
  text: "@",
  day: "yyyy\\-mm\\-dd",
  time: "yyyy\\-mm\\-dd\\ hh:mm:ss",
  instant: "yyyy\\-mm\\-dd\\ hh:mm:ss.000",
};

export interface SheetSetting {
  /** Each style's place in the workbook. */
  styles: Record<keyof typeof FORMATS, number>;
  /** 1462 in a workbook that counts from 1904. */
  firstDay: number;
  /** The tag that puts charts and images on the sheet. */
  drawing?: string;
}

/** The first row of the grid is its header. */
export function sheetXml(grid: Grid, setting: SheetSetting): string {
  const width = grid.reduce((most, row) => Math.max(most, row.length), 0);
  if (grid.length > MAX.rows || width > MAX.columns) {
    throw tooLarge(
      `A sheet holds ${counted(MAX.rows, "row")} and ${counted(MAX.columns, "column")}.`,
    );
  }
  const letters = Array.from({ length: width }, (_, column) => utils.encode_col(column));
  const sample = grid.slice(0, MEASURED_ROWS);
  const columns = letters.map((_, at) => {
    const length = Math.max(8, ...sample.map((row) => textOf(row[at]).length));
    return `<col min="${at + 1}" max="${at + 1}" width="${Math.min(60, 3 + length)}" customWidth="1"/>`;
  });
  const rows = grid.map((row, index) => {
    const cells = row.map((value, at) => {
      const place = `${letters[at]}${index + 1}`;
      return index === 0
        ? textCell(place, textOf(value), setting.styles.header)
        : cell(place, value, setting);
    });
    return `<row r="${index + 1}">${cells.join("")}</row>`;
  });
  return [
    `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n<worksheet ${NAMESPACES}>`,
    `<dimension ref="A1:${letters.at(-1) ?? "A"}${grid.length || 1}"/>`,
    '<sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>',
    width > 0 ? `<cols>${columns.join("")}</cols>` : "",
    `<sheetData>${rows.join("")}</sheetData>${setting.drawing ?? ""}</worksheet>${EXACT_TYPES_MARK}`,
  ].join("");
}

const tooLarge = (limit: string) => refuse(`${limit} Write a .csv file instead.`);

function cell(place: string, value: Value, { styles, firstDay }: SheetSetting): string {
  if (typeof value === "boolean") return `<c r="${place}" t="b"><v>${Number(value)}</v></c>`;
  // A spreadsheet keeps 15 digits, and a whole number of 16 is most likely an id.
  if (typeof value === "number" && !(Number.isSafeInteger(value) && value >= 1e15)) {
    return `<c r="${place}"><v>${value}</v></c>`;
  }
  const text = textOf(value);
  const days = daysOf(text, firstDay);
  if (days !== undefined)
    return `<c r="${place}" s="${styles[dateStyleOf(text)]}"><v>${days}</v></c>`;
  // The Text format keeps it from becoming a formula or a number when it is edited.
  return textCell(place, text, /^[=+\-@\d]/.test(text) ? styles.text : 0);
}

/** The number that stands for an ISO date. Nothing for other text. */
export function daysOf(text: string, firstDay: number): number | undefined {
  const date = DATE.test(text) ? new Date(text.length > 10 ? `${text}Z` : text) : undefined;
  if (!date?.toJSON()?.startsWith(text)) return undefined;
  return (date.getTime() - DAY_ZERO) / DAY_MS - firstDay;
}

export const dateStyleOf = (date: string): keyof typeof FORMATS =>
  date.length === 10 ? "day" : date.includes(".") ? "instant" : "time";

export const cellText = (text: string): string =>
  escaped(text).replace(
    NEEDS_ESCAPE,
    (character) => `_x${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}_`,
  );

export function textCell(place: string, text: string, style: number): string {
  if (text === "") return "";
  if (text.length > MAX.length) {
    throw tooLarge(`A cell holds ${counted(MAX.length, "character")}, and ${place} has more.`);
  }
  const space = /^\s|\s$|\n/.test(text) ? ' xml:space="preserve"' : "";
  return `<c r="${place}"${style ? ` s="${style}"` : ""} t="inlineStr"><is><t${space}>${cellText(text)}</t></is></c>`;
}
