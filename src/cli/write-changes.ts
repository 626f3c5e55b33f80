// Carries a run's changes over to a folder that the user may have changed meanwhile.
import type { Stats } from "node:fs";
import { messageOf } from "../base/failure";
import { toBytes, toText } from "../workspace/files";
import { mergeLines } from "../workspace/line-merge";
import type { Disk, DiskFile } from "./disk";

/** A version is missing where there is no such file. */
export interface Change {
  path: string;
  before?: Uint8Array;
  after?: Uint8Array;
}

const same = (a?: Uint8Array, b?: Uint8Array): boolean =>
  a && b ? a.length === b.length && Buffer.compare(a, b) === 0 : a === b;

/**
 * Gives the reason for each change that was not made, by path. It is synchronous, so that a second
 * Ctrl-C cannot end it halfway.
 */
export function writeChanges(disk: Disk, changes: readonly Change[]): Map<string, string> {
  const problems = new Map<string, string>();
  function attempt(path: string, work: () => void): void {
    try {
      work();
    } catch (error) {
      problems.set(path, messageOf(error));
    }
  }

  // Removals come first, since a new file may need the name of an old file or folder.
  const removed = new Map<string, DiskFile>();
  for (const { path, before, after } of changes) {
    if (after) continue;
    attempt(path, () => {
      const current = disk.read(path);
      if (!current) return;
      if (!same(current.bytes, before)) throw new Error("it changed during the run");
      checkWritable(current.stats);
      disk.remove(path);
      removed.set(path, current);
    });
  }

  const problemsBefore = problems.size;
  for (const { path, before, after } of changes) {
    if (!after) continue;
    // A file that was moved keeps its mode.
    const moved = before
      ? undefined
      : [...removed.values()].find(({ bytes }) => same(bytes, after));
    attempt(path, () => writeChange(disk, { path, before, after }, moved?.stats));
  }
  if (problems.size === problemsBefore) return problems;

  // A removal may be half of a move whose other half was refused.
  for (const [path, { bytes, stats }] of removed) {
    attempt(path, () => {
      const place = disk.has(path) ? unusedName(disk, path) : path;
      disk.write(place, bytes, stats);
      problems.set(path, `another file could not be written, so it is kept as ${place}`);
    });
  }
  return problems;
}

function writeChange(
  disk: Disk,
  { path, before, after }: Change & { after: Uint8Array },
  like?: Stats,
): void {
  const current = disk.read(path);
  if (same(current?.bytes, after)) return;
  if (current) checkWritable(current.stats);
  const bytes = same(current?.bytes, before) ? after : merged(before, current?.bytes, after);
  if (bytes) {
    disk.write(path, bytes, current?.stats ?? like);
    return;
  }
  const keptAs = unusedName(disk, path);
  disk.write(keptAs, after, current?.stats);
  const cause = before ? "it changed during the run" : "the agent never saw the file that is there";
  throw new Error(`${cause}. The agent's version is ${keptAs}`);
}

function checkWritable({ mode }: Stats): void {
  if (!(mode & 0o200)) throw new Error("it is read-only");
}

function merged(...versions: (Uint8Array | undefined)[]): Uint8Array | undefined {
  const [base, ours, theirs] = versions.map((bytes) => bytes && toText(bytes));
  if (base === undefined || ours === undefined || theirs === undefined) return undefined;
  const regions = mergeLines({ base, ours, theirs });
  return regions?.length === 1 ? toBytes(regions.join("")) : undefined;
}

function unusedName(disk: Disk, path: string): string {
  for (let copy = 1; ; copy++) {
    const name = `${path}${copy === 1 ? "" : ` (${copy})`}.conflict`;
    if (!disk.has(name)) return name;
  }
}
