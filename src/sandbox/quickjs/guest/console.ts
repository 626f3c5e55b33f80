import type { Stream } from "../protocol";
import { call } from "./bridge";
import { format, loadInspect } from "./format";
import type table from "./modules/internal/table";
import { require } from "./require";

const counts = new Map<string, number>();
const startTimes = new Map<string, number>();
let indent = "";

export function closeGroups(): void {
  indent = "";
}

export function print(stream: Stream, data: string | Uint8Array): void {
  call("print", stream, data);
}

function printer(stream: Stream) {
  return (...values: unknown[]): void => {
    const text = format(...values);
    print(stream, `${indent ? indent + text.replaceAll("\n", `\n${indent}`) : text}\n`);
  };
}

const log = printer("stdout");
const error = printer("stderr");

function group(...label: unknown[]): void {
  if (label.length > 0) log(...label);
  indent += "  ";
}

function timeLog(label = "default", ...values: unknown[]): void {
  const start = startTimes.get(label);
  if (start === undefined) error(`Warning: No such label '${label}'`);
  else log("%s: %dms", label, Date.now() - start, ...values);
}

export const console = {
  log,
  info: log,
  debug: log,
  error,
  warn: error,
  trace: (...values: unknown[]) => error(`Trace: ${format(...values)}`),
  dir: (value: unknown, options?: object) => log(loadInspect().inspect(value, options)),
  table(data: unknown, columns?: string[]): void {
    if (typeof data !== "object" || data === null) log(data);
    else log((require("internal/table") as typeof table)(data, columns));
  },
  assert(condition: unknown, ...values: unknown[]): void {
    if (!condition) error(`Assertion failed${values.length > 0 ? `: ${format(...values)}` : ""}`);
  },
  group,
  groupCollapsed: group,
  groupEnd(): void {
    indent = indent.slice(2);
  },
  count(label = "default"): void {
    counts.set(label, (counts.get(label) ?? 0) + 1);
    log(`${label}: ${counts.get(label)}`);
  },
  countReset: (label = "default") => void counts.delete(label),
  time: (label = "default") => void startTimes.set(label, Date.now()),
  timeLog,
  timeEnd(label = "default"): void {
    timeLog(label);
    startTimes.delete(label);
  },
  clear(): void {},
};
