// sort, uniq and shuf.
import { compareText, splitBytes } from "../system/bytes";
import type { Call, Tool } from "../system/call";

import { operandsOf, readOptions } from "../system/options";
import { upperAscii } from "../text/characters";
import { AS_TEXT, ORDERS } from "./sort-orders";

const GRAMMAR = `n|numeric-sort g|general-numeric-sort h|human-numeric-sort V|version-sort M|month-sort
  R|random-sort r|reverse f|ignore-case b|ignore-leading-blanks d|dictionary-order k|key=
  t|field-separator= u|unique s|stable o|output= c|check C z|zero-terminated S|buffer-size= T=`;
const KEY =
  /^([1-9]\d*)(?:\.([1-9]\d*))?([bdfghMnRrV]*)(?:,([1-9]\d*)(?:\.(\d+))?([bdfghMnRrV]*))?$/;
const BATCH = 2000;

function pastBlanks(line: string, start: number): number {
  let at = start;
  while (line[at] === " " || line[at] === "\t") at++;
  return at;
}

/** Where that many fields end. Without a separator, a field starts with the blanks before it. */
function pastFields(line: string, count: number, separator?: string): number {
  let at = separator && count > 0 ? -1 : 0;
  for (let passed = 0; passed < count && at < line.length; passed++) {
    if (separator) at = line.indexOf(separator, at + 1);
    else
      for (at = pastBlanks(line, at); at < line.length && line[at] !== " " && line[at] !== "\t"; )
        at++;
    if (at < 0) return line.length;
  }
  return at;
}

/** Compares two of the lines, by their places. */
function compareBy(key: string, defaults: string, lines: string[], separator?: string) {
  const [, from, fromByte = 1, startFlags = "", to, toByte = 0, endFlags = ""] =
    KEY.exec(key) ?? [];
  if (!from) throw new Error(`invalid key '${key}'`);
  const flags = startFlags + endFlags || defaults;
  const countsBytes = key.includes(".");
  function placeOf(line: string, field: number, bytes: number, ownFlags: string): number {
    const start = pastFields(line, field - 1, separator) + (separator && field > 1 ? 1 : 0);
    return (
      ((startFlags + endFlags ? ownFlags : defaults).includes("b")
        ? pastBlanks(line, start)
        : start) + bytes
    );
  }
  const keys = lines.map((whole) => {
    const line = countsBytes ? splitBytes(whole) : whole;
    const end = !to
      ? line.length
      : Number(toByte)
        ? placeOf(line, Number(to), Number(toByte), endFlags)
        : pastFields(line, Number(to), separator);
    const text = line.slice(placeOf(line, Number(from), Number(fromByte) - 1, startFlags), end);
    const kept = flags.includes("d") ? text.replace(/[^a-z\d \t]/gi, "") : text;
    return flags.includes("f") ? upperAscii(kept) : kept;
  });
  const [order = AS_TEXT, other] = [...new Set(flags)].flatMap((flag) => ORDERS[flag] ?? []);
  if (other) throw new Error(`options '-${flags}' are incompatible`);
  const compare = order(keys);
  return flags.includes("r") ? (a: number, b: number) => compare(b, a) : compare;
}

async function printInBatches(call: Call, lines: string[], file?: string): Promise<void> {
  const output = file === undefined ? undefined : call.process.create(file);
  for (let at = 0; at < lines.length; at += BATCH)
    await call.printLines(lines.slice(at, at + BATCH), output);
}

