import { Failure } from "../base/failure";
import type { ColumnType, ReadOptions } from "./options";

/** A date is ISO text. Only JSON and Parquet give an object. */
export type Value = string | number | boolean | object | null;
export type Row = Record<string, Value>;

export interface Column {
  name: string;
  type: ColumnType | "json";
  values: Value[];
  /** What its text stands for: 64-bit integers, or bytes in hexadecimal. */
  stored?: "integer" | "bytes";
  /** In a workbook, the cell that a value came from. */
  sheetCellAt?(row: number): SheetCell;
}

export interface ShownCell {
  /** In its number format. */
  text: string;
  formula?: string;
  isNotCalculated?: boolean;
}

/** `row` counts from 1, and `place` is such as "B4". */
export type SheetCell = ShownCell & { row: number; place: string };

export interface Table {
  columns: Column[];
  rowCount: number;
  notes: Note[];
  /** A workbook's sheets, and the one that was read. */
  sheets?: { names: string[]; chosen: string };
}

/** Something that was assumed, or that the file leaves open. */
export interface Note {
  text: string;
  choices?: Choice[];
  /** It involved no guess and left nothing out, so the viewer keeps it folded. */
  isMinor?: boolean;
}

/** Another way to read the file: a button for the user, and options for the model. */
export interface Choice {
  label: string;
  options: ReadOptions;
}

export const KEEP_RAGGED: Choice = { label: "Keep every row", options: { ragged: true } };

/** A file's cells, before they have types. */
export interface Cells {
  names: string[];
  /** The header as the file has it, if it has one. */
  labels?: (Value | undefined)[];
  rows: Value[][];
  /** Such as "line 7", for an index of `rows`. */
  placeOf(row: number): string;
  /** JSON and workbooks tell text from numbers. A sheet that `writeTable` made tells it from dates too. */
  typing?: "json" | "workbook" | "exact";
  /** The currency that a cell's format shows. */
  unitAt?(row: number, column: number): string | undefined;
  sheetCellAt?(row: number, column: number): SheetCell;
  delimiter?: string;
  /** How many rows that are not empty were not taken, beside the header. */
  leftOut?: number;
  sheets?: Table["sheets"];
}

export interface Written {
  bytes: Uint8Array;
  /** What differs from the rows that were given, or from the file that was there. */
  notes: string[];
}

export class TableFailure extends Failure {
  constructor(readonly note: Note) {
    super("bad_table", noteToText(note));
  }
}

export const badTable = (text: string, ...choices: Choice[]): TableFailure =>
  new TableFailure({ text, choices });

export function noteToText({ text, choices = [] }: Note): string {
  const ways = choices.map(({ label, options }) => `${label}: ${JSON.stringify(options)}`);
  return ways.length > 0 ? `${text} Options: ${ways.join("; ")}.` : text;
}

/** The rows as objects, keyed by column name. */
export function rowsOf({ columns, rowCount }: Table): Row[] {
  // Unlike assignment, `fromEntries` keeps a column named `__proto__`.
  return Array.from({ length: rowCount }, (_, row) =>
    Object.fromEntries(columns.map(({ name, values }) => [name, values[row] ?? null])),
  );
}

export const textOf = (value: Value | undefined): string =>
  typeof value === "object" && value !== null ? JSON.stringify(value) : String(value ?? "");

export const isBlank = (value: Value | undefined): boolean =>
  value == null || (typeof value === "string" && value.trim() === "");

/** A value for a message: short, and on one line. */
export function quoted(value: Value | undefined, length = 40): string {
  const text = textOf(value);
  return JSON.stringify(text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text);
}

export function listed(names: readonly string[], most = 20): string {
  const shown = names.slice(0, most).map((name) => quoted(name));
  return shown.join(", ") + (names.length > most ? ` and ${names.length - most} more` : "");
}

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
