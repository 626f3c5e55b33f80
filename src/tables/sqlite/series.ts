// generate_series, which the `sqlite3` program has and the library lacks. It is a virtual table:
// https://www.sqlite.org/vtab.html has the structures whose offsets are used here.
import type { Connection } from "./connection";
import type { Wasm } from "./wasm";

const [ERROR, CONSTRAINT] = [1, 19];
const [EQUALS, NULL] = [2, 5];
const SCHEMA = "CREATE TABLE x(value, start HIDDEN, stop HIDDEN, step HIDDEN)";
const DEFAULTS = [0n, 0xffff_ffffn, 1n];
/** Room for a `sqlite3_module`, and for anything smaller. */
const STRUCT_BYTES = 100;

const modules = new WeakMap<Wasm, number>();

function makeModule(wasm: Wasm): number {
  const { api, int, setInt } = wasm;
  /** The value, and then the three arguments. */
  const cursors = new Map<number, bigint[]>();

  function connect(database: number, _aux: number, _count: number, _args: number, out: number) {
    setInt(out, wasm.allocate(STRUCT_BYTES));
    return wasm.lend(SCHEMA, (text) => api.declare_vtab(database, text));
  }

  /** The plan's number has a bit for each argument that is given. */
  function plan(table: number, info: number): number {
    let [given, count] = [0, 0];
    const constraints = Array.from({ length: int(info) }, (_, index) => int(info + 4) + 12 * index);
    for (const column of [1, 2, 3]) {
      const own = constraints.filter((at) => int(at) === column && wasm.bytes[at + 4] === EQUALS);
      const usable = own.find((at) => wasm.bytes[at + 5]);
      if (usable === undefined && own.length > 0) return CONSTRAINT;
      if (usable === undefined) continue;
      const usage = int(info + 16) + 8 * constraints.indexOf(usable);
      setInt(usage, ++count);
      wasm.bytes[usage + 4] = 1;
      given |= 1 << (column - 1);
    }
    setInt(info + 20, given);
    wasm.view.setFloat64(info + 40, 1000, true);
    if (given & 1) return 0;
    setInt(table + 8, wasm.put('first argument to "generate_series()" missing or unusable')[0]);
    return ERROR;
  }

  function start(cursor: number, given: number, _name: number, count: number, args: number): void {
    const values = Array.from({ length: count }, (_, index) => int(args + 4 * index));
    const hasNull = values.some((value) => api.value_type(value) === NULL);
    const [first = 0n, last = 0n, step] = DEFAULTS.map((usual, index) =>
      given & (1 << index) ? BigInt(api.value_int64(values.shift() ?? 0)) : usual,
    );
    cursors.set(cursor, hasNull ? [1n, 1n, 0n, 1n] : [first, first, last, step || 1n]);
  }

  const stateOf = (cursor: number) => cursors.get(cursor) as [bigint, bigint, bigint, bigint];
  const free = wasm.pointerTo("ii", (pointer: number) => void api.free(pointer));
  const members = [
    ...[0, 0, wasm.pointerTo("iiiiiii", connect), wasm.pointerTo("iii", plan), free, 0],
    wasm.pointerTo("iii", (_: number, out: number) => setInt(out, wasm.allocate(STRUCT_BYTES))),
    free,
    wasm.pointerTo("iiiiii", start),
    wasm.pointerTo("ii", (cursor: number) => {
      stateOf(cursor)[0] += stateOf(cursor)[3];
    }),
    wasm.pointerTo("ii", (cursor: number) => {
      const [value, , last, step] = stateOf(cursor);
      return step > 0 ? value > last : value < last;
    }),
    wasm.pointerTo("iiii", (cursor: number, context: number, column: number) => {
      api.result_int64(context, stateOf(cursor)[column] ?? 0n);
    }),
    wasm.pointerTo("iii", (cursor: number, out: number) =>
      wasm.view.setBigInt64(out, stateOf(cursor)[0], true),
    ),
  ];
  const module = wasm.allocate(STRUCT_BYTES);
  for (const [index, member] of members.entries()) setInt(module + 4 * index, member);
  return module;
}

export function defineSeries({ sqlite: { wasm }, pointer }: Connection): void {
  const module = modules.get(wasm) ?? makeModule(wasm);
  modules.set(wasm, module);
  wasm.lend("generate_series", (name) => wasm.api.create_module(pointer, name, module, 0));
}
