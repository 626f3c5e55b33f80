import { type FileChanges, toBytes, toText } from "./files";
import { isGitPath } from "./git/paths";
import { unlessDropped } from "./objects";
import { filePath, foldersAbove } from "./paths";
import type { Snapshot } from "./snapshot";
import { unusedPath } from "./unused-path";

/** `keptAs` holds the losing version, unless that was a removal. */
export interface Conflict {
  path: string;
  keptAs?: string;
}

/** Carries changes made to `base` over to `current`. Where they disagree, both versions are kept. */
export async function rebase(
  changes: FileChanges,
  base: Snapshot,
  current: Snapshot,
  winner: "current" | "changes" = "current",
): Promise<{ files: FileChanges; conflicts: Conflict[] }> {
  const moved = await base.diffAll(current);
  const movedPaths = new Set(moved.map(({ path }) => path));
  const added = new Set(moved.filter(({ before }) => !before).map(({ path }) => path));
  const addedFolders = new Set([...added].flatMap(foldersAbove));
  const files = new Map<string, FileChanges[string]>();
  const conflicts: Conflict[] = [];

  async function keepAside(
    path: string,
    loser: Uint8Array | undefined,
    blocked = path,
  ): Promise<void> {
    const keptAs =
      loser && (await unusedPath(current, `${blocked}.conflict`)) + path.slice(blocked.length);
    if (keptAs && loser) files.set(keptAs, loser);
    conflicts.push({ path, keptAs });
  }

  const ofGit = Object.entries(changes).filter(([path]) => isGitPath(filePath(path)));
  const joinsGit = ofGit.length > 0 && [...movedPaths].some(isGitPath);
  if (joinsGit) {
    const { mergeRepositories } = await import("./git/merge");
    const theirs = await base.with(Object.fromEntries(ofGit));
    const joined = await mergeRepositories({ base, ours: current, theirs });
    for (const [path, data] of Object.entries(joined.changes)) {
      const isStored = data !== null && typeof data === "object" && "hash" in data;
      files.set(path, isStored ? await theirs.readObject(data.hash) : data);
    }
    conflicts.push(...joined.setAside);
  }

  for (const [givenPath, data] of Object.entries(changes)) {
    const path = filePath(givenPath);
    if (joinsGit && isGitPath(path)) continue;
    // One side made a file where the other needs a folder.
    const blocked = addedFolders.has(path)
      ? path
      : foldersAbove(path).find((folder) => added.has(folder));
    if (blocked !== undefined && data !== null) {
      await keepAside(path, toBytes(data), blocked);
    } else if (!movedPaths.has(path)) {
      files.set(path, data);
    } else {
      const [original, theirs] = await Promise.all([
        bytesIn(base, path).catch(unlessDropped),
        bytesIn(current, path),
      ]);
      const ours = data === null ? undefined : toBytes(data);
      if (sameBytes(theirs, ours)) continue;
      const merged = original && theirs && ours && (await mergedText(original, theirs, ours));
      if (merged !== undefined || winner === "changes") files.set(path, merged ?? data);
      if (merged === undefined) await keepAside(path, winner === "changes" ? theirs : ours);
    }
  }
  return { files: Object.fromEntries(files), conflicts };
}

async function mergedText(
  ...versions: [Uint8Array, Uint8Array, Uint8Array]
): Promise<string | undefined> {
  const [base, theirs, ours] = versions.map(toText);
  if (base === undefined || theirs === undefined || ours === undefined) return undefined;
  const { mergeLines } = await import("./line-merge");
  const regions = mergeLines({ base, ours, theirs });
  return regions?.length === 1 ? regions.join("") : undefined;
}

async function bytesIn(snapshot: Snapshot, path: string): Promise<Uint8Array | undefined> {
  const file = await snapshot.stat(path);
  return file && snapshot.readObject(file.hash);
}

function sameBytes(a?: Uint8Array, b?: Uint8Array): boolean {
  return a && b ? a.length === b.length && a.every((byte, index) => byte === b[index]) : a === b;
}
