import { resolveRef } from "../../../../workspace/git/refs";
import type { Options } from "../../shell/system/options";
import { type Change, withRenames } from "../changes";
import { fatal } from "../errors";
import type { Commit } from "../history";
import { Pathspec } from "../pathspec";
import { identityOf } from "../pretty";
import { changesIn, headOf, Printer, readLogArguments, STYLE_OPTIONS } from "../printer";
import type { Repository } from "../repository";
import { peel, type Revision, revisionsAndPaths } from "../revisions";

const WALK_OPTIONS =
  "skip= all reverse merges no-merges first-parent follow author= grep= i|regexp-ignore-case";

function everyRef({ refs }: Repository): Revision[] {
  const names = [...refs.keys()].filter((ref) => ref.startsWith("refs/")).sort();
  return [...names, "HEAD"].flatMap((name) => {
    const oid = resolveRef(refs, name);
    return oid ? { name, oid } : [];
  });
}

/** Where a walk starts, and if it is limited, the commits that it may give. */
async function rangeOf(
  repo: Repository,
  revisions: Revision[],
): Promise<{ starts: string[]; within?: Set<string> }> {
  const [starts, ends]: [string[], string[]] = [[], []];
  for (const { oid, from, isExcluded, isSymmetric } of revisions) {
    if (from && isSymmetric) {
      starts.push(from);
      ends.push(...(await repo.history.compare([from], [oid])).bases);
    } else if (from) ends.push(from);
    const commit = await peel(repo, oid, "commit");
    if (commit) (isExcluded ? ends : starts).push(commit);
  }
  return {
    starts,
    within: ends.length > 0 ? (await repo.history.compare(starts, ends)).left : undefined,
  };
}

/** Git's patterns are POSIX's basic ones, in which these signs need a backslash to be special. */
const basicPattern = (text: string, flags: string): RegExp =>
  new RegExp(
    text.replace(/\\?[(){}|+?]/g, (sign) => sign[1] ?? `\\${sign}`),
    flags,
  );

function filterOf(options: Options): (commit: Commit) => boolean {
  const finds = (name: string, text: string): boolean =>
    !options.has(name) ||
    options.all(name).some((each) => basicPattern(each, options.has("i") ? "im" : "m").test(text));
  return ({ parents, author, message }) =>
    !options.has(parents.length > 1 ? "no-merges" : "merges") &&
    finds("author", identityOf(author)) &&
    finds("grep", message);
}

export async function log(repo: Repository, args: string[]): Promise<void> {
  const given = readLogArguments(args, `${STYLE_OPTIONS} ${WALK_OPTIONS}`);
  const { options } = given;
  let { revisions, paths } = await revisionsAndPaths(repo, given);
  if (options.has("follow") && paths.names.length !== 1)
    throw fatal("--follow requires exactly one pathspec");
  if (options.has("all")) revisions.push(...everyRef(repo));
  else if (revisions.length === 0) revisions = [headOf(repo)];
  const printer = await Printer.of(repo, options, []);
  const { starts, within } = await rangeOf(repo, revisions);
  const isInRange = (oid: string): boolean => within?.has(oid) ?? true;
  const passes = filterOf(options);
  let [skip, left] = [options.count("skip") ?? 0, options.count("n") ?? Infinity];
  const held: [Commit, Change[]][] = [];
  let parents: string[] = [];

  for await (const commit of repo.history.walk(starts.filter(isInRange), () =>
    parents.filter(isInRange),
  )) {
    if (left === 0) break;
    repo.call.process.check();
    parents = commit.parents.slice(0, options.has("first-parent") ? 1 : undefined);
    const isMerge = parents.length > 1;
    if (paths.names.length > 0) {
      const alike: (string | undefined)[] = [];
      for (const parent of parents.length > 0 ? parents : [undefined])
        if ((await changesIn(repo, commit, parent, paths)).length === 0) alike.push(parent);
      // Where a merge took the paths from one parent as they were, only that side has their history.
      const source = alike.find(
        (parent) => parent && (!isMerge || isInRange(parent) || !parents.some(isInRange)),
      );
      if (source && !options.has("follow")) parents = [source];
      if (source || (alike.length > 0 && !isMerge) || (isMerge && options.has("follow"))) continue;
    }
    const needsChanges = printer.differ.forms.size > 0 || options.has("follow", "diff-filter");
    let changes = needsChanges && !isMerge ? await changesIn(repo, commit, parents[0], paths) : [];
    if (options.has("follow") && changes.length === 1 && !changes[0]?.before) {
      const all = await changesIn(repo, commit, parents[0]);
      changes = (
        await withRenames(
          repo,
          all.filter(({ path, after }) => !after || paths.has(path)),
        )
      ).filter(({ after }) => after);
      if (changes[0]?.renamed) paths = new Pathspec(repo, [`:/${changes[0].renamed.from}`]);
    }
    changes = await printer.differ.select(changes);
    if (!passes(commit) || (options.has("diff-filter") && changes.length === 0) || skip-- > 0)
      continue;
    left--;
    if (options.has("reverse")) held.unshift([commit, changes]);
    else await printer.commit(commit, changes);
  }
  for (const [commit, changes] of held) await printer.commit(commit, changes);
}
