// seq and yes.
import { encode } from "../system/bytes";
import type { Tool } from "../system/call";
import { unsupported } from "../system/endings";
import { operandsOf, readOptions } from "../system/options";
import { CONVERSION, formatFloat, readFormat } from "../text/numbers";

const BATCH = 16 * 1024;

const decimalsOf = (text: string): number => text.split(".")[1]?.length ?? 0;

export const seq: Tool = async (call) => {
  // A negative number is no option.
  const at = call.args.findIndex(
    (arg, index) => /^-[\d.]/.test(arg) && !/^-[sf]$/.test(call.args[index - 1] ?? ""),
  );
  const args = at < 0 || call.args.includes("--") ? call.args : call.args.toSpliced(at, 0, "--");
  const options = readOptions(args, "s|separator= w|equal-width f|format=");
  const given = operandsOf(options, 1, 3).map((text) =>
    /^\d+e\d\d?$/i.test(text) ? `${BigInt(Number(text))}` : text,
  );
  const bad = given.find((text) => !/^[-+]?(\d+\.?\d*|\.\d+)$/.test(text));
  if (bad !== undefined) throw new Error(`invalid number: '${bad}'`);
  const [first = "1", step = "1"] = given.slice(0, -1);
  // Counting in units of the last decimal keeps every step exact.
  const [scale, shown] = [
    Math.max(...given.map(decimalsOf)),
    Math.max(decimalsOf(first), decimalsOf(step)),
  ];
  const [start = 0n, by = 1n, end = 0n] = [first, step, given.at(-1) ?? ""].map((text) =>
    BigInt(text.replace(".", "") + "0".repeat(scale - decimalsOf(text))),
  );
  if (by === 0n) throw new Error("the increment must not be 0");

  const template = options.get("f");
  const fixed = (value: bigint, width = 0) =>
    scale === 0 && width === 0
      ? `${value}`
      : formatFloat(`${value}e-${scale}`, { flags: "0", width, precision: shown, type: "f" });
  const typed = scale === 0 ? [first, given.at(-1) ?? ""] : [];
  const width = options.has("w")
    ? Math.max(...[fixed(start), fixed(end), ...typed].map(({ length }) => length))
    : 0;
  const spell = (value: bigint) =>
    template?.replace(CONVERSION, (whole, ...groups) => {
      const format = readFormat(groups, () => 0);
      if (!/^[efg%]$/i.test(format.type)) throw unsupported(`the format ${whole}`, "Use %g or %f.");
      return format.type === "%" ? "%" : formatFloat(`${value}e-${scale}`, format);
    }) ?? fixed(value, width);

  const separator = options.get("s") ?? "\n";
  let [text, gap] = ["", ""];
  for (let value = start; by > 0n ? value <= end : value >= end; value += by) {
    if (text.length > BATCH) {
      await call.print(text);
      text = "";
    }
    text += gap + spell(value);
    gap = separator;
  }
  await call.print(text && `${text}\n`);
};

export const yes: Tool = async (call) => {
  const line = `${call.args.length > 0 ? call.args.join(" ") : "y"}\n`;
  const bytes = encode(line.repeat(Math.ceil(BATCH / line.length)));
  for (;;) await call.print(bytes);
};
