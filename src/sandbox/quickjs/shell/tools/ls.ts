// ls, tree, stat and du.
import path from "path-browserify";
import { compareText } from "../system/bytes";
import type { Tool } from "../system/call";
import { unsupported } from "../system/endings";
import { below, type Files, NO_TIMES } from "../system/files";
import { operandsOf, readOptions } from "../system/options";
import { globTest } from "../text/glob";
import { humanSize } from "../text/numbers";
import { compareVersions } from "./sort-orders";

const BLOCK = 4096;

export const sizeOf = (files: Files, name: string): number =>
  files.isFolder(name) ? BLOCK : files.read(name).length;
/** As on a disk with the usual blocks. */
const roomOf = (files: Files, name: string): number =>
  Math.ceil(sizeOf(files, name) / BLOCK) * BLOCK;

export const ls: Tool = async (call) => {
  call.failure = 2;
  const { files } = call;
  const options = readOptions(
    call.args,
    "a|all A|almost-all l 1 d|directory R|recursive r|reverse S v X h|human-readable F|classify p color? group-directories-first",
    { advice: NO_TIMES },
  );
  const spell = (bytes: number, unit = 1) =>
    options.has("h") ? humanSize(bytes) : `${bytes / unit}`;
  function sorted(folder: string, names: string[]): string[] {
    const [size, isFolder] = [
      (name: string) => sizeOf(files, below(folder, name)),
      (name: string) => Number(files.isFolder(below(folder, name))),
    ];
    const orders: Record<string, (a: string, b: string) => number> = {
      S: (a, b) => size(b) - size(a),
      v: compareVersions,
      X: (a, b) => compareText(path.extname(a), path.extname(b)),
    };
    const order = orders[options.last("S", "v", "X") ?? ""];
    const all = names.toSorted(
      (a, b) => (order?.(a, b) || compareText(a, b)) * (options.has("r") ? -1 : 1),
    );
    return options.has("group-directories-first")
      ? all.sort((a, b) => isFolder(b) - isFolder(a))
      : all;
  }
  function linesOf(folder: string, names: string[]): string[] {
    const sizes = names.map((name) => spell(sizeOf(files, below(folder, name))));
    const width = sizes.reduce((most, { length }) => Math.max(most, length), 0);
    return names.map((name, index) => {
      const isFolder = files.isFolder(below(folder, name));
      // There is no date, but its columns stay where scripts expect them.
      const details = `${isFolder ? "drwxr-xr-x" : "-rw-r--r--"} 1 user user ${sizes[index]?.padStart(width)} ? ? ? `;
      return (
        (options.has("l") ? details : "") + name + (isFolder && options.has("F", "p") ? "/" : "")
      );
    });
  }

  const given = options.operands.length > 0 ? options.operands : ["."];
  const found: string[] = [];
  await call.each(given, (name) => files.find(name) && found.push(name));
  const isOpened = (name: string) => files.isFolder(name) && !options.has("d");
  const plain = sorted(
    "",
    found.filter((name) => !isOpened(name)),
  );
  await call.printLines(linesOf("", plain));
  let gap = plain.length > 0 ? "\n" : "";
  async function list(folder: string): Promise<void> {
    const own = files.list(folder).filter((name) => options.has("a", "A") || !name.startsWith("."));
    const names = sorted(folder, options.last("a", "A") === "a" ? [".", "..", ...own] : own);
    if (given.length > 1 || options.has("R")) await call.print(`${gap}${folder}:\n`);
    gap = "\n";
    const total = names.reduce((sum, name) => sum + roomOf(files, below(folder, name)), 0);
    await call.printLines([
      ...(options.has("l") ? [`total ${spell(total, 1024)}`] : []),
      ...linesOf(folder, names),
    ]);
    for (const name of options.has("R") ? sorted(folder, own) : [])
      if (files.isFolder(below(folder, name))) await list(below(folder, name));
  }
  for (const folder of sorted("", found.filter(isOpened))) await list(folder);
};

