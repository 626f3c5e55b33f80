import { readSheet, SheetNotFoundError } from "read-excel-file/universal";
import { messageOf } from "../base/failure";
import { findTable } from "./layout";
import { isInexact } from "./numbers";
import type { ReadOptions } from "./options";
import { badTable, type Cells, listed, type Note, quoted, type Value } from "./table";
import { openWorkbook, type Workbook } from "./workbook";

/** Where Excel counts days from, so a time of day falls just after it. */
const DAY_ZERO = Date.UTC(1899, 11, 30);
const DAY_MS = 86_400_000;
const MAX_OFFERED_SHEETS = 5;

interface Sheet {
  name: string;
  grid: Value[][];
  notes: Note[];
}

export async function readXlsx(
  bytes: Uint8Array,
  options: ReadOptions,
  notes: Note[],
): Promise<Cells> {
  const workbook = openWorkbook(bytes);
  const names = await sheetNames(workbook.pack());
  const read = (name: string) => readNamed(workbook, names, name);
  const visible = names.filter((_, index) => !workbook.sheets[index]?.isHidden);
  const sheet =
    options.sheet === undefined
      ? await firstWithTable(visible.length > 0 ? visible : names, read, workbook.isExact)
      : await read(findSheet(names, options.sheet));
  if (options.sheet === undefined && sheet.name !== names[0]) {
    notes.push({ text: `The sheets before ${quoted(sheet.name)} are hidden or hold no table.` });
  }
  notes.push(...sheet.notes);
  return {
    ...findTable(sheet.grid, (row) => `row ${row + 1}`, options, notes),
    sheets: { names, chosen: sheet.name },
    typing: workbook.isExact ? "exact" : undefined,
  };
}

/** Passes over empty sheets, and over a cover with a few lines of text. */
async function firstWithTable(
  names: string[],
  read: (name: string) => Promise<Sheet>,
  hasNoCover: boolean,
): Promise<Sheet> {
  let best: Sheet | undefined;
  for (const name of names) {
    const sheet = await read(name);
    const rows = sheet.grid.map((row) => row.filter((cell) => cell !== null));
    const isProse = ([cell, ...others]: Value[]) =>
      others.length === 0 && (cell === undefined || / /.test(String(cell)));
    const isCover =
      rows.length <= 20 &&
      rows.every(
        (row, index) => isProse(row) || (index === 0 && row.length === 1 && rows.length > 1),
      );
    if (hasNoCover || !isCover) return sheet;
    if (!best?.grid.length) best = sheet;
  }
  if (best) return best;
  throw badTable("It has no sheets.");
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

async function readNamed(workbook: Workbook, names: string[], name: string): Promise<Sheet> {
  const notes: Note[] = [];
  try {
    const { path } = workbook.sheets[names.indexOf(name)] ?? {};
    if (!path) throw new Error("the workbook does not say where its cells are");
    if (path.includes("chartsheets/")) return { name, grid: [], notes };
    const rows: Value[][] = await readSheet(workbook.pack({ path, notes }), name, {
      trim: false,
      // What is not a number stays text, and its column says where.
      parseNumber: (text) =>
        (isInexact(text) && !workbook.isExact) || !Number.isFinite(+text) ? text : Number(text),
    });
    const grid = rows.map((row) => row.map((cell) => (cell instanceof Date ? toIso(cell) : cell)));
    return { name, grid, notes };
  } catch (error) {
    const others = names.filter((other) => other !== name).slice(0, MAX_OFFERED_SHEETS);
    throw badTable(
      `The sheet ${quoted(name)} cannot be read: ${messageOf(error).replace(/\.?$/, ".")}`,
      ...others.map((sheet) => ({ label: `Sheet ${quoted(sheet)}`, options: { sheet } })),
    );
  }
}

function toIso(date: Date): string {
  // The library is up to 1 ms short.
  const time = Math.round(date.getTime() / 1000) * 1000;
  const iso = new Date(time).toISOString().slice(0, -".000Z".length);
  if (time >= DAY_ZERO && time < DAY_ZERO + DAY_MS) return iso.slice(-"00:00:00".length);
  return iso.replace("T00:00:00", "");
}
