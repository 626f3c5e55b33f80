import { type Options, readOptions } from "../shell/system/options";
import { refused } from "./errors";

export interface Arguments {
  options: Options;
  /** What follows `--`, if that is there. */
  paths?: string[];
}

/** `grammar` is that of `readOptions`. */
export function readArguments(args: string[], grammar: string, digits?: string): Arguments {
  const end = args.includes("--") ? args.indexOf("--") : undefined;
  const options = readOptions(args.slice(0, end), grammar, { digits, advice: "" });
  const flags = grammar
    .split(/\s+/)
    .flatMap((entry) => (/[=?]$/.test(entry) ? [] : entry.split("|")));
  const valued = args
    .slice(0, end)
    .find((arg) => flags.some((name) => arg.startsWith(`--${name}=`)));
  if (valued) throw refused(`the value in ${valued}`);
  return { options, paths: end === undefined ? undefined : args.slice(end + 1) };
}

const spelled = (name: string): string => (name.length > 1 ? `--${name}` : `-${name}`);

/** The option's value, which must be one of `known`. */
export function choiceOf(options: Options, name: string, known: string[]): string | undefined {
  const value = options.get(name);
  if (value === undefined || known.includes(value)) return value;
  throw refused(`the value ${value} for ${spelled(name)}`);
}

export const allOperands = ({ options, paths = [] }: Arguments): string[] => [
  ...options.operands,
  ...paths,
];
