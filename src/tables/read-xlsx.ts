import { unzipSync, zipSync } from "fflate";
import { readSheet, SheetNotFoundError } from "read-excel-file/universal";
import { messageOf } from "../base/failure";
import { findTable } from "./layout";
import { isInexact } from "./numbers";
import type { ReadOptions } from "./options";
import { badTable, type Cells, listed, type Note, quoted, TableFailure, type Value } from "./table";

/** `writeTable` leaves this in a workbook, whose text is then known not to be mistyped numbers or dates. */
export const EXACT_TYPES_MARK = "<!-- Cell types are exact. -->";

const MAX_UNPACKED_MEGABYTES = 500;
/** Where Excel counts days from, so a time of day falls just after it. */
const DAY_ZERO = Date.UTC(1899, 11, 30);
const DAY_MS = 86_400_000;

export async function readXlsx(
  bytes: Uint8Array,
  options: ReadOptions,
  notes: Note[],
): Promise<Cells> {
  const parts = unpack(bytes);
  // Given packed parts, the library starts workers of its own, and hangs where a page forbids them.
  const workbook = zipSync(parts, { level: 0 }).buffer as ArrayBuffer;
  const names = await sheetNames(workbook);
  let [chosen = "", grid]: [string | undefined, Value[][]] = [names[0], []];
  for (const name of options.sheet === undefined ? names : [findSheet(names, options.sheet)]) {
    grid = await readGrid(workbook, name);
    if (grid.length > 0 || options.sheet !== undefined) chosen = name;
    if (grid.length > 0) break;
  }
  const cells = findTable(grid, (row) => `row ${row + 1}`, options, notes);
  const isExact = new TextDecoder().decode(parts["xl/workbook.xml"]).includes(EXACT_TYPES_MARK);
  return { ...cells, sheets: { names, chosen }, typing: isExact ? "exact" : undefined };
}

function unpack(bytes: Uint8Array): Record<string, Uint8Array> {
  // Both are compound files, not zips.
  if (bytes[0] === 0xd0 && bytes[1] === 0xcf) {
    throw badTable(
      "It is encrypted with a password, or is an old .xls workbook. Save a copy as .xlsx with no password.",
    );
  }
  let size = 0;
  try {
    return unzipSync(bytes, {
      filter({ name, originalSize }) {
        if (!/\.(xml|rels)$/.test(name)) return false;
        size += originalSize;
        if (size <= MAX_UNPACKED_MEGABYTES * 2 ** 20) return true;
        throw badTable(`It unpacks to over ${MAX_UNPACKED_MEGABYTES} MB. Save the sheet as CSV.`);
      },
    });
  } catch (error) {
    if (error instanceof TableFailure) throw error;
    throw badTable(
      `It is damaged, cut short or not a workbook (${messageOf(error)}). Save it again as .xlsx.`,
      { label: "Read it as CSV", options: { format: "csv" } },
    );
  }
}

/** The library lists the sheets only in this error, or by reading them all. */
async function sheetNames(workbook: ArrayBuffer): Promise<string[]> {
  const error: unknown = await readSheet(workbook, Infinity).catch((error) => error);
  if (error instanceof SheetNotFoundError && "sheets" in error) return error.sheets as string[];
  throw badTable(`It is damaged or not a workbook (${messageOf(error)}). Save it again as .xlsx.`);
}

function findSheet(names: string[], wanted: string | number): string {
  const plain = (name: string) => name.trim().toLowerCase();
  const byName = typeof wanted === "string" && names.find((name) => plain(name) === plain(wanted));
  const name = names.find((name) => name === wanted) || byName || names[Number(wanted) - 1];
  if (name !== undefined) return name;
  throw badTable(
    `It has no sheet ${quoted(wanted)}. Its sheets, from 1, are ${listed(names, 50)}.`,
  );
}

async function readGrid(workbook: ArrayBuffer, sheet: string): Promise<Value[][]> {
  try {
    const rows: Value[][] = await readSheet(workbook, sheet, {
      trim: false,
      parseNumber: (text) => (isInexact(text) ? text : Number(text)),
    });
    return rows.map((row) => row.map((cell) => (cell instanceof Date ? toIso(cell) : cell)));
  } catch (error) {
    throw badTable(`The sheet ${quoted(sheet)} is damaged (${messageOf(error)}).`);
  }
}

function toIso(date: Date): string {
  // The library is up to 1 ms short.
  const time = Math.round(date.getTime() / 1000) * 1000;
  const iso = new Date(time).toISOString().slice(0, -".000Z".length);
  if (time >= DAY_ZERO && time < DAY_ZERO + DAY_MS) return iso.slice(-"00:00:00".length);
  return iso.replace("T00:00:00", "");
}
