// What tar, zip and unzip share: their libraries, and the rules for what comes out of an archive.
import { formatSize, MAX_FILE_BYTES } from "../../../../../workspace/files";
import { MAX_WRITTEN_BYTES } from "../../../../limits";
import type * as Libraries from "../../../archives/main";
import { loadBundle } from "../../../load-bundle";
import type { Call } from "../../system/call";

const MAX_MEMBERS = 100_000;

export const loadLibraries = ({ caller }: Call): Promise<typeof Libraries> =>
  loadBundle(caller.machine.run.job.urls.archives);

/** Refuses the whole of what is to be unpacked, before any of it is written. */
export function checkMembers(members: { name: string; size: number }[]): void {
  function refuse(reason: string): never {
    throw new Error(`${reason}. Nothing was unpacked. Name the members that you need.`);
  }
  if (members.length > MAX_MEMBERS) refuse(`the archive has over ${MAX_MEMBERS} members`);
  let total = 0;
  for (const { name, size } of members) {
    if (name.split(/[/\\]/).includes("..")) refuse(`${name} would leave the folder`);
    if (size > MAX_FILE_BYTES) refuse(`${name} is over ${formatSize(MAX_FILE_BYTES)}`);
    total += size;
  }
  if (total > MAX_WRITTEN_BYTES) refuse(`the archive holds over ${formatSize(MAX_WRITTEN_BYTES)}`);
}

/** The name that an archive keeps for a path: none starts at the root, or above its folder. */
export const memberName = (name: string): string => name.replace(/^(.*\/)?\.\.(\/+|$)|^\/+/s, "");

/** Tells which of some patterns have matched, so that the others can be reported. */
export function chooser(
  patterns: string[],
  testOf: (pattern: string) => (name: string) => boolean,
) {
  const tests = patterns.map((pattern) => ({ pattern, test: testOf(pattern) }));
  const unmatched = new Set(patterns);
  function isChosen(name: string): boolean {
    const matching = tests.filter(({ test }) => test(name));
    for (const { pattern } of matching) unmatched.delete(pattern);
    return patterns.length === 0 || matching.length > 0;
  }
  return { isChosen, unmatched };
}
