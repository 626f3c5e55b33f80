import type { ReadOptions } from "./options";
import type { Column, Note, Table } from "./table";

/** A table without its values. */
export interface Outline extends Omit<Table, "columns"> {
  /** `length` is that of its longer cells, in characters. */
  columns: (Omit<Column, "values"> & { length: number })[];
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

/** `number` is the row's place in the table as it was read, from 1. */
export type ShownRow = { number: number; cells: string[] };

/** What the table worker does. */
export interface TableCalls {
  profile(bytes: Uint8Array, path: string, options: object, hints: ProfileHints): Promise<string>;
  /** Reads a table and keeps it for `show`. */
  open(bytes: Uint8Array, path: string, options: ReadOptions): Promise<Outline>;
  show(part: Part): Promise<ShownRow[]>;
}

export interface ProfileHints {
  maxLength: number;
  /** Whether the sandbox has "fumehood:data". */
  hasModule: boolean;
  /** The model can still see how to load a table, in an earlier profile. */
  isRepeat?: boolean;
}

export type Request = { id: number; name: keyof TableCalls; args: unknown[] };
export type Reply = { id: number; value?: unknown; failure?: Note };
