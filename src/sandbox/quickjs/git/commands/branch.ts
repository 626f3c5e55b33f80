import { comparePaths } from "../../../../workspace/git/index-file";
import { BRANCHES, inTheWayOf, resolveRef, targetOf } from "../../../../workspace/git/refs";
import type { Options } from "../../shell/system/options";
import { globTest } from "../../shell/text/glob";
import { allOperands, readArguments } from "../arguments";
import { failed, fatal, refused } from "../errors";
import { subjectOf } from "../pretty";
import type { Repository } from "../repository";
import { fullNameOf, resolve } from "../revisions";
import { shortName, trackingOf, upstreamOf } from "../tracking";
import { detachment } from "./status";

const OPTIONS =
  "a|all r|remotes v|verbose l|list show-current d|delete D m|move M f|force q|quiet no-color";
const REMOTES = "refs/remotes/";

export const isBranchName = (name: string): boolean =>
  !/^(HEAD|@|)$|^[-/]|[\s~^:?*[\\\p{Cc}]|\.\.|@\{|\/\/|(^|\/)\.|\.lock(\/|$)|[/.]$/u.test(name);

export async function branch(repo: Repository, args: string[]): Promise<void> {
  const given = readArguments(args, OPTIONS);
  const { options } = given;
  const names = allOperands(given);
  if (options.has("show-current")) return repo.call.printLines(repo.branch ? [repo.branch] : []);
  if (options.has("d", "D", "m", "M")) {
    if (names.length === 0) throw fatal("branch name required");
    if (options.has("a", "r")) throw refused("changing a branch with -a or -r");
    if (options.has("m", "M")) return rename(repo, names, options.has("M", "f"));
    for (const name of names) await remove(repo, name, options);
    return;
  }
  const [name, start = "HEAD", extra] = names;
  if (name === undefined || options.has("l", "a", "r")) return list(repo, options, names);
  if (extra !== undefined) throw refused(`the third name ${extra}`);
  checkFree(repo, name, options.has("f"));
  if (name === repo.branch && repo.head)
    throw fatal(`cannot force update the branch '${name}' checked out at '${repo.root.cwd}'`);
  const oid = await resolve(repo, start, "commit");
  if (!oid) throw fatal(`not a valid object name: '${start === "HEAD" ? repo.branch : start}'`);
  await createBranch(repo, name, oid, start, options.has("q"));
}

export function checkFree({ refs }: Repository, name: string, mayExist: boolean): void {
  if (!isBranchName(name)) throw fatal(`'${name}' is not a valid branch name`);
  if (refs.has(BRANCHES + name) && !mayExist)
    throw fatal(`a branch named '${name}' already exists`);
  const other = inTheWayOf(refs, BRANCHES + name);
  if (other)
    throw fatal(
      `cannot lock ref '${BRANCHES}${name}': '${other}' exists; cannot create '${BRANCHES}${name}'`,
    );
}

/** One that starts from a remote's branch follows that. */
export async function createBranch(
  repo: Repository,
  name: string,
  oid: string,
  start: string,
  isQuiet: boolean,
): Promise<void> {
  const ref = fullNameOf(repo, start) ?? "";
  const [, remote, theirs] =
    /^refs\/remotes\/([^/]+)\/(.+)/.exec(targetOf(repo.refs, ref) ?? ref) ?? [];
  repo.setRef(BRANCHES + name, oid);
  if (!remote || !repo.config.has(`remote.${remote}.fetch`)) return;
  repo.editConfig((config) => [
    ...config.filter(([key]) => !isOf(name, key)),
    [`branch.${name}.remote`, remote],
    [`branch.${name}.merge`, BRANCHES + theirs],
  ]);
  if (!isQuiet) await repo.call.print(`branch '${name}' set up to track '${remote}/${theirs}'.\n`);
}

const isOf = (name: string, key: string): boolean =>
  key.slice(0, key.lastIndexOf(".")) === `branch.${name}`;

async function remove(repo: Repository, name: string, options: Options): Promise<void> {
  const oid = resolveRef(repo.refs, BRANCHES + name);
  if (name === repo.branch)
    throw failed(`Cannot delete branch '${name}' checked out at '${repo.root.cwd}'`);
  if (!oid) throw failed(`branch '${name}' not found.`);
  const into = resolveRef(repo.refs, upstreamOf(repo, name) ?? "") ?? repo.head;
  if (
    !options.has("D", "f") &&
    (!into || (await repo.history.compare([oid], [into])).left.size > 0)
  )
    throw failed(
      `The branch '${name}' is not fully merged.\nIf you are sure you want to delete it, run 'git branch -D ${name}'.`,
    );
  repo.removeRef(BRANCHES + name);
  repo.editConfig((config) => config.filter(([key]) => !isOf(name, key)));
  if (!options.has("q"))
    await repo.call.print(`Deleted branch ${name} (was ${repo.objects.short(oid)}).\n`);
}

function rename(repo: Repository, names: string[], isForced: boolean): void {
  if (names.length > 2) throw fatal("too many arguments for a rename operation");
  const [from, to = ""] = names.length === 1 ? [repo.branch, ...names] : names;
  if (from === undefined) throw fatal("cannot rename the current branch while not on any.");
  const [oid, isCurrent] = [resolveRef(repo.refs, BRANCHES + from), from === repo.branch];
  if (!oid && !isCurrent) throw fatal(`No branch named '${from}'.`);
  if (from === to) return;
  checkFree(repo, to, isForced && to !== repo.branch);
  repo.removeRef(BRANCHES + from);
  if (oid) repo.setRef(BRANCHES + to, oid);
  if (isCurrent) repo.setRef("HEAD", `ref: ${BRANCHES}${to}`);
  repo.editConfig((config) =>
    config.map(([key, value]) => [
      isOf(from, key) ? `branch.${to}${key.slice(key.lastIndexOf("."))}` : key,
      value,
    ]),
  );
}

async function list(repo: Repository, options: Options, patterns: string[]): Promise<void> {
  const prefixes = options.has("a") ? [BRANCHES, REMOTES] : [options.has("r") ? REMOTES : BRANCHES];
  const globs = patterns.map((glob) => globTest(glob));
  const rows = [...repo.refs.keys()]
    .filter(
      (ref) => prefixes.some((prefix) => ref.startsWith(prefix)) && resolveRef(repo.refs, ref),
    )
    .filter((ref) => globs.length === 0 || globs.some((matches) => matches(shortName(ref))))
    .sort(comparePaths)
    .map((ref) => ({
      ref,
      name: `${options.has("a") && ref.startsWith(REMOTES) ? "remotes/" : ""}${shortName(ref)}`,
    }));
  if (!repo.branch && prefixes.includes(BRANCHES) && globs.length === 0)
    rows.unshift({ ref: "HEAD", name: `(${(await detachment(repo)) ?? "no branch"})` });

  const width = Math.max(...rows.map(({ name }) => name.length));
  for (const { ref, name } of rows) {
    const [mark, target] = [
      ref === (targetOf(repo.refs, "HEAD") ?? "HEAD") ? "*" : " ",
      targetOf(repo.refs, ref),
    ];
    let rest = target ? ` -> ${shortName(target)}` : "";
    if (options.has("v") && !target) {
      const commit = await repo.history.commit(resolveRef(repo.refs, ref) ?? "");
      const tracking = await trackingOf(repo, name);
      const note = [options.all("v").length > 1 && tracking?.name, tracking?.brief]
        .filter(Boolean)
        .join(": ");
      rest = ` ${repo.objects.short(commit.oid)} ${note && `[${note}] `}${subjectOf(commit)}`;
    }
    await repo.call.print(`${mark} ${name.padEnd(options.has("v") ? width : 0)}${rest}\n`);
  }
}
