// Everyday options that just-bash's tools refuse.
import { readOptions } from "./options";
import { readOperand, wrapTool } from "./tool";

/** A negative count means all but that many. */
export const headCommand = wrapTool("head", async (args, original, context) => {
  const { options, operands } = readOptions(args, "nc");
  const [name = "", value = ""] = options.find(([, value]) => /^-\d+$/.test(value ?? "")) ?? [];
  if (!/^(-n|-c|--lines|--bytes)$/.test(name)) return original(args);
  if (options.length > 1 || operands.length > 1)
    throw new Error("a negative count takes one file and no other option. Use a loop.");
  const bytes = await readOperand(context, operands[0] ?? "-");
  const countsLines = name === "-n" || name === "--lines";
  const total = countsLines ? countLines(bytes) : bytes.length;
  const kept = Math.max(0, total + Number(value));
  return original([
    countsLines ? "-n" : "-c",
    `${kept}`,
    ...operands.filter((file) => file !== "-"),
  ]);
});

function countLines(bytes: Uint8Array): number {
  return bytes.reduce((sum, byte, at) => sum + Number(byte === 10 || at === bytes.length - 1), 0);
}

/** It wants `-n 1` for `-n1`. */
export const xargsCommand = wrapTool("xargs", (args, original) => original(detachValues(args)));

/** Stops at the command, whose options are its own. */
function detachValues(args: string[]): string[] {
  const [first = "", ...rest] = args;
  if (!first.startsWith("-")) return args;
  const [, flags, letter, attached] = /^-([0rt]*)([nIPd])(.*)$/s.exec(first) ?? [];
  if (!letter) return [first, ...detachValues(rest)];
  const value = attached ? [attached] : rest.splice(0, 1);
  return [...(flags ? [`-${flags}`] : []), `-${letter}`, ...value, ...detachValues(rest)];
}
