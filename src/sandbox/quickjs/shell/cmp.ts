import { defineCommand, type ExecResult } from "just-bash/browser";
import { messageOf } from "../../../base/failure";
import { readOptions } from "./options";
import { readOperand } from "./tool";

const NEWLINE = 10;

export const cmpCommand = defineCommand("cmp", async (args, context) => {
  const { options, operands } = readOptions(args, "");
  const [first, second = "-", ...extra] = operands;
  if (!first || extra.length > 0 || options.some(([name]) => !/^(-s|--silent|--quiet)$/.test(name)))
    return failure(2, "this cmp takes two files, and -s.");
  const result = await Promise.all([
    readOperand(context, first),
    readOperand(context, second),
  ]).then(
    ([a, b]) => compare(a, b, first, second),
    // 1 would mean that they differ.
    (error) => failure(2, messageOf(error)),
  );
  return options.length > 0 ? { ...result, stdout: "", stderr: "" } : result;
});

function compare(a: Uint8Array, b: Uint8Array, first: string, second: string): ExecResult {
  const shared = Math.min(a.length, b.length);
  let [at, line] = [0, 1];
  for (; at < shared && a[at] === b[at]; at++) if (a[at] === NEWLINE) line++;
  if (at < shared)
    return {
      exitCode: 1,
      stdout: `${first} ${second} differ: byte ${at + 1}, line ${line}\n`,
      stderr: "",
    };
  if (a.length === b.length) return { exitCode: 0, stdout: "", stderr: "" };
  const place = at === 0 ? "which is empty" : `after byte ${at}`;
  return failure(1, `EOF on ${a.length < b.length ? first : second} ${place}`);
}

function failure(exitCode: number, message: string): ExecResult {
  return { exitCode, stdout: "", stderr: `cmp: ${message}\n` };
}
