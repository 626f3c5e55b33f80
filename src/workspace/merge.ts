import { type FileChanges, toBytes, toText } from "./files";
import { filePath } from "./paths";
import type { Snapshot } from "./snapshot";

/** Merging lines takes quadratic time at worst, on the page's own thread. */
const MAX_MERGED_LINES = 2000;

export interface Merge {
  files: FileChanges;
  /** `keptAs` holds the losing version, unless that was a removal. */
  conflicts: { path: string; keptAs?: string }[];
}

/** Carries changes made to `base` over to `current`, which wins where the two disagree. */
export async function rebase(
  changes: FileChanges,
  base: Snapshot,
  current: Snapshot,
): Promise<Merge> {
  const moved = await base.diff(current);
  const movedPaths = new Set(moved.map(({ path }) => path));
  const added = moved.filter(({ before }) => !before).map(({ path }) => path);
  const files = new Map<string, FileChanges[string]>();
  const conflicts: Merge["conflicts"] = [];

  for (const [givenPath, data] of Object.entries(changes)) {
    const path = filePath(givenPath);
    const inTheWay = added.find(
      (other) => path.startsWith(`${other}/`) || other.startsWith(`${path}/`),
    );
    if (!movedPaths.has(path) && !inTheWay) {
      files.set(path, data);
      continue;
    }
    const [original, winner] = await Promise.all([bytesIn(base, path), bytesIn(current, path)]);
    const loser = data === null ? undefined : toBytes(data);
    if (sameBytes(winner, loser)) continue;

    const merged = original && winner && loser && (await mergeLines(original, winner, loser));
    if (merged !== undefined) files.set(path, merged);
    else if (!loser) conflicts.push({ path });
    else {
      const clash = inTheWay && path.startsWith(inTheWay) ? inTheWay : path;
      const keptAs = (await unusedPath(current, `${clash}.conflict`)) + path.slice(clash.length);
      files.set(keptAs, loser);
      conflicts.push({ path, keptAs });
    }
  }
  return { files: Object.fromEntries(files), conflicts };
}

/** `path`, or else "name (2).ext" and so on. */
export async function unusedPath(snapshot: Snapshot, path: string): Promise<string> {
  for (let copy = 1; ; copy++) {
    const candidate = copy === 1 ? path : path.replace(/(?<=[^/])(\.[^./]+)?$/, ` (${copy})$&`);
    const taken = (await snapshot.stat(candidate)) || (await snapshot.list(candidate)).length > 0;
    if (!taken) return candidate;
  }
}

async function mergeLines(
  ...versions: [Uint8Array, Uint8Array, Uint8Array]
): Promise<string | undefined> {
  const [original, winner, loser] = versions.map((bytes) => toText(bytes)?.split(/(?<=\n)/));
  if (!original || !winner || !loser) return undefined;
  if (Math.max(original.length, winner.length, loser.length) > MAX_MERGED_LINES) return undefined;
  const { merge } = await import("node-diff3");
  const { conflict, result } = merge(winner, original, loser);
  return conflict ? undefined : result.join("");
}

async function bytesIn(snapshot: Snapshot, path: string): Promise<Uint8Array | undefined> {
  const file = await snapshot.stat(path);
  return file && snapshot.readObject(file.hash);
}

function sameBytes(a?: Uint8Array, b?: Uint8Array): boolean {
  return a && b ? a.length === b.length && a.every((byte, index) => byte === b[index]) : a === b;
}