export const sort: Tool = async (call) => {
  call.failure = 2;
  const options = readOptions(call.args, GRAMMAR);
  const separator = options.get("t")?.replace("\\0", "\0");
  if (separator !== undefined && splitBytes(separator).length !== 1)
    throw new Error(`the separator '${separator}' is not one byte. For a tab, write $'\\t'.`);
  if (options.has("z")) call.delimiter = "\0";
  const lines = await call.allLines(...options.operands);
  const defaults = [..."bdfghMnRrV"].filter((flag) => options.has(flag)).join("");
  const keys = (options.has("k") ? options.all("k") : ["1"]).map((key) =>
    compareBy(key, defaults, lines, separator),
  );
  const [isUnique, sign] = [options.has("u"), options.has("r") ? -1 : 1];
  const breaksTies = !isUnique && !options.has("s");
  function compare(a: number, b: number): number {
    for (const key of keys) {
      const order = key(a, b);
      if (order !== 0) return order;
    }
    return breaksTies ? sign * compareText(lines[a] ?? "", lines[b] ?? "") : 0;
  }
  const places = [...lines.keys()];
  if (options.has("c", "C")) {
    const at = places.find((at) => at > 0 && compare(at - 1, at) > (isUnique ? -1 : 0));
    if (at && options.has("c"))
      call.fail(`${options.operands[0] ?? "-"}:${at + 1}: disorder: ${lines[at]}`);
    call.status = at ? 1 : 0;
    return;
  }
  const kept = places
    .sort(compare)
    .filter((at, index) => !isUnique || index === 0 || compare(places[index - 1] ?? 0, at) !== 0);
  await printInBatches(
    call,
    kept.map((at) => lines[at] ?? ""),
    options.get("o"),
  );
};

export const uniq: Tool = async (call) => {
  const options = readOptions(
    call.args,
    "c|count d|repeated D u|unique i|ignore-case f|skip-fields= s|skip-chars= w|check-chars= z|zero-terminated",
  );
  const [name, file] = operandsOf(options, 0, 2);
  if (options.has("z")) call.delimiter = "\0";
  const [fields = 0, skipped = 0, width] = ["f", "s", "w"].map((option) => options.count(option));
  const [isWhole, ignoresCase] = [!options.has("f", "s", "w"), options.has("i")];
  function keyOf(line: string): string {
    const key = isWhole
      ? line
      : splitBytes(line.slice(pastFields(line, fields)))
          .slice(skipped)
          .slice(0, width);
    return ignoresCase ? upperAscii(key) : key;
  }
  const input = call.open(name);
  const output = file === undefined ? undefined : call.process.create(file);
  const [counts, keepsAll] = [options.has("c"), options.has("D")];
  let [group, key, count]: [string[], string?, number?] = [[]];
  function endGroup(): string[] {
    if (!count || (count > 1 ? options.has("u") : options.has("d", "D"))) return [];
    return counts ? [`${`${count}`.padStart(7)} ${group[0]}`] : group;
  }
  for await (const lines of call.lines(input)) {
    const ended = lines.flatMap((line) => {
      if (keyOf(line) === key) {
        count = (count ?? 0) + 1;
        if (keepsAll) group.push(line);
        return [];
      }
      const done = endGroup();
      [group, key, count] = [[line], keyOf(line), 1];
      return done;
    });
    await call.printLines(ended, output);
  }
  await call.printLines(endGroup(), output);
};

export const shuf: Tool = async (call) => {
  const options = readOptions(call.args, "n|head-count= e|echo i|input-range= o|output=");
  let lines = options.operands;
  if (options.has("i")) {
    const [, from, to] = /^(\d+)-(\d+)$/.exec(options.get("i") ?? "") ?? [];
    if (!from) throw new Error("invalid input range");
    const length = Number(to) - Number(from) + 1;
    call.process.limits.checkEntries(length);
    lines = Array.from({ length }, (_, index) => `${Number(from) + index}`);
  } else if (!options.has("e")) lines = await call.allLines(...operandsOf(options, 0, 1));
  const shuffled = lines
    .map((line) => ({ line, place: Math.random() }))
    .sort((a, b) => a.place - b.place);
  await printInBatches(
    call,
    shuffled.slice(0, options.count("n")).map(({ line }) => line),
    options.get("o"),
  );
};
