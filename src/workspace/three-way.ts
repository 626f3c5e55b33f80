// Merges two workspaces that grew from one, and leaves the conflicts for a person to settle.

import { Failure } from "../base/failure";
import { toText } from "./files";
import { mergeRepositories } from "./git/merge";
import { mergeLines, type Region, type Versions } from "./line-merge";
import { unlessDropped } from "./objects";
import { foldersAbove } from "./paths";
import type { Changes, Snapshot } from "./snapshot";
import type { FileEntry } from "./tree";

/** A version is missing where that side has no such file. */
export interface Disagreement extends Partial<Versions<FileEntry>> {
  path: string;
  /** For text that both sides have. */
  regions?: Region[];
  /** Our files that must go if theirs is to be had: one side has a file where the other has a folder. */
  inTheWay: string[];
}

export interface MergePlan extends Versions<Snapshot> {
  /** What can be taken without asking. */
  settled: Changes;
  conflicts: Disagreement[];
}

export async function planMerge(sides: Versions<Snapshot>): Promise<MergePlan> {
  const settled = new Map(Object.entries((await mergeRepositories(sides)).changes));
  const conflicts: Disagreement[] = [];
  const ourChanges = await sides.base.diff(sides.ours);
  const ourFiles = new Map(ourChanges.map(({ path, after }) => [path, after]));
  const ourFolders = new Set(
    ourChanges.flatMap(({ path, after }) => (after ? foldersAbove(path) : [])),
  );

  for (const { path, before: base, after: theirs } of await sides.base.diff(sides.theirs)) {
    const ours = ourFiles.has(path) ? ourFiles.get(path) : base;
    const inTheWay = !theirs
      ? []
      : ourFolders.has(path)
        ? (await sides.ours.list(path)).map((file) => file.path)
        : foldersAbove(path).filter((folder) => ourFiles.get(folder));
    if (ours?.hash === theirs?.hash) continue;
    if (!ourFiles.has(path) && inTheWay.length === 0) {
      settled.set(path, theirs ?? null);
      continue;
    }
    const regions = ours && theirs && (await regionsOf(sides.ours, { base, ours, theirs }));
    if (regions?.length === 1) settled.set(path, regions.join(""));
    else conflicts.push({ path, base, ours, theirs, regions, inTheWay });
  }
  return { ...sides, settled: Object.fromEntries(settled), conflicts };
}

/** `choices` has the content for each conflict. `latest` is our side as it is by now. */
export async function changesOf(
  plan: MergePlan,
  choices: Changes,
  latest: Snapshot,
): Promise<Changes> {
  const displaced = plan.conflicts.flatMap(({ path, inTheWay }) =>
    choices[path] === null ? [] : inTheWay.map((other) => [other, null]),
  );
  const changes: Changes = { ...plan.settled, ...choices, ...Object.fromEntries(displaced) };
  const moved = (await plan.ours.diffAll(latest)).find(({ path }) => Object.hasOwn(changes, path));
  if (!moved) return changes;
  throw new Failure(
    "changed_meanwhile",
    `${moved.path} changed while the merge was being settled, so nothing was merged. Merge again.`,
  );
}

async function regionsOf(
  { readObject }: Snapshot,
  files: Versions<FileEntry | undefined>,
): Promise<Region[] | undefined> {
  const [base, ours, theirs] = await Promise.all(
    [files.base, files.ours, files.theirs].map(async (file) =>
      file ? readObject(file.hash).then(toText, unlessDropped) : "",
    ),
  );
  if (base === undefined || ours === undefined || theirs === undefined) return undefined;
  return mergeLines({ base, ours, theirs });
}
