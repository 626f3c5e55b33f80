// join and comm, which walk two sorted files side by side.
import { compareText } from "../system/bytes";
import type { Call, Tool } from "../system/call";
import { operandsOf, readOptions } from "../system/options";
import { upperAscii } from "../text/characters";

/** GNU's tools complain only once a line has found no partner. */
function watchOrder(call: Call, checks: boolean) {
  let [hasLoner, hasFailed] = [false, false];
  return {
    sawLoner() {
      hasLoner = true;
    },
    check(name: string, before: string | undefined, key: string | undefined) {
      if (!checks || !hasLoner || hasFailed || before === undefined || key === undefined) return;
      hasFailed = compareText(before, key) > 0;
      if (hasFailed) call.fail(`${name} is not in sorted order`);
    },
  };
}

export const comm: Tool = async (call) => {
  const options = readOptions(call.args, "1 2 3 output-delimiter= nocheck-order");
  const [first = "", second = ""] = operandsOf(options, 2, 2);
  const [left, right] = [await call.allLines(first), await call.allLines(second)];
  const shown = ["1", "2", "3"].filter((column) => !options.has(column));
  const order = watchOrder(call, !options.has("nocheck-order"));
  const lines: string[] = [];
  for (let [a, b] = [0, 0]; a < left.length || b < right.length; ) {
    const [x, y] = [left[a], right[b]];
    const side = x === undefined ? 1 : y === undefined ? -1 : compareText(x, y);
    const column = shown.indexOf(side < 0 ? "1" : side > 0 ? "2" : "3");
    if (column >= 0)
      lines.push((options.get("output-delimiter") ?? "\t").repeat(column) + (side > 0 ? y : x));
    if (side !== 0) order.sawLoner();
    if (side <= 0) order.check(first, x, left[++a]);
    if (side >= 0) order.check(second, y, right[++b]);
  }
  await call.printLines(lines);
};

type Row = string[];

export const join: Tool = async (call) => {
  const options = readOptions(
    call.args,
    "t= 1= 2= j= a= v= e= o= i|ignore-case header nocheck-order",
  );
  const separator = options.get("t");
  if (separator !== undefined && separator.length !== 1)
    throw new Error("the separator must be one character");
  const fieldsOf = (line: string): Row =>
    !line ? [] : separator ? line.split(separator) : line.replace(/^[ \t]+/, "").split(/[ \t]+/);
  const order = watchOrder(call, !options.has("nocheck-order"));

  async function readSide(name: string, number: string) {
    const rows = (await call.allLines(name)).map(fieldsOf);
    const field = (options.count(number) ?? options.count("j") ?? 1) - 1;
    const keys = rows.map((row) =>
      options.has("i") ? upperAscii(row[field] ?? "") : (row[field] ?? ""),
    );
    const showsLoners = [...options.all("a"), ...options.all("v")].includes(number);
    return { name, rows, field, keys, showsLoners, at: 0 };
  }
  const [first = "", second = ""] = operandsOf(options, 2, 2);
  const [left, right] = [await readSide(first, "1"), await readSide(second, "2")];

  const format = options.all("o").flatMap((list) => list.split(/[, ]/));
  if (format.some((item) => !/^(0|[12]\.[1-9]\d*|auto)$/.test(item)))
    throw new Error("invalid field in -o");
  function lineOf(a: Row | undefined, b: Row | undefined): string {
    const key = a ? a[left.field] : b?.[right.field];
    function others({ rows, field }: typeof left, row: Row = []) {
      const { length } = format[0] === "auto" ? (rows[0] ?? []) : row;
      return Array.from({ length }, (_, index) => row[index]).filter((_, index) => index !== field);
    }
    const cells = /\d/.test(format[0] ?? "")
      ? format.map((item) =>
          item === "0" ? key : (item[0] === "1" ? a : b)?.[Number(item.slice(2)) - 1],
        )
      : [key, ...others(left, a), ...others(right, b)];
    return cells.map((cell) => cell || (options.get("e") ?? "")).join(separator ?? " ");
  }
  /** The next row, or with `all` every row that has its key. */
  function take(side: typeof left, all: boolean): Row[] {
    const { keys, at: start } = side;
    do side.at++;
    while (all && keys[side.at] === keys[start]);
    order.check(side.name, keys[start], keys[side.at]);
    return side.rows.slice(start, side.at);
  }

  if (options.has("header") && left.rows.length + right.rows.length > 0)
    await call.printLines([lineOf(take(left, false)[0], take(right, false)[0])]);
  while (left.at < left.rows.length || right.at < right.rows.length) {
    const [x, y] = [left.keys[left.at], right.keys[right.at]];
    const side = x === undefined ? 1 : y === undefined ? -1 : compareText(x, y);
    if (side === 0) {
      const [as, bs] = [take(left, true), take(right, true)];
      for (const a of options.has("v") ? [] : as)
        await call.printLines(bs.map((b) => lineOf(a, b)));
      continue;
    }
    order.sawLoner();
    const [row] = take(side < 0 ? left : right, false);
    if ((side < 0 ? left : right).showsLoners)
      await call.printLines([side < 0 ? lineOf(row, undefined) : lineOf(undefined, row)]);
  }
};
