import type { Wasm } from "./wasm";

/** A `bigint` is an INTEGER, and a `number` a REAL. */
export type SqlValue = null | bigint | number | string | Uint8Array;

const [INTEGER, FLOAT, TEXT, BLOB] = [1, 2, 3, 4];
/** Has SQLite make its own copy. */
const TRANSIENT = -1;

/** `value` points to a `sqlite3_value`. */
export function readValue(wasm: Wasm, value: number): SqlValue {
  const { api } = wasm;
  const type = api.value_type(value);
  if (type === INTEGER) return BigInt(api.value_int64(value));
  if (type === FLOAT) return api.value_double(value);
  if (type === TEXT) return readText(wasm, value);
  if (type !== BLOB) return null;
  const start = api.value_blob(value);
  return wasm.bytes.slice(start, start + api.value_bytes(value));
}

/** Any value, as SQLite writes it. */
export const readText = (wasm: Wasm, value: number): string =>
  wasm.text(wasm.api.value_text(value), wasm.api.value_bytes(value));

/** Gives SQLite's status. */
export function bindValue(wasm: Wasm, statement: number, index: number, value: SqlValue): number {
  const { api } = wasm;
  if (value === null) return api.bind_null(statement, index);
  if (typeof value === "bigint") return api.bind_int64(statement, index, value);
  if (typeof value === "number") return api.bind_double(statement, index, value);
  const bind = typeof value === "string" ? api.bind_text : api.bind_blob;
  return wasm.lend(value, (start, length) => bind(statement, index, start, length, TRANSIENT));
}

export function returnValue(wasm: Wasm, context: number, value: SqlValue): void {
  const { api } = wasm;
  if (value === null) api.result_null(context);
  else if (typeof value === "bigint") api.result_int64(context, value);
  else if (typeof value === "number") api.result_double(context, value);
  else {
    const give = typeof value === "string" ? api.result_text : api.result_blob;
    wasm.lend(value, (start, length) => give(context, start, length, TRANSIENT));
  }
}

export const quoteName = (name: string): string => `"${name.replaceAll('"', '""')}"`;
export const quoteText = (text: string): string => `'${text.replaceAll("'", "''")}'`;

const HEX = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));

export const toHex = (bytes: Uint8Array): string => Array.from(bytes, (byte) => HEX[byte]).join("");
