// od, xxd and hexdump.
import { bytesToHex, hexToBytes } from "@noble/hashes/utils.js";
import { type Bytes, concat } from "../system/bytes";
import type { Call, Tool } from "../system/call";
import { unsupported } from "../system/endings";
import { operandsOf, readOptions } from "../system/options";
import { escaped } from "../text/escapes";

const SHORTHANDS: Record<string, string> = { b: "o1", c: "c", d: "u2", o: "o2", x: "x2" };
const RADIXES: Record<string, number> = { o: 8, d: 10, u: 10, x: 16 };

const printable = (row: Bytes): string =>
  Array.from(row, (byte) => (byte >= 32 && byte < 127 ? String.fromCharCode(byte) : ".")).join("");

function rowsOf(bytes: Bytes, width: number): Bytes[] {
  return Array.from({ length: Math.ceil(bytes.length / width) }, (_, row) =>
    bytes.subarray(row * width, (row + 1) * width),
  );
}

/** The rows of the files, from `start` and at most `length` bytes. */
async function* readRows(call: Call, names: string[], width: number, start = 0, length = Infinity) {
  if (!(width > 0)) throw new Error("invalid width");
  let [at, rest] = [0, new Uint8Array()];
  for (const name of names.length > 0 ? names : ["-"]) {
    for await (const chunk of call.open(name).chunks()) {
      const bytes = concat([
        rest,
        chunk.subarray(Math.max(0, start - at), Math.max(0, start + length - at)),
      ]);
      const whole = bytes.length - (bytes.length % width);
      yield* rowsOf(bytes.subarray(0, whole), width);
      [at, rest] = [at + chunk.length, bytes.subarray(whole)];
      if (at >= start + length) break;
    }
  }
  if (rest.length > 0) yield rest;
}

function readType(type: string) {
  const [, kind = "", digit = kind === "c" ? "1" : "4", text] =
    /^([cdoux])([1248])?(z)?$/.exec(type) ?? [];
  if (!kind)
    throw unsupported(`the type ${type}`, "Use -t with c, or with x, o, u or d and a size.");
  const [size, radix] = [Number(digit), RADIXES[kind] ?? 8];
  const widest = kind === "d" ? -(1n << BigInt(size * 8 - 1)) : (1n << BigInt(size * 8)) - 1n;
  const digits = widest.toString(radix).length;
  function cell(bytes: Bytes): string {
    const [byte = 0] = bytes;
    if (kind === "c") {
      if (byte >= 32 && byte < 127) return String.fromCharCode(byte);
      if (byte === 0) return "\\0";
      if (byte >= 7 && byte <= 13) return escaped(String.fromCharCode(byte));
    }
    const value = bytes.reduceRight((sum, each) => (sum << 8n) + BigInt(each), 0n);
    if (radix !== 10) return value.toString(radix).padStart(digits, "0");
    return `${kind === "d" ? BigInt.asIntN(size * 8, value) : value}`;
  }
  return { size, perByte: (digits + 1) / size, cell, showsText: Boolean(text) };
}

export const od: Tool = async (call) => {
  const options = readOptions(
    call.args,
    "A|address-radix= t|format= j|skip-bytes= N|read-bytes= w|width? v b c d o x",
  );
  const named = options.given.flatMap(([name, value]) =>
    name === "t" ? value : (SHORTHANDS[name] ?? []),
  );
  const types = (named.length > 0 ? named : ["o2"]).map(readType);
  const perByte = Math.max(...types.map((type) => type.perByte));
  const [radix, width] = [
    options.get("A") ?? "o",
    Number(options.get("w") === "" ? 32 : (options.get("w") ?? 16)),
  ];
  if (!/^[odxn]$/.test(radix)) throw new Error(`invalid address radix '${radix}'`);
  const address = (at: number) =>
    radix === "n" ? "" : at.toString(RADIXES[radix]).padStart(radix === "x" ? 6 : 7, "0");
  let [at, previous, repeats] = [options.count("j") ?? 0, "", 0];
  for await (const row of readRows(call, options.operands, width, at, options.count("N"))) {
    const lines = types.map(({ size, cell, showsText }) => {
      const cells = rowsOf(row, size)
        .map((bytes) => cell(bytes).padStart(Math.ceil(size * perByte)))
        .join("");
      return showsText ? `${cells.padEnd(width * perByte)}  >${printable(row)}<` : cells;
    });
    repeats = row.join() === previous && !options.has("v") ? repeats + 1 : 0;
    const start = address(at);
    if (repeats === 0)
      await call.printLines(
        lines.map((line, index) => (index ? " ".repeat(start.length) : start) + line),
      );
    if (repeats === 1) await call.printLines(["*"]);
    [at, previous] = [at + row.length, row.join()];
  }
  if (radix !== "n") await call.printLines([address(at)]);
};

export const xxd: Tool = async (call) => {
  const args = call.args.map((arg) =>
    arg.replace(/^-(ps|plain)$/, "-p").replace(/^0x[\da-f]+$/i, (hex) => `${Number(hex)}`),
  );
  const options = readOptions(args, "p r u s= l= c= g=");
  const names = operandsOf(options, 0, 1);
  if (options.has("r")) {
    if (!options.has("p")) throw unsupported("-r without -p");
    return call.print(new Uint8Array(hexToBytes((await call.text(names[0])).replace(/\s/g, ""))));
  }
  const width = options.count("c") ?? (options.has("p") ? 30 : 16);
  const group = (options.count("g") ?? 2) || width;
  let at = options.count("s") ?? 0;
  for await (const row of readRows(call, names, width, at, options.count("l"))) {
    const small = options.has("p") ? bytesToHex(row) : rowsOf(row, group).map(bytesToHex).join(" ");
    const digits = options.has("u") ? small.toUpperCase() : small;
    const line = `${at.toString(16).padStart(8, "0")}: ${digits.padEnd(width * 2 + Math.ceil(width / group))} ${printable(row)}`;
    await call.printLines([options.has("p") ? digits : line]);
    at += row.length;
  }
};

export const hexdump: Tool = async (call) => {
  const options = readOptions(call.args, "C|canonical n|length= s|skip= v");
  if (!options.has("C")) throw unsupported("a dump without -C", "Add -C, or use od.");
  const address = (at: number) => at.toString(16).padStart(8, "0");
  const spaced = (half: Bytes) => rowsOf(half, 1).map(bytesToHex).join(" ");
  let [at, previous, repeats] = [options.count("s") ?? 0, "", 0];
  for await (const row of readRows(call, options.operands, 16, at, options.count("n"))) {
    const digits = rowsOf(row, 8).map(spaced).join("  ");
    repeats = digits === previous && !options.has("v") ? repeats + 1 : 0;
    const line = `${address(at)}  ${digits.padEnd(48)}  |${printable(row)}|`;
    if (repeats < 2) await call.printLines([repeats === 0 ? line : "*"]);
    [at, previous] = [at + row.length, digits];
  }
  if (at > 0) await call.printLines([address(at)]);
};
