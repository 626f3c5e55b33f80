import { allOperands, readArguments } from "../arguments";
import { failed, fatal } from "../errors";
import { isSame, type Version, type Versions } from "../objects";
import { Pathspec } from "../pathspec";
import type { Repository } from "../repository";
import { resolve } from "../revisions";
import { Worktree } from "../worktree";

export async function restore(repo: Repository, args: string[]): Promise<void> {
  const given = readArguments(args, "s|source= S|staged W|worktree q|quiet ours theirs");
  const { options } = given;
  const paths = new Pathspec(repo, allOperands(given));
  if (paths.names.length === 0) throw fatal("you must specify path(s) to restore");
  const name = options.get("s") ?? (options.has("S") ? "HEAD" : undefined);
  const tree = name && (await resolve(repo, name, "tree"));
  if (name !== undefined && !tree) throw fatal(`could not resolve ${name}`);
  await restorePaths(repo, paths, {
    tree,
    side: options.last("ours", "theirs"),
    toIndex: options.has("S"),
    toFiles: options.has("W") || !options.has("S"),
    removes: true,
  });
}

interface Manner {
  /** The source, which otherwise is the index. */
  tree?: string;
  /** Which side of a conflict to take. */
  side?: string;
  toIndex: boolean;
  toFiles: boolean;
  /** Whether tracked files that the source lacks are removed. */
  removes: boolean;
}

/** Tells how many working files it changed. */
export async function restorePaths(
  repo: Repository,
  paths: Pathspec,
  { tree, side, toIndex, toFiles, removes }: Manner,
): Promise<number> {
  const work = await Worktree.of(repo);
  const source: Versions = tree ? await repo.objects.filesOf(tree) : new Map(work.entries);
  for (const [path, stages] of tree ? [] : work.conflicts) {
    const chosen = side && stages.find(({ stage }) => stage === (side === "ours" ? 2 : 3));
    if (chosen) source.set(path, chosen);
    else if (paths.has(path)) throw failed(`path '${path}' is unmerged`);
  }
  const known = [...new Set([...source.keys(), ...(removes ? work.tracked : [])])];
  paths.checkKnown(known);

  const writes = new Map<string, Version | undefined>();
  for (const path of toFiles ? known.filter(paths.has) : []) {
    // A file that the import left out comes in only by its own name.
    const isNamed = paths.wanted.some((pattern) => pattern.path === path);
    if (!isNamed && (work.isLeftOut(path) || repo.withheld.has(path))) continue;
    if (repo.withheld.has(path) || work.isLeftOut(path)) repo.refuseSecret(path);
    if (work.isLeftOut(path) || !isSame(await work.version(path), source.get(path)))
      writes.set(path, source.get(path));
  }
  await work.write(writes);
  for (const path of toIndex ? known.filter(paths.has) : []) work.stage(path, source.get(path));
  if (toIndex || writes.size > 0) await work.save();
  return writes.size;
}
