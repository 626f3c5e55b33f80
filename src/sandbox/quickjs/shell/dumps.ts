// just-bash has no xxd, and its od ignores the options that it does not know.
import { Buffer } from "buffer/";
import { defineCommand } from "just-bash/browser";
import { MEGABYTE } from "../../../workspace/files";
import { readOptions } from "./options";
import { readOperand } from "./tool";

const OD_USAGE =
  "this od takes -c, -b or -t x1|o1|u1|c, with -A n|o|d|x, -j SKIP, -N COUNT and -v.";
const XXD_USAGE =
  "this xxd takes -p, -s SKIP, -l COUNT and one file. For more, use Buffer in node.";

const digits = (value: number, radix: number, width: number) =>
  value.toString(radix).padStart(width, "0");
const isPrintable = (byte: number) => byte >= 32 && byte < 127;

function character(byte: number): string {
  if (isPrintable(byte)) return String.fromCharCode(byte);
  const letter = byte === 0 ? "0" : "abtnvfr"[byte - 7];
  return letter ? `\\${letter}` : digits(byte, 8, 3);
}

const FORMATS = new Map<string, (byte: number) => string>([
  ["x1", (byte) => digits(byte, 16, 2)],
  ["o1", (byte) => digits(byte, 8, 3)],
  ["u1", (byte) => `${byte}`.padStart(3)],
  ["c", (byte) => character(byte).padStart(3)],
]);
const ADDRESSES = new Map<string, (offset: number) => string>([
  ["o", (offset) => digits(offset, 8, 7)],
  ["d", (offset) => digits(offset, 10, 7)],
  ["x", (offset) => digits(offset, 16, 6)],
  ["n", () => ""],
]);

export const odCommand = defineCommand("od", async (args, context) => {
  const { options, operands } = readOptions(args, "AtjN");
  const given = new Map(options);
  const formats = options
    .filter(([name]) => !/^-[AjNv]$/.test(name))
    .map(([name, value]) => ({ "-c": "c", "-b": "o1", "-t": value })[name] ?? "")
    .map((type) => FORMATS.get(type) ?? refuse(OD_USAGE));
  const address = ADDRESSES.get(given.get("-A") ?? "o") ?? refuse(OD_USAGE);
  if (formats.length === 0) refuse(OD_USAGE);
  const skip = count(given.get("-j"), OD_USAGE) ?? 0;
  const files = operands.length > 0 ? operands : ["-"];
  const input = Buffer.concat(await Promise.all(files.map((file) => readOperand(context, file))));
  if (skip > input.length) refuse("cannot skip past end of combined input");
  const bytes = input.slice(skip).slice(0, count(given.get("-N"), OD_USAGE));

  const width = Math.max(...formats.map((format) => format(0).length)) + 1;
  const all = rows(bytes, 16);
  const repeats = (index: number) => !given.has("-v") && `${all[index]}` === `${all[index - 1]}`;
  const lines = all.flatMap((row, index) => {
    if (repeats(index)) return repeats(index - 1) ? [] : ["*"];
    const label = address(skip + index * 16);
    return formats.map(
      (format, nth) =>
        (nth === 0 ? label : " ".repeat(label.length)) +
        row.map((byte) => format(byte).padStart(width)).join(""),
    );
  });
  return printed([...lines, address(skip + bytes.length)].filter(Boolean));
});

export const xxdCommand = defineCommand("xxd", async (args, context) => {
  const { options, operands } = readOptions(args, "sl");
  if (operands.length > 1 || options.some(([name]) => !/^-[psl]$/.test(name))) refuse(XXD_USAGE);
  const given = new Map(options);
  const skip = count(given.get("-s"), XXD_USAGE) ?? 0;
  const input = await readOperand(context, operands[0] ?? "-");
  const bytes = input.slice(skip).slice(0, count(given.get("-l"), XXD_USAGE));
  const hex = (row: number[]) => row.map((byte) => digits(byte, 16, 2)).join("");
  if (given.has("-p")) return printed(rows(bytes, 30).map(hex));
  return printed(
    rows(bytes, 16).map((row, index) => {
      const text = row.map((byte) => (isPrintable(byte) ? character(byte) : ".")).join("");
      return `${digits(skip + index * 16, 16, 8)}: ${hex(row).replace(/.{4}/g, "$& ").padEnd(41)}${text}`;
    }),
  );
});

function rows(bytes: Uint8Array, size: number): number[][] {
  // A dump takes many times the memory of its input, outside wasm.
  if (bytes.length > MEGABYTE) refuse("dumps at most 1 MB. Pick a part with head -c or tail -c.");
  return Array.from({ length: Math.ceil(bytes.length / size) }, (_, index) => [
    ...bytes.subarray(index * size, (index + 1) * size),
  ]);
}

function count(text: string | undefined, usage: string): number | undefined {
  if (text === undefined) return undefined;
  return /^(0|[1-9]\d*|0x[\da-f]+)$/i.test(text) ? Number(text) : refuse(usage);
}

function printed(lines: string[]) {
  return { exitCode: 0, stdout: lines.map((line) => `${line}\n`).join(""), stderr: "" };
}

function refuse(message: string): never {
  throw new Error(message);
}
