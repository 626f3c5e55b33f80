import type { ReadOptions } from "./options";
import type { Journals } from "./sqlite/journals";
import type { Column, Note, SheetCell, Table } from "./table";

/** A table without its values. */
export interface Outline extends Omit<Table, "columns"> {
  /** Whether it is a workbook's, whose cells have places and formulas. */
  isSheet: boolean;
  /** `length` is that of its longer cells, in characters. */
  columns: (Pick<Column, "name" | "type"> & { length: number })[];
}

export interface Sort {
  column: number;
  descending: boolean;
}

/** From the first index up to, but not including, the second. */
export type Range = [number, number];

export interface Part {
  rows: Range;
  columns: Range;
  sort?: Sort;
}

/** `number` is the row's place in the table as it was read, or in its sheet, from 1. */
export type ShownRow = { number: number; cells: GridCell[] };

/** `value` is what is stored, where that differs from the text. */
export type GridCell = Partial<SheetCell> & { text: string; value?: string };

/** What the table worker does. */
export interface TableCalls {
  profile(
    bytes: Uint8Array,
    path: string,
    options: object,
    hints: ProfileHints,
    journals: Journals,
  ): Promise<string>;
  /** Reads a table and keeps it for `show`. */
  open(bytes: Uint8Array, path: string, options: ReadOptions, journals: Journals): Promise<Outline>;
  show(part: Part): Promise<ShownRow[]>;
}

export interface ProfileHints {
  maxLength: number;
  /** Whether the sandbox has "fumehood:data". */
  hasModule: boolean;
  /** The model can still see how to load a table, in an earlier profile. */
  isRepeat?: boolean;
}

export type Request = {
  id: number;
  name: keyof TableCalls;
  args: unknown[];
  calculator: string;
  sqlite: string;
};
export type Reply = { id: number; value?: unknown; failure?: Note };
