// The changes that code asks for, checked and made into one for each cell.
import { SSF } from "@e965/xlsx";
import { type Book, cornerOf, holds, keyOf, type Place, placesIn, sizeOf } from "../calc/book";
import { tableAt } from "../calc/references";
import { shifted, spelled } from "../calc/tokens";
import { isRecord } from "../options";
import { counted, quoted } from "../table";
import { refuse } from "../write-grid";
import { areaNamed } from "./addresses";

const MAX_CELLS = 200_000;
/** `text` and `isNotCalculated` come with a cell that was read. */
const KEYS = ["value", "formula", "format", "like", "text", "isNotCalculated"];

export interface Edit extends Place {
  /** With neither of these, the cell keeps its content. */
  value?: string | number | boolean | null;
  formula?: string;
  format?: string;
  /** The cell whose style it takes. */
  like?: Place;
}

export const hasContent = (edit: Edit): boolean =>
  edit.value !== undefined || edit.formula !== undefined;

const unchanged = (why: string) => refuse(`Nothing was changed. ${why}`);

/** From the top down, so that a new cell can follow the style of those above it. */
export function editsOf(book: Book, changes: unknown): Edit[] {
  if (!isRecord(changes))
    throw refuse(
      'Give the cells by address, as in { "Plan!B2": 5, "Plan!C2": { formula: "=B2*2" } }.',
    );
  const edits = new Map<number, Edit>();
  for (const [address, given] of Object.entries(changes)) {
    const area = areaNamed(book, address);
    if (!address.includes("!") && book.sheetNamed(address) >= 0 && sizeOf(area) > 1)
      throw unchanged(
        `${quoted(address)} is a sheet. Name each cell with it, as in "${book.address(cornerOf(area))}".`,
      );
    if (edits.size + sizeOf(area) > MAX_CELLS)
      throw unchanged(
        `That is over ${counted(MAX_CELLS, "cell")}. Use writeTable for a whole sheet.`,
      );
    const change = checked(book, address, given);
    for (const place of placesIn(area)) {
      const formula =
        change.formula && shifted(change.formula, place.r - area.top, place.c - area.left);
      edits.set(keyOf(place), {
        ...edits.get(keyOf(place)),
        ...place,
        ...change,
        ...(formula && { formula }),
      });
    }
  }
  checkPlaces(book, [...edits.values()].filter(hasContent));
  return [...edits].sort(([a], [b]) => a - b).map(([, edit]) => edit);
}

function checked(book: Book, address: string, given: unknown): Omit<Edit, keyof Place> {
  const fail = (why: string) => unchanged(`${address} ${why}.`);
  if (typeof given === "string" && /^=./.test(given))
    throw fail(
      `is given text that looks like a formula. Give { formula: ${JSON.stringify(given)} }, or { value } for text`,
    );
  const change = isRecord(given) ? given : { value: given };
  const odd = Object.keys(change).find((key) => !KEYS.includes(key));
  if (odd) throw fail(`has ${quoted(odd)}. A cell takes value, formula, format and like`);
  const text = (key: string) => {
    const found = change[key];
    if (found === undefined || (typeof found === "string" && found)) return found;
    throw fail(`needs text for its ${key}`);
  };
  const [{ value }, formula, format, like] = [
    change,
    text("formula"),
    text("format"),
    text("like"),
  ];
  if (value === undefined && !formula && !format && !like) throw fail("is given nothing to set");
  if (!isPlain(value))
    throw fail("takes one number, text, boolean or null. Give each cell its own address");
  try {
    if (format) SSF.format(format, 1);
  } catch {
    throw fail(`has the format ${quoted(format)}, which is not one such as "#,##0.00" or "0.0%"`);
  }
  return {
    ...(formula
      ? { formula, value: undefined }
      : value !== undefined && { value, formula: undefined }),
    ...(format && { format }),
    ...(like && { like: cornerOf(areaNamed(book, like)) }),
  };
}

const isPlain = (value: unknown): value is Edit["value"] =>
  value === null || typeof value !== "object";

/** Refuses the cells that a spreadsheet ties to others. */
function checkPlaces(book: Book, edits: Edit[]): void {
  const arrays = book.formulas.filter(({ fills, pivot }) => pivot || sizeOf(fills) > 1);
  const keys = new Set(edits.map(keyOf));
  for (const edit of edits) {
    const fail = (why: string) => unchanged(`${book.address(edit)} ${why}.`);
    const merged = book.sheets[edit.sheet]?.merged
      ?.map(({ s, e }) => ({ top: s.r, left: s.c, bottom: e.r, right: e.c }))
      .find((bounds) => holds(bounds, edit) && (edit.r > bounds.top || edit.c > bounds.left));
    if (merged && edit.value !== null)
      throw fail(`is hidden in the merged cells ${spelled(merged)}. Set the first of them`);
    const array = arrays.find(({ fills }) => fills.sheet === edit.sheet && holds(fills, edit));
    if (array?.pivot) throw fail(`is in a pivot table. Change its source, ${array.pivot.source}`);
    if (array && ![...placesIn(array.fills)].every((place) => keys.has(keyOf(place))))
      throw fail(
        `is part of the array formula in ${spelled(array.fills)}. Set all of its cells, or none`,
      );
    const table = tableAt(book, edit);
    if (
      table &&
      (edit.r < table.area.top + table.headerRows || edit.r > table.area.bottom - table.totalRows)
    )
      throw fail(
        `is in the header or the total row of the Excel table ${table.name}, which only a spreadsheet can change`,
      );
  }
}
