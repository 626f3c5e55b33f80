// cut and paste.
import { splitBytes } from "../system/bytes";
import type { Tool } from "../system/call";
import { unsupported } from "../system/endings";
import { readOptions } from "../system/options";
import type { Input } from "../system/streams";
import { unescaped } from "../text/escapes";

/** Tells whether a place, counted from 0, is in a list such as 1,3-5,7-. */
function readList(list: string): (index: number) => boolean {
  const ranges = list.split(/[, ]/).map((item) => {
    const [, from, dash, to] = /^(\d*)(-?)(\d*)$/.exec(item) ?? [];
    const [first, last] = [Number(from || 1), dash ? Number(to || Infinity) : Number(from)];
    if (!(from || to) || first < 1 || last < first)
      throw new Error(`invalid list '${list}'. Places are numbered from 1.`);
    return { first, last };
  });
  return (index) => ranges.some(({ first, last }) => index + 1 >= first && index < last);
}

export const cut: Tool = (call) => {
  const options = readOptions(
    call.args,
    "f|fields= c|characters= b|bytes= d|delimiter= s|only-delimited z|zero-terminated complement output-delimiter=",
  );
  const [list, ...others] = ["f", "c", "b"].flatMap((name) => options.all(name));
  if (list === undefined || others.length > 0)
    throw new Error("give one list of bytes, characters or fields");
  if (options.has("z")) call.delimiter = "\0";
  const [isListed, inverts] = [readList(list), options.has("complement")];
  const isKept = (_: string, index: number) => isListed(index) !== inverts;
  if (!options.has("f")) {
    if (options.has("d", "s", "output-delimiter"))
      throw unsupported("a delimiter without -f", "Use awk.");
    // GNU's -c counts bytes too.
    return call.mapLines(options.operands, (line) =>
      splitBytes(line).split("").filter(isKept).join(""),
    );
  }
  const delimiter = (options.get("d") ?? "\t") || "\0";
  if (splitBytes(delimiter).length > 1)
    throw new Error("the delimiter must be a single byte. Use awk -F.");
  if (delimiter === call.delimiter) throw unsupported("a newline as the delimiter", "Use sed -n.");
  const [joiner, dropsPlain] = [options.get("output-delimiter") ?? delimiter, options.has("s")];
  return call.mapLines(options.operands, (line) => {
    if (!line.includes(delimiter)) return dropsPlain ? undefined : line;
    return line.split(delimiter).filter(isKept).join(joiner);
  });
};

export const paste: Tool = async (call) => {
  const options = readOptions(call.args, "d|delimiters= s|serial");
  const joiners = (splitBytes(options.get("d") ?? "\t").match(/\\?./gs) ?? []).map((sign) =>
    sign === "\\0" ? "" : unescaped(sign, "awk"),
  );
  const join = (cells: string[]) =>
    cells
      .map((cell, index) => (index > 0 ? (joiners[(index - 1) % joiners.length] ?? "") : "") + cell)
      .join("");
  const names = options.operands.length > 0 ? options.operands : ["-"];
  if (options.has("s"))
    return call.each(names, async (name) => call.printLines([join(await call.allLines(name))]));
  // Standard input may be named several times, and its lines then go to each in turn.
  const sources = new Map<Input, { lines: string[]; batches: AsyncGenerator<string[]> }>();
  const columns = names.map((name) => {
    const input = call.open(name);
    const source = sources.get(input) ?? { lines: [], batches: call.lines(input) };
    sources.set(input, source);
    return source;
  });
  const rows: string[] = [];
  for (;;) {
    const cells: (string | undefined)[] = [];
    for (const source of columns) {
      if (source.lines.length === 0)
        source.lines = ((await source.batches.next()).value ?? []).reverse();
      cells.push(source.lines.pop());
    }
    if (cells.every((cell) => cell === undefined)) return call.printLines(rows);
    if (rows.push(join(cells.map((cell) => cell ?? ""))) >= 1000)
      await call.printLines(rows.splice(0));
  }
};