export const tree: Tool = async (call) => {
  const { files } = call;
  const options = readOptions(call.args, "a d L= I= noreport dirsfirst");
  const skipped = options
    .all("I")
    .flatMap((list) => list.split("|"))
    .map((glob) => globTest(glob));
  const counts = { folders: 0, files: 0 };
  function* branches(folder: string, indent: string, depth: number): Generator<string> {
    const isFolder = (name: string) => files.isFolder(below(folder, name));
    const names = files
      .list(folder)
      .filter(
        (name) =>
          (options.has("a") || !name.startsWith(".")) && !skipped.some((test) => test(name)),
      )
      .filter((name) => !options.has("d") || isFolder(name));
    if (options.has("dirsfirst")) names.sort((a, b) => Number(isFolder(b)) - Number(isFolder(a)));
    for (const [index, name] of names.entries()) {
      const isLast = index === names.length - 1;
      counts[isFolder(name) ? "folders" : "files"]++;
      yield `${indent}${isLast ? "└" : "├"}── ${name}`;
      if (depth > 1)
        yield* branches(below(folder, name), indent + (isLast ? "    " : "│\xa0\xa0 "), depth - 1);
    }
  }
  await call.each(options.operands.length > 0 ? options.operands : ["."], (root) => {
    counts[files.find(root) === "folder" ? "folders" : "files"]++;
    return call.printLines([root, ...branches(root, "", options.count("L") ?? Infinity)]);
  });
  const folders = `${counts.folders} director${counts.folders === 1 ? "y" : "ies"}`;
  const rest = options.has("d") ? "" : `, ${counts.files} file${counts.files === 1 ? "" : "s"}`;
  if (!options.has("noreport")) await call.printLines(["", folders + rest]);
};

export const stat: Tool = (call) => {
  const { files } = call;
  const options = readOptions(call.args, "c|format= L");
  const template = options.get("c") ?? "  File: %n\n  Size: %s\t%F";
  return call.each(operandsOf(options, 1), (name) => {
    const size = sizeOf(files, name);
    const kind = files.isFolder(name)
      ? "directory"
      : size > 0
        ? "regular file"
        : "regular empty file";
    const facts: Record<string, string> = { "%n": name, "%s": `${size}`, "%F": kind, "%%": "%" };
    const line = template.replace(/%.?/g, (code) => {
      if (!facts[code])
        throw unsupported(`the format ${code}`, `It has %n, %s and %F. ${NO_TIMES}`);
      return facts[code];
    });
    return call.printLines([line]);
  });
};

export const du: Tool = async (call) => {
  const { files } = call;
  const options = readOptions(
    call.args,
    "s|summarize a|all h|human-readable b|bytes k m c|total d|max-depth= apparent-size",
  );
  const deepest = options.has("s") ? 0 : (options.count("d") ?? Infinity);
  const unit = { b: 1, m: 1024 ** 2 }[options.last("b", "k", "m") ?? ""] ?? 1024;
  const lines: string[] = [];
  const report = (bytes: number, name: string) =>
    lines.push(`${options.has("h") ? humanSize(bytes) : Math.ceil(bytes / unit)}\t${name}`);
  function measure(name: string, depth: number): number {
    const own = (options.has("b", "apparent-size") ? sizeOf : roomOf)(files, name);
    const bytes = files
      .list(name)
      .reduce((sum, child) => sum + measure(below(name, child), depth + 1), own);
    if (depth <= deepest && (depth === 0 || options.has("a") || files.isFolder(name)))
      report(bytes, name);
    return bytes;
  }
  let total = 0;
  await call.each(options.operands.length > 0 ? options.operands : ["."], (name) => {
    total += measure(name, 0);
  });
  if (options.has("c")) report(total, "total");
  await call.printLines(lines);
};
