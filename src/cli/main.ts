#!/usr/bin/env node
import { version } from "../../package.json";
import { codeOf, messageOf } from "../base/failure";
import { evals } from "./evals";
import { BAD_USAGE, badUsage } from "./flags";
import help from "./help.txt?raw";
import { run } from "./run";
import { runner } from "./runner";
import { print, report, stopSignal } from "./terminal";

/** Each resolves to whether it succeeded. */
const COMMANDS = new Map([
  ["run", run],
  ["evals", evals],
  ["runner", runner],
]);

async function main([name, ...args]: string[], signal: AbortSignal): Promise<boolean> {
  const command = COMMANDS.get(name ?? "");
  if (name === "help" || [name, ...args].some((arg) => arg === "--help" || arg === "-h"))
    print(help.trimEnd());
  else if (name === "--version") print(version);
  else if (command) return command(args, signal);
  else throw badUsage(`Begin with a command: ${[...COMMANDS.keys()].join(", ")}.`);
  return true;
}

const signal = stopSignal();
const failed = (): number => (signal.aborted ? 130 : 1);
try {
  process.exitCode = (await main(process.argv.slice(2), signal)) ? 0 : failed();
} catch (error) {
  const isUsage = codeOf(error) === BAD_USAGE;
  if (error !== signal.reason) report(`fumehood: ${messageOf(error)}`);
  if (isUsage) report("See fumehood --help.");
  process.exitCode = isUsage ? 2 : failed();
}
