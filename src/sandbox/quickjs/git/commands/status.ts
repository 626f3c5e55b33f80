import { comparePaths } from "../../../../workspace/git/index-file";
import { BRANCHES, resolveRef } from "../../../../workspace/git/refs";
import { foldersAbove } from "../../../../workspace/paths";
import { allOperands, choiceOf, readArguments } from "../arguments";
import { type Change, changesBetween, letterOf, withRenames } from "../changes";
import { Pathspec } from "../pathspec";
import type { Repository } from "../repository";
import { fullNameOf, peel } from "../revisions";
import { describeTracking, shortName, trackingOf } from "../tracking";
import { Worktree } from "../worktree";

interface Status {
  staged: Change[];
  unstaged: Change[];
  /** With the stages that the index has of each, such as "123". */
  conflicts: [path: string, stages: string][];
  /** Missing if they were not asked for. */
  untracked?: string[];
}

const CONFLICTS: Record<string, [letters: string, label: string]> = {
  1: ["DD", "both deleted:"],
  2: ["AU", "added by us:"],
  3: ["UA", "added by them:"],
  12: ["UD", "deleted by them:"],
  13: ["DU", "deleted by us:"],
  23: ["AA", "both added:"],
  123: ["UU", "both modified:"],
};
const LABELS = { A: "new file:", D: "deleted:", M: "modified:", R: "renamed:", T: "typechange:" };

export async function status(repo: Repository, args: string[]): Promise<void> {
  const given = readArguments(args, "s|short b|branch porcelain? long z u|untracked-files?");
  const { options } = given;
  choiceOf(options, "porcelain", ["", "1", "v1"]);
  const mode =
    choiceOf(options, "u", ["", "all", "normal", "no"]) ??
    repo.config.get("status.showuntrackedfiles");
  const form = options.last("s", "porcelain", "long") ?? (options.has("z") ? "porcelain" : "long");
  const found = await statusOf(
    await Worktree.of(repo),
    new Pathspec(repo, allOperands(given)),
    mode === "" ? "all" : mode,
  );
  if (form === "long") return repo.call.print(await longStatus(repo, found));

  const isRaw = options.has("z");
  const name = (path: string): string =>
    isRaw ? path : repo.quote(form === "s" ? repo.relative(path) : path, true);
  const rows = new Map(
    found.conflicts.map(([path, stages]) => [path, `${CONFLICTS[stages]?.[0]} ${name(path)}`]),
  );
  const sides = [found.staged, found.unstaged].map(
    (changes) => new Map(changes.map((each) => [each.path, each])),
  );
  for (const { path } of [...found.staged, ...found.unstaged]) {
    const pair = sides.map((side) => side.get(path));
    const from = pair.find((change) => change?.renamed)?.renamed?.from;
    let names = name(path);
    if (from !== undefined) names = isRaw ? `${path}\0${from}` : `${name(from)} -> ${names}`;
    rows.set(path, `${pair.map((change) => (change ? letterOf(change) : " ")).join("")} ${names}`);
  }
  repo.call.delimiter = isRaw ? "\0" : "\n";
  await repo.call.printLines([
    ...(options.has("b") ? [`## ${await branchLine(repo)}`] : []),
    ...[...rows].sort(([a], [b]) => comparePaths(a, b)).map(([, row]) => row),
    ...(found.untracked ?? []).map((path) => `?? ${name(path)}`),
  ]);
}

export async function statusOf(
  work: Worktree,
  paths: Pathspec,
  untrackedMode?: string,
): Promise<Status> {
  const { repo, staged } = work;
  const wanted = (path: string): boolean => paths.has(path) && !work.conflicts.has(path);
  const folders = new Set(work.tracked.flatMap((path) => foldersAbove(path.normalize())));
  // A folder with nothing tracked in it is named in place of its files.
  const outermost = (path: string): string | [] => {
    const folder = foldersAbove(path).find((each) => !folders.has(each) && paths.has(each));
    if (!folder || untrackedMode === "all") return path;
    return work.entries.has(folder) ? [] : `${folder}/`;
  };
  return {
    staged: await withRenames(repo, changesBetween(await repo.filesAt(repo.head), staged, wanted)),
    unstaged: await withRenames(repo, changesBetween(staged, await work.versions(wanted), wanted)),
    conflicts: [...work.conflicts]
      .filter(([path]) => paths.has(path))
      .map(([path, entries]) => [path, entries.map(({ stage }) => stage).join("")]),
    untracked:
      untrackedMode === "no"
        ? undefined
        : [...new Set(work.others().untracked.filter(paths.has).flatMap(outermost))],
  };
}

