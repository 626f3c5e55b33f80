// Parquet and SQLite store types, so nothing is guessed. What JavaScript cannot hold becomes text.

import { typeColumns } from "./columns";
import type { ReadOptions } from "./options";
import { toHex } from "./sqlite/values";
import {
  badTable,
  type Column,
  counted,
  listed,
  type Note,
  quoted,
  textOf,
  type Value,
} from "./table";

const ISO_DATE =
  /^\d{4}-(0[1-9]|1[0-2])-[0-3]\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)?)?$/;
const FOR_TEXT = "header skipRows delimiter quote encoding ragged totals".split(" ");

/** A decimal with more digits than a number holds. */
export class LongDecimal {
  constructor(readonly digits: string) {}
  toString(): string {
    return this.digits;
  }
}

export function refuseTextOptions(options: ReadOptions, kind: string): void {
  const given = Object.entries(options).find(
    ([name, value]) => FOR_TEXT.includes(name) && String(value) !== "",
  );
  if (given) throw badTable(`${kind} has no use for the option ${given[0]}.`);
}

/** The names of the columns to read. */
export function chosenNames(names: string[], { columns, types = {} }: ReadOptions): string[] {
  const unknown = [...(columns ?? []), ...Object.keys(types)].find((name) => !names.includes(name));
  if (unknown === undefined) return [...new Set(columns ?? names)];
  throw badTable(`There is no column ${quoted(unknown)}. There are ${listed(names, 50)}.`);
}

function kindOf(cell: unknown): string {
  if (typeof cell === "bigint") return Number.isSafeInteger(Number(cell)) ? "number" : "long";
  if (typeof cell !== "object") return typeof cell;
  return cell instanceof Uint8Array ? "bytes" : cell instanceof LongDecimal ? "long" : "nested";
}

/** As JSON can hold it. */
function plain(cell: unknown): Value {
  if (cell == null) return null;
  const kind = kindOf(cell);
  if (kind === "number") return Number.isFinite(Number(cell)) ? Number(cell) : String(cell);
  if (kind === "long") return String(cell);
  if (cell instanceof Uint8Array) return toHex(cell);
  if (cell instanceof Date) return cell.toISOString();
  if (kind !== "nested") return cell;
  if (Array.isArray(cell) || ArrayBuffer.isView(cell)) return Array.from(cell as unknown[], plain);
  return Object.fromEntries(Object.entries(cell).map(([key, each]) => [key, plain(each)]));
}

/** `declared` is what the file says of a type that its cells do not show. */
export function storedColumn(
  { name, cells, declared }: { name: string; cells: unknown[]; declared?: Column["type"] },
  options: ReadOptions,
  notes: Note[],
): Column {
  const asked = Object.entries(options.types ?? {}).filter(([each]) => each === name);
  if (options.raw || asked.length > 0) {
    const rows = cells.map((cell) => [plain(cell)]);
    const source = { names: [name], rows, placeOf: (row: number) => `row ${row + 1}` };
    const own = { ...options, columns: undefined, types: Object.fromEntries(asked) };
    return typeColumns({ ...source, typing: "json" }, own, notes)[0] as Column;
  }

  const note = (text: string, isMinor?: boolean) =>
    notes.push({ text: `${quoted(name)}: ${text}`, isMinor });
  const kinds = new Set<string>();
  for (const cell of cells) if (cell != null) kinds.add(kindOf(cell));
  const isOnly = (...some: string[]) => [...kinds].every((kind) => some.includes(kind));
  const all = (holds: (cell: unknown) => boolean) =>
    cells.every((cell) => cell == null || holds(cell));
  const as = (type: Column["type"], convert: (cell: unknown) => Value): Column => ({
    name,
    type,
    values: cells.map((cell) => (cell == null ? null : convert(cell))),
  });
  const asText = () => as("text", (cell) => textOf(plain(cell)));

  if (kinds.size === 0) return as(declared ?? "text", plain);
  if (kinds.has("nested") || declared === "json") return as("json", plain);
  if (isOnly("boolean")) return as("boolean", Boolean);
  if (declared === "boolean" && all((cell) => cell === 0n || cell === 1n))
    return as("boolean", Boolean);
  if (isOnly("number")) {
    let lost = 0;
    const column = as("number", (cell) => {
      if (Number.isFinite(Number(cell))) return Number(cell);
      lost++;
      return null;
    });
    if (lost > 0) note(`NaN or Infinity is read as empty, in ${counted(lost, "row")}.`);
    return column;
  }
  if (isOnly("string")) {
    const isDate = declared !== "text" && all((cell) => ISO_DATE.test(String(cell)));
    return isDate ? as("date", (cell) => String(cell).replace(" ", "T")) : as("text", String);
  }
  if (isOnly("bytes")) {
    note("its bytes are given as hexadecimal text.", true);
    return { ...asText(), stored: "bytes" };
  }
  if (isOnly("number", "long")) {
    note("kept as text, because it has more digits than a number holds.");
    const fits = (cell: unknown) => typeof cell === "bigint" && BigInt.asIntN(64, cell) === cell;
    return all(fits) ? { ...asText(), stored: "integer" } : asText();
  }
  const first = cells.findIndex((cell) => cell != null);
  const other = cells.findIndex((cell) => cell != null && kindOf(cell) !== kindOf(cells[first]));
  const shown = [first, other].map((row) => `${quoted(plain(cells[row]))} in row ${row + 1}`);
  notes.push({
    text: `${quoted(name)}: kept as text, because its cells differ in type, as ${shown.join(" and ")} do.`,
    choices: [{ label: "As number", options: { types: { [name]: "number" } } }],
  });
  return asText();
}
