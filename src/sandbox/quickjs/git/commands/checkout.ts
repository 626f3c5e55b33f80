import { BRANCHES, resolveRef } from "../../../../workspace/git/refs";
import { foldersAbove } from "../../../../workspace/paths";
import type { Options } from "../../shell/system/options";
import { readArguments } from "../arguments";
import { changesBetween, letterOf } from "../changes";
import { failed, fatal, refused } from "../errors";
import { isSame, type Version } from "../objects";
import { Pathspec } from "../pathspec";
import { subjectOf } from "../pretty";
import type { Repository } from "../repository";
import { resolve } from "../revisions";
import { counted, describeTracking, shortName } from "../tracking";
import { Worktree } from "../worktree";
import { checkFree, createBranch } from "./branch";
import { restorePaths } from "./restore";

export async function checkout(repo: Repository, args: string[]): Promise<void> {
  const { options, paths: afterDashes } = readArguments(
    args,
    "b= B= f|force q|quiet detach ours theirs",
  );
  const [first, ...rest] = options.operands;
  let name = first === "-" ? (repo.lastCheckout?.from ?? first) : first;
  let created = options.get("b") ?? options.get("B");
  let oid =
    name && (await resolve(repo, resolveRef(repo.refs, BRANCHES + name) ? BRANCHES + name : name));
  // A branch that only one remote has is made here.
  const remotes = [...repo.refs.keys()].filter(
    (ref) => ref.replace(/^refs\/remotes\/[^/]+\//, "") === name,
  );
  if (!oid && !created && remotes.length === 1 && rest.length === 0 && !afterDashes?.length) {
    [created, name] = [name, shortName(remotes.join())];
    oid = await resolve(repo, name);
  }
  if (name && !oid && created)
    throw fatal(`'${name}' is not a commit and a branch '${created}' cannot be created from it`);
  if (name && !oid && afterDashes) throw fatal(`invalid reference: ${name}`);

  const names = [...(oid ? rest : options.operands), ...(afterDashes ?? [])];
  if (names.length > 0) {
    if (created)
      throw fatal(`Cannot update paths and switch to branch '${created}' at the same time.`);
    const tree = oid && (await resolve(repo, oid, "tree"));
    if (oid && !tree) throw fatal(`reference is not a tree: ${name}`);
    const manner = {
      tree,
      side: options.last("ours", "theirs"),
      toIndex: Boolean(tree),
      toFiles: true,
      removes: false,
    };
    const count = await restorePaths(repo, new Pathspec(repo, names), manner);
    if (!afterDashes && !options.has("q"))
      await repo.tell(
        `Updated ${counted(count, "path")} from ${tree ? repo.objects.short(tree) : "the index"}\n`,
      );
    return;
  }
  const target = oid ? await resolve(repo, oid, "commit") : repo.head;
  if (oid && !target) throw fatal(`Cannot switch branch to a non-commit '${name}'`);
  if (created !== undefined) checkFree(repo, created, options.has("B"));
  repo.refuseUnfinished();
  if (repo.refs.has("MERGE_HEAD"))
    throw refused("a checkout during a merge", "Commit the merge first.");

  // Git too does not look at the files for a plain `checkout -b NAME`.
  if (target && !(options.has("b") && args.length === 2)) {
    const work = await Worktree.of(repo);
    await switchFiles(work, target, options.has("f"));
    const kept = changesBetween(await repo.filesAt(target), await work.versions());
    if (!options.has("q", "f"))
      await repo.call.printLines(
        kept.map((change) => `${letterOf(change)}\t${repo.quote(change.path)}`),
      );
  }
  await moveHead(repo, { name: name ?? "HEAD", target, created }, options);
}

async function moveHead(
  repo: Repository,
  { name, target, created }: { name: string; target?: string; created?: string },
  options: Options,
): Promise<void> {
  const [from, fromBranch, isQuiet] = [repo.head, repo.branch, options.has("q")];
  const isBranch = repo.refs.has(BRANCHES + name) && !options.has("detach");
  const branch = created ?? (isBranch ? name : undefined);
  const existed = repo.refs.has(BRANCHES + branch);
  if (!branch && name === "HEAD" && !options.has("detach"))
    return isQuiet ? undefined : repo.call.print(await describeTracking(repo));
  if (!branch && !target) throw fatal("You are on a branch yet to be born");
  if (created && target) await createBranch(repo, created, target, name, isQuiet);
  repo.setRef("HEAD", branch ? `ref: ${BRANCHES}${branch}` : `${target}`);
  repo.logMove(from, `checkout: moving from ${fromBranch ?? from} to ${branch ?? name}`);
  if (isQuiet) return;

  const describe = async (oid = ""): Promise<string> =>
    `${repo.objects.short(oid)} ${subjectOf(await repo.history.commit(oid))}`;
  if (!fromBranch && from !== target)
    await repo.tell(`Previous HEAD position was ${await describe(from)}\n`);
  if (!branch) return repo.tell(`HEAD is now at ${await describe(target)}\n`);
  const [stays, moves] = created
    ? ["Reset branch", existed ? "Switched to and reset branch" : "Switched to a new branch"]
    : ["Already on", "Switched to branch"];
  await repo.tell(`${branch === fromBranch ? stays : moves} '${branch}'\n`);
  if (existed) await repo.call.print(await describeTracking(repo));
}

/** Changes what differs between HEAD and `target`, and nothing at all if that would lose an edit. */
async function switchFiles(work: Worktree, target: string, isForced: boolean): Promise<void> {
  const { repo } = work;
  if (work.conflicts.size > 0 && !isForced)
    throw failed("you need to resolve your current index first");
  const wanted = await repo.filesAt(target);
  const changes = changesBetween(await repo.filesAt(repo.head), wanted);
  const paths = isForced ? [...work.tracked, ...wanted.keys()] : changes.map(({ path }) => path);
  const moves = new Map<string, Version | undefined>(paths.map((path) => [path, wanted.get(path)]));

  const [edited, untracked]: [string[], string[]] = [[], []];
  for (const { path, before, after } of isForced ? [] : changes) {
    const [entry, version] = [work.entries.get(path), await work.version(path)];
    if (isSame(entry, after) && (entry || !version)) moves.delete(path);
    else if (!isSame(entry, before) || (entry && version && !isSame(entry, version)))
      edited.push(path);
    else if (after)
      for (const other of [...foldersAbove(path), ...repo.root.walk(path)].filter(repo.root.isFile))
        if (!work.entries.has(other) || !moves.has(other)) untracked.push(other);
  }
  const list = (names: string[]): string =>
    [...new Set(names)].map((path) => `\t${path}\n`).join("");
  if (edited.length > 0)
    throw failed(
      `Your local changes to the following files would be overwritten by checkout:\n${list(edited)}Please commit your changes or stash them before you switch branches.\nAborting`,
    );
  if (untracked.length > 0)
    throw failed(
      `The following untracked working tree files would be overwritten by checkout:\n${list(untracked)}Please move or remove them before you switch branches.\nAborting`,
    );

  await work.write(new Map([...moves].filter(([path]) => !work.isLeftOut(path))));
  for (const [path, version] of moves) work.stage(path, version);
  await work.save();
}