async function branchLine(repo: Repository): Promise<string> {
  if (repo.branch === undefined) return "HEAD (no branch)";
  const tracking = await trackingOf(repo);
  const upstream = tracking ? `...${tracking.name}${tracking.brief && ` [${tracking.brief}]`}` : "";
  return `${repo.head ? "" : "No commits yet on "}${repo.branch}${upstream}`;
}

/** Such as "HEAD detached at v1". */
export async function detachment(repo: Repository): Promise<string | undefined> {
  const move = repo.lastCheckout;
  if (!move) return undefined;
  const ref = move.to === "HEAD" ? undefined : fullNameOf(repo, move.to);
  const isStill = ref && (await peel(repo, resolveRef(repo.refs, ref) ?? "")) === move.oid;
  let name = repo.objects.short(move.oid);
  if (isStill) name = ref.startsWith(BRANCHES) ? ref : shortName(ref);
  return `HEAD detached ${move.oid === repo.head ? "at" : "from"} ${name}`;
}

export async function longStatus(
  repo: Repository,
  status: Status,
  unborn = "No commits yet",
): Promise<string> {
  repo.refuseUnfinished();
  const { staged, unstaged, conflicts, untracked } = status;
  const name = (path: string): string => repo.quote(repo.relative(path));
  const row = (change: Change): string =>
    `${LABELS[letterOf(change)].padEnd(12)}${change.renamed ? `${name(change.renamed.from)} -> ` : ""}${name(change.path)}`;
  const section = (title: string, hints: (string | false)[], rows: string[]): string =>
    rows.length === 0
      ? ""
      : `${title}:\n${hints.map((hint) => (hint ? `  (use ${hint})\n` : "")).join("")}${rows.map((each) => `\t${each}\n`).join("")}\n`;
  const isMerging = repo.refs.has("MERGE_HEAD");
  const unstage =
    !isMerging && `"git ${repo.head ? "restore --staged" : "rm --cached"} <file>..." to unstage`;
  const tracking = repo.head ? await describeTracking(repo) : "";
  const resolution = conflicts.every(([, stages]) => !/^1.?$/.test(stages))
    ? '"git add <file>..." to mark resolution'
    : conflicts.every(([, stages]) => stages === "1")
      ? '"git rm <file>..." to mark resolution'
      : '"git add/rm <file>..." as appropriate to mark resolution';

  const endings: [unknown, string][] = [
    [
      staged.length > 0,
      untracked ? "" : "Untracked files not listed (use -u option to show untracked files)\n",
    ],
    [isMerging && conflicts.length === 0, ""],
    [
      unstaged.length + conflicts.length,
      'no changes added to commit (use "git add" and/or "git commit -a")\n',
    ],
    [
      untracked?.length,
      'nothing added to commit but untracked files present (use "git add" to track)\n',
    ],
    [!repo.head, 'nothing to commit (create/copy files and use "git add" to track)\n'],
    [!untracked, "nothing to commit (use -u to show untracked files)\n"],
    [true, "nothing to commit, working tree clean\n"],
  ];
  return [
    `${repo.branch ? `On branch ${repo.branch}` : ((await detachment(repo)) ?? "Not currently on any branch.")}\n`,
    tracking && `${tracking}\n`,
    isMerging &&
      (conflicts.length > 0
        ? 'You have unmerged paths.\n  (fix conflicts and run "git commit")\n  (use "git merge --abort" to abort the merge)\n\n'
        : 'All conflicts fixed but you are still merging.\n  (use "git commit" to conclude merge)\n\n'),
    !repo.head && `\n${unborn}\n\n`,
    section("Changes to be committed", [unstage], staged.map(row)),
    section(
      "Unmerged paths",
      [unstage, resolution],
      conflicts.map(([path, stages]) => `${CONFLICTS[stages]?.[1].padEnd(17)}${name(path)}`),
    ),
    section(
      "Changes not staged for commit",
      [
        `"git add${unstaged.some(({ after }) => !after) ? "/rm" : ""} <file>..." to update what will be committed`,
        '"git restore <file>..." to discard changes in working directory',
      ],
      unstaged.map(row),
    ),
    section(
      "Untracked files",
      ['"git add <file>..." to include in what will be committed'],
      (untracked ?? []).map(name),
    ),
    endings.find(([applies]) => applies)?.[1],
  ]
    .filter(Boolean)
    .join("");
}
