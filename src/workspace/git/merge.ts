// Joins two copies of a repository. Merging their files one by one would give conflicts in binary
// files, or an index from one side with a branch from the other.
import type { Versions } from "../line-merge";
import type { Changes, Snapshot } from "../snapshot";
import { isGitPath, POSITION, splitGitPath } from "./paths";
import { BRANCHES, inTheWayOf, type Refs, refsIn, resolveRef, targetOf, textIn } from "./refs";

interface Joined {
  /** To be made to our side. */
  changes: Changes;
  /** The refs that both sides moved, each with the new branch that has their commits. */
  setAside: { path: string; keptAs: string }[];
}

export async function mergeRepositories(sides: Versions<Snapshot>): Promise<Joined> {
  const changedIn = async (side: Snapshot): Promise<Set<string>> =>
    new Set((await sides.base.diffAll(side)).map(({ path }) => path).filter(isGitPath));
  const foldersOf = (paths: Set<string>) => new Set([...paths].map((p) => splitGitPath(p)[0]));
  const [ours, theirs] = [await changedIn(sides.ours), await changedIn(sides.theirs)];
  const joined: Joined = { changes: {}, setAside: [] };

  for (const folder of foldersOf(theirs)) {
    const differences = (await sides.ours.diffAll(sides.theirs)).filter(({ path }) =>
      `${path}/`.startsWith(folder),
    );
    if (!foldersOf(ours).has(folder) || !(await sides.ours.has(`${folder}HEAD`))) {
      for (const { path, after } of differences) joined.changes[path] = after ?? null;
      continue;
    }
    if (!(await sides.theirs.has(`${folder}HEAD`))) continue;

    const refs = {
      base: await refsIn(sides.base, folder),
      ours: await refsIn(sides.ours, folder),
      theirs: await refsIn(sides.theirs, folder),
    };
    const hasMoved = (side: Refs): boolean =>
      resolveRef(side, "HEAD") !== undefined && placeOf(side) !== placeOf(refs.base);
    const follows = !hasMoved(refs.ours) && (hasMoved(refs.theirs) || !ours.has(`${folder}index`));
    for (const { path, before, after } of differences) {
      const name = path.slice(folder.length);
      if (POSITION.test(name)) {
        if (follows) joined.changes[path] = after ?? null;
      } else if (name === "shallow" && before && after) {
        const lines = (await textIn(sides.ours, path)) + (await textIn(sides.theirs, path));
        joined.changes[path] = [...new Set(lines.match(/.+\n/g))].join("");
      } else if (after && !/^(refs\/|packed-refs$)/.test(name)) {
        if (!before && name.startsWith("objects/")) joined.changes[path] = after;
        else if (theirs.has(path) && !ours.has(path)) joined.changes[path] = after;
      }
    }
    mergeRefs(refs, follows, folder, joined);
  }
  return joined;
}

const placeOf = (refs: Refs): string => `${refs.get("HEAD")} ${resolveRef(refs, "HEAD")}`;

/** No ref is removed. `follows` says that HEAD and the index are to be theirs. */
function mergeRefs(
  { base, ours, theirs }: Versions<Refs>,
  follows: boolean,
  folder: string,
  { changes, setAside }: Joined,
): void {
  const current = targetOf(follows ? theirs : ours, "HEAD");
  const keep = (name: string, value = ""): void => {
    const isCommit = /^(HEAD$|refs\/heads\/)/.test(name) && /^[\da-f]+$/.test(value);
    if (!isCommit) return;
    const stem = name.replace(BRANCHES, "").replaceAll("/", "-");
    const keptAs = `${folder}${BRANCHES}${stem}-fork-${value.slice(0, 7)}`;
    changes[keptAs] = `${value}\n`;
    setAside.push({ path: folder + name, keptAs });
  };
  for (const [name, value] of theirs) {
    const [old, our] = [base.get(name), ours.get(name)];
    if (value === our || (follows && name === "HEAD")) continue;
    // The branch that is checked out must be that of the side whose index is used.
    const mustTake = follows && name === current;
    if (value === old && !mustTake) continue;
    const isBlocked = inTheWayOf(ours, name) !== undefined;
    const isFree = name !== "HEAD" && name !== current && (our === old || our === undefined);
    if (isBlocked || !(mustTake || isFree)) {
      keep(name, value);
      if (mustTake) changes[`${folder}HEAD`] = `${value}\n`;
      continue;
    }
    if (our !== old) keep(name, our);
    changes[folder + name] = `${value}\n`;
  }
}
