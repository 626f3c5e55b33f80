// awk's variables and arrays.
import { compareText } from "../../system/bytes";
import { unsupported } from "../../system/endings";
import { ENTRY_BYTES, type Limits } from "../../system/limits";
import { compare, isNumeric, toNumber, toText, UNSET, type Value } from "./values";

/** Counts what all the arrays hold. */
export class Heap {
  #bytes = 0;

  constructor(private readonly limits: Limits) {}

  add(bytes: number): void {
    this.#bytes += bytes;
    this.limits.hold(this.#bytes);
  }
}

const sizeOf = (key: string, value?: Value): number =>
  value === undefined
    ? 0
    : ENTRY_BYTES + key.length + (typeof value === "number" ? 0 : toText(value).length);

export class Table {
  readonly entries = new Map<string, Value>();

  constructor(private readonly heap: Heap) {}

  /** Naming an element makes it. */
  get(key: string): Value {
    return this.entries.get(key) ?? this.set(key, UNSET);
  }

  set(key: string, value: Value): Value {
    this.heap.add(sizeOf(key, value) - sizeOf(key, this.entries.get(key)));
    this.entries.set(key, value);
    return value;
  }

  delete(key: string): void {
    this.heap.add(-sizeOf(key, this.entries.get(key)));
    this.entries.delete(key);
  }

  /** Holds just these values, numbered from 1. */
  fill(values: Value[]): number {
    for (const key of this.entries.keys()) this.delete(key);
    for (const [index, value] of values.entries()) this.set(`${index + 1}`, value);
    return values.length;
  }

  /** In one of gawk's orders, such as "@val_num_desc". Otherwise whole numbers rise. */
  keys(order = ""): string[] {
    const keys = [...this.entries.keys()];
    if (order === "" || order === "@unsorted")
      return keys.every((key) => /^\d+$/.test(key))
        ? keys.sort((a, b) => Number(a) - Number(b))
        : keys;
    const [, part, kind, way] = /^@(ind|val)_(num|str|type)_(asc|desc)$/.exec(order) ?? [];
    if (!part) throw unsupported(`the order ${order}`, "Use one such as @val_num_desc, or sort.");
    function byValue(x: Value, y: Value): number {
      if (kind === "type")
        return Number(isNumeric(y)) - Number(isNumeric(x)) || compare(x, y, toText);
      return (kind === "num" ? toNumber(x) - toNumber(y) : 0) || compareText(toText(x), toText(y));
    }
    const of = (key: string) => (part === "ind" ? key : this.get(key));
    keys.sort((a, b) => byValue(of(a), of(b)) || compareText(a, b));
    return way === "desc" ? keys.reverse() : keys;
  }
}

export class Cell {
  value: Value = UNSET;
  table?: Table;

  /** A parameter that becomes an array makes one of the variable that it was given. */
  constructor(private readonly given?: Cell) {
    if (given) [this.value, this.table] = [given.value, given.table];
  }

  read(): Value {
    if (this.table) throw new Error("attempt to use an array as a scalar");
    return this.value;
  }

  asTable(heap: Heap): Table {
    if (this.value !== UNSET) throw new Error("attempt to use a scalar as an array");
    this.table ??= this.given?.asTable(heap) ?? new Table(heap);
    return this.table;
  }
}
