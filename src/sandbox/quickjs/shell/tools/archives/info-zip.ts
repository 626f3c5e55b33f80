import { messageOf } from "../../../../../base/failure";
import type { ZipMember } from "../../../../../workspace/transfer/read-zip";
import type { Bytes } from "../../system/bytes";
import type { Call } from "../../system/call";
import { StatusError } from "../../system/endings";
import { readOptions } from "../../system/options";
import { globTest } from "../../text/glob";
import { loadLibraries } from "./members";

const DAMAGED = 2;
export const NO_ARCHIVE = 9;

/** `-x` and `-i` take all the words that follow, up to the next option. */
export function readWithLists(args: string[], grammar: string) {
  const excluded: string[] = [];
  const included: string[] = [];
  const rest: string[] = [];
  let list = rest;
  for (const arg of args) {
    if (/^(-x|--exclude)$/.test(arg)) list = excluded;
    else if (/^(-i|--include)$/.test(arg)) list = included;
    else if (/^-./.test(arg)) list = rest;
    if (arg.startsWith("--exclude=")) excluded.push(arg.slice("--exclude=".length));
    else (/^-./.test(arg) ? rest : list).push(arg);
  }
  const testOf = (patterns: string[]) => {
    const tests = patterns.map((pattern) => globTest(pattern.replace(/^(\.\/)+/, "")));
    return (name: string) => tests.some((test) => test(name));
  };
  const [isExcluded, isIncluded] = [testOf(excluded), testOf(included.length ? included : ["*"])];
  const options = readOptions(rest, grammar);
  return { options, isWanted: (name: string) => isIncluded(name) && !isExcluded(name) };
}

export async function membersOf(call: Call, archive: string): Promise<ZipMember[]> {
  const { zipContents } = await loadLibraries(call);
  return zipContents(call.files.read(archive)).catch((error) => {
    throw new StatusError(`${archive}: ${messageOf(error)}`, NO_ARCHIVE);
  });
}

export async function contentOf({ name, problem, read }: ZipMember): Promise<Bytes> {
  if (problem) throw new Error(`${name}: ${problem}`);
  return read().catch((error) => {
    throw new StatusError(`${name}: ${messageOf(error)}`, DAMAGED);
  });
}
