// diff and cmp.
import path from "path-browserify";
import { type Bytes, compareText, decode, NEWLINE } from "../system/bytes";
import type { Call, Tool } from "../system/call";
import { below } from "../system/files";
import { type Options, operandsOf, readOptions } from "../system/options";
import { upperAscii } from "../text/characters";
import { quoteIfNeeded } from "../text/escapes";
import { globTest } from "../text/glob";
import { changesOf, normalFormat, unifiedFormat } from "./diff-format";

const GRAMMAR = `u unified? U= q|brief s|report-identical-files r|recursive N|new-file x|exclude= a|text
  i|ignore-case w|ignore-all-space b|ignore-space-change Z|ignore-trailing-space strip-trailing-cr
  label|L= color?`;

function keyOf(options: Options): (line: string) => string {
  const steps: [string, (line: string) => string][] = [
    ["i", upperAscii],
    ["w", (line) => line.replace(/[\t-\r ]+/g, "")],
    ["b", (line) => line.replace(/[\t-\r ]+/g, " ").replace(/ $/, "")],
    ["Z", (line) => line.replace(/[\t-\r ]+$/, "")],
  ];
  const chosen = steps.filter(([name]) => options.has(name));
  return (line) => chosen.reduce((text, [, step]) => step(text), line);
}

function firstDifference(a: Bytes, b: Bytes): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return at === a.length && at === b.length ? -1 : at;
}

async function compareFiles(call: Call, options: Options, from: string, to: string, title = "") {
  const read = async (name: string) =>
    options.has("N") && call.lacks(name) ? new Uint8Array() : call.open(name).all();
  const [a, b] = [await read(from), await read(to)];
  const [first = from, second = to] = options.all("label");
  const isBinary = !options.has("a") && (a.includes(0) || b.includes(0));
  let report = "";
  if (firstDifference(a, b) >= 0) {
    const linesOf = (bytes: Bytes) =>
      decode(bytes)
        .replaceAll("\r\n", options.has("strip-trailing-cr") ? "\n" : "\r\n")
        .match(/[^\n]*\n|[^\n]+/g) ?? [];
    const sides = isBinary ? undefined : ([linesOf(a), linesOf(b)] as const);
    call.process.limits.checkEntries(2 * ((sides?.[0].length ?? 0) + (sides?.[1].length ?? 0)));
    const changes = sides && changesOf(sides, keyOf(options));
    if (changes?.length === 0) report = "";
    else if (options.has("q") || !changes)
      report = `${options.has("q") ? "Files" : "Binary files"} ${first} and ${second} differ\n`;
    else if (!options.has("u", "U", "unified")) report = title + normalFormat(sides, changes);
    else {
      const context = options.count("U") ?? Number(options.get("unified") || 3);
      report = `${title}--- ${first}\n+++ ${second}\n${unifiedFormat(sides, changes, context)}`;
    }
  }
  if (report) call.status ||= 1;
  await call.print(
    report || (options.has("s") ? `Files ${first} and ${second} are identical\n` : ""),
  );
}

async function compareFolders(
  call: Call,
  options: Options,
  from: string,
  to: string,
): Promise<void> {
  const { files } = call;
  const skipped = options.all("x").map((glob) => globTest(glob));
  const names = [...new Set([...files.list(from), ...files.list(to)])].sort(compareText);
  const flags = call.args.filter((arg) => !options.operands.includes(arg)).map(quoteIfNeeded);
  const differ = (line: string) => {
    call.status ||= 1;
    return call.printLines([line]);
  };
  for (const name of names.filter((name) => !skipped.some((test) => test(name)))) {
    const [a, b] = [below(from, name), below(to, name)];
    const kind = (each: string) =>
      files.isFolder(each)
        ? "directory"
        : files.read(each).length
          ? "regular file"
          : "regular empty file";
    const inBoth = files.exists(a) && files.exists(b);
    if (!inBoth && !options.has("N"))
      await differ(`Only in ${files.exists(a) ? from : to}: ${name}`);
    else if (inBoth && files.isFolder(a) !== files.isFolder(b))
      await differ(`File ${a} is a ${kind(a)} while file ${b} is a ${kind(b)}`);
    else if (!files.isFolder(a) && !files.isFolder(b))
      await compareFiles(call, options, a, b, `${["diff", ...flags, a, b].join(" ")}\n`);
    else if (options.has("r")) await compareFolders(call, options, a, b);
    else await call.printLines([`Common subdirectories: ${a} and ${b}`]);
  }
}

export const diff: Tool = (call) => {
  call.failure = 2;
  const options = readOptions(call.args, GRAMMAR, { advice: "Use -u." });
  const [from = "", to = ""] = operandsOf(options, 2, 2);
  const { isFolder } = call.files;
  if (isFolder(from) && isFolder(to)) return compareFolders(call, options, from, to);
  const inside = (name: string, other: string) =>
    isFolder(name) ? below(name, path.basename(other)) : name;
  return compareFiles(call, options, inside(from, to), inside(to, from));
};

export const cmp: Tool = async (call) => {
  call.failure = 2;
  const options = readOptions(call.args, "s|silent|quiet");
  const [from = "", to = "-"] = operandsOf(options, 1, 2);

  if (options.has("s") && [from, to].some((name) => call.lacks(name))) {
    call.status = 2;
    return;
  }
  const [a, b] = [await call.open(from).all(), await call.open(to).all()];
  const at = firstDifference(a, b);
  call.status = Number(at >= 0);
  if (at < 0 || options.has("s")) return;
  if (at === a.length || at === b.length)
    return call.process.complain(`cmp: EOF on ${at === a.length ? from : to} after byte ${at}`);
  const line = a.subarray(0, at).reduce((sum, byte) => sum + Number(byte === NEWLINE), 1);
  await call.printLines([`${from} ${to} differ: byte ${at + 1}, line ${line}`]);
};
