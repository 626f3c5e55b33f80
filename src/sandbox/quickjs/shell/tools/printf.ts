// printf and echo.
import { byteAsText, encode, splitBytes } from "../system/bytes";
import type { Call, Tool } from "../system/call";
import { unsupported } from "../system/endings";
import { quote, unescaped } from "../text/escapes";
import { CONVERSION, formatFloat, formatInteger, pad, readFormat } from "../text/numbers";
import { formatTime } from "../time/format";
import { zoneOf } from "../time/zones";

const INTEGER = /^\s*([-+]?)(0x[\da-f]+|0[0-7]*|\d+)/i;
const DECIMAL = /^\s*[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,3})?/i;

/** What comes before a \c, which ends all output. */
const beforeStop = (text: string): string => /^(?:[^\\]|\\[^c]|\\$)*/.exec(text)?.[0] ?? "";

export const echo: Tool = (call) => {
  const count = [...call.args, ""].findIndex((arg) => !/^-[neE]+$/.test(arg));
  const flags = call.args.slice(0, count).join("");
  const text = call.args.slice(count).join(" ");
  const end = flags.includes("n") ? "" : "\n";
  if (!/e[^E]*$/.test(flags)) return call.print(text + end);
  const kept = text.includes("\\c") ? beforeStop(text) : text;
  return call.print(unescaped(kept, "echo") + (kept === text ? end : ""));
};

export function formatArgs(call: Call, args: string[]): string {
  const [template, ...values] = args[0] === "--" ? args.slice(1) : args;
  if (template === undefined) throw new Error("usage: printf [-v var] format [arguments]");
  if (/^-./.test(args[0] ?? "") && args[0] !== "--")
    throw unsupported(`the option ${args[0]}`, "Put -- first.");
  let [used, hasStopped] = [0, false];

  /** As in Bash, the start of a bad number is used, and the command fails. */
  function next(pattern: RegExp): string {
    const text = values[used++] ?? "";
    if (/^["']/.test(text)) return `${text.codePointAt(1) ?? 0}`;
    const [found = ""] = pattern.exec(text) ?? [];
    if (found !== text) call.fail(`${text}: invalid number`);
    return found.trim() || "0";
  }
  function integer(): bigint {
    const [, sign, digits = "0"] = INTEGER.exec(next(INTEGER)) ?? [];
    return BigInt(digits.replace(/^0(?=\d)/, "0o")) * (sign === "-" ? -1n : 1n);
  }

  function convert(groups: string[]): string {
    const format = readFormat(groups, () => Number(integer()));
    const { type } = format;
    if (type === "%") return "%";
    if (/^[diouxX]$/.test(type)) return formatInteger(integer(), format);
    if (/^[efg]$/i.test(type)) return formatFloat(next(DECIMAL), format);
    if (type.endsWith(")T")) {
      const seconds = used < values.length ? Number(integer()) : -1;
      const time = seconds === -1 ? Date.now() : seconds * 1000;
      return pad(formatTime(type.slice(1, -2), time, zoneOf(call.env.TZ)), format);
    }
    if (!/^[sbqc]$/.test(type))
      throw unsupported(`the format %${type}`, "For a percent sign, write %%.");
    let text = values[used++] ?? "";
    if (type === "b") {
      hasStopped = beforeStop(text) !== text;
      text = unescaped(beforeStop(text), "%b");
    }
    if (type === "q") text = quote(text, "backslashes");
    if (type === "c") text = byteAsText(encode(text)[0] ?? 0);
    // Widths count bytes.
    return format.width || format.precision !== undefined
      ? pad(splitBytes(text).slice(0, format.precision), format)
      : text;
  }

  let result = "";
  do {
    let end = 0;
    for (const match of template.matchAll(CONVERSION)) {
      result += unescaped(template.slice(end, match.index), "printf") + convert(match.slice(1));
      if (hasStopped) return result;
      end = match.index + match[0].length;
    }
    result += unescaped(template.slice(end), "printf");
    call.process.limits.hold(result.length);
  } while (used > 0 && used < values.length);
  return result;
}
