// Tools that lay lines out: nl, rev, fold, expand, column and strings.
import { splitBytes } from "../system/bytes";
import type { Call, Tool } from "../system/call";
import { unsupported } from "../system/endings";
import { readOptions } from "../system/options";
import { widthOf } from "../text/characters";

/** Changes each line, and leaves a last one without an end as it is. */
function changeLines(call: Call, names: string[], change: (line: string) => string): Promise<void> {
  return call.eachInput(names, async (input) => {
    for await (const block of input.blocks())
      await call.print(call.decode(block).replace(/[^\n]+/g, change));
  });
}

export const nl: Tool = (call) => {
  const options = readOptions(
    call.args,
    "b|body-numbering= n|number-format= w|number-width= s|number-separator= v= i=",
  );
  const [style, format, separator] = [
    options.get("b") ?? "t",
    options.get("n") ?? "rn",
    options.get("s") ?? "\t",
  ];
  if (!/^[atn]$/.test(style) || !/^(ln|rn|rz)$/.test(format))
    throw unsupported(`-b ${style} -n ${format}`, "Use awk.");
  const [width, step] = [options.count("w") ?? 6, options.count("i") ?? 1];
  let number = (options.count("v") ?? 1) - step;
  return call.mapLines(options.operands, (line) => {
    if (style === "n" || (style === "t" && line === ""))
      return " ".repeat(width + separator.length) + line;
    number += step;
    const label =
      format === "ln"
        ? `${number}`.padEnd(width)
        : `${number}`.padStart(width, format === "rz" ? "0" : " ");
    return label + separator + line;
  });
};

export const rev: Tool = (call) =>
  changeLines(call, readOptions(call.args, "").operands, (line) => [...line].reverse().join(""));

export const fold: Tool = (call) => {
  const options = readOptions(call.args, "w|width= s|spaces b|bytes", { digits: "w" });
  const width = options.count("w") ?? 80;
  const advance = (column: number, byte: string) =>
    options.has("b")
      ? column + 1
      : byte === "\t"
        ? column + 8 - (column % 8)
        : byte === "\r"
          ? 0
          : column + 1;
  return changeLines(call, options.operands, (line) => {
    let [done, row, column] = ["", "", 0];
    for (const byte of splitBytes(line)) {
      while (row !== "" && advance(column, byte) > width) {
        const end = (options.has("s") && row.search(/[ \t][^ \t]*$/) + 1) || row.length;
        [done, row] = [`${done + row.slice(0, end)}\n`, row.slice(end)];
        column = [...row].reduce(advance, 0);
      }
      row += byte;
      column = advance(column, byte);
    }
    return done + row;
  });
};

export const expandTabs = (line: string, stop: number): string =>
  line.replace(/([^\t]*)\t/gy, (_, text) => text + " ".repeat(stop - (text.length % stop)));

export const expand: Tool = (call) => {
  const options = readOptions(call.args, "t|tabs=", { digits: "t" });
  const stop = options.count("t") ?? 8;
  return changeLines(call, options.operands, (line) => expandTabs(splitBytes(line), stop));
};

export const column: Tool = async (call) => {
  const options = readOptions(call.args, "t|table s|separator= o|output-separator=");
  if (!options.has("t")) throw unsupported("filling columns", "Use -t, or paste.");
  const separators = options.get("s");
  const cellsOf = (line: string) =>
    separators === undefined
      ? line.trim().split(/[ \t]+/)
      : [...separators].reduce((cells, sign) => cells.flatMap((cell) => cell.split(sign)), [line]);
  const rows = (await call.allLines(...options.operands))
    .filter((line) => line.trim())
    .map(cellsOf);
  const widths: number[] = [];
  for (const row of rows)
    for (const [index, cell] of row.entries())
      widths[index] = Math.max(widths[index] ?? 0, widthOf(cell));
  const padded = (row: string[]) =>
    widths.map((width, index) => {
      const cell = row[index] ?? "";
      return index < widths.length - 1 ? cell + " ".repeat(width - widthOf(cell)) : cell;
    });
  await call.printLines(rows.map((row) => padded(row).join(options.get("o") ?? "  ")));
};

export const strings: Tool = (call) => {
  const options = readOptions(call.args, "n|bytes= a|all", { digits: "n" });
  const least = options.count("n") ?? 4;
  return call.eachInput(options.operands, async (input) => {
    for await (const block of input.blocks())
      await call.printLines(
        (call.decode(block).match(/[\t -~]+/g) ?? []).filter(({ length }) => length >= least),
      );
  });
};
