import { readArguments } from "../arguments";
import { changesBetween } from "../changes";
import { fatal, refused } from "../errors";
import type { Versions } from "../objects";
import { DIFF_OPTIONS, Differ } from "../patch";
import type { Repository } from "../repository";
import { peel, type Revision, revisionsAndPaths } from "../revisions";
import { Worktree } from "../worktree";

export async function diff(repo: Repository, args: string[]): Promise<void> {
  const given = readArguments(args, `${DIFF_OPTIONS} cached|staged quiet exit-code`);
  const { options } = given;
  const { revisions, paths } = await revisionsAndPaths(repo, given);
  const differ = new Differ(repo, options, ["p"]);
  const trees = (await Promise.all(revisions.map((revision) => treesOf(repo, revision)))).flat();
  if (trees.length > (options.has("cached") ? 1 : 2))
    throw refused("a diff of more than two sides");

  let sides: [Versions, Versions];
  let conflicts: string[] = [];
  if (trees.length === 2) sides = await repo.objects.unshared(trees[0], trees[1]);
  else {
    const work = await Worktree.of(repo);
    const isOfIndex = options.has("cached") || trees.length === 0;
    const tree = trees[0] ?? (options.has("cached") && (await repo.headCommit())?.tree);
    sides = [
      tree === false ? work.staged : await repo.objects.filesOf(tree),
      options.has("cached") ? work.staged : await work.versions(paths.has),
    ];
    if (isOfIndex) conflicts = [...work.conflicts.keys()].filter(paths.has);
  }
  if (conflicts.length > 0) {
    if (options.get("diff-filter") === "U" && options.has("name-only"))
      return repo.call.printLines(conflicts.map((path) => repo.quote(path)));
    throw refused(`a diff of the unmerged ${conflicts[0]}`, "Use git diff HEAD, or read the file.");
  }
  const changes = await differ.select(changesBetween(...sides, paths.has));
  if (!options.has("quiet")) await repo.call.print(await differ.format(changes));
  if (options.has("quiet", "exit-code") && changes.length > 0) repo.call.status = 1;
}

async function treesOf(
  repo: Repository,
  { name, oid, from, isSymmetric, isExcluded }: Revision,
): Promise<string[]> {
  const start = from && isSymmetric ? (await repo.history.compare([from], [oid])).bases[0] : from;
  if (from && !start) throw fatal(`${name}: no merge base`);
  const trees = (start ? [start, oid] : [oid]).map(async (each) => {
    const tree = !isExcluded && (await peel(repo, each, "tree"));
    if (!tree) throw refused(`a diff of ${name}`, "Use git diff COMMIT COMMIT -- PATH.");
    return tree;
  });
  return Promise.all(trees);
}
