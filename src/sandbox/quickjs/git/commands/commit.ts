import { targetOf } from "../../../../workspace/git/refs";
import { decode, encode } from "../../shell/system/bytes";
import { type Options, readOptions } from "../../shell/system/options";
import { allOperands, readArguments } from "../arguments";
import { changesBetween } from "../changes";
import { failed, fatal, GitError, refused } from "../errors";
import { type Commit, type Person, personOf, signatureOf } from "../history";
import { Differ } from "../patch";
import { Pathspec } from "../pathspec";
import { dateOf, identityOf, subjectOf } from "../pretty";
import type { Repository } from "../repository";
import { Worktree } from "../worktree";
import { longStatus, statusOf } from "./status";

const OPTIONS = `m|message= F|file= a|all q|quiet amend no-edit allow-empty author= date= reset-author
  n|no-verify no-gpg-sign`;

export async function commit(repo: Repository, args: string[]): Promise<void> {
  const given = readArguments(args, OPTIONS);
  const { options } = given;
  const paths = new Pathspec(repo, allOperands(given));
  repo.refuseUnfinished();
  const [work, head] = [await Worktree.of(repo), await repo.headCommit()];
  const merged = repo.text("MERGE_HEAD").match(/\w+/g) ?? [];
  const amended = options.has("amend") ? head : undefined;
  const isPartial = paths.names.length > 0;
  if (options.has("amend") && !head) throw fatal("You have nothing to amend.");
  if (amended && merged.length > 0)
    throw fatal("You are in the middle of a merge -- cannot amend.");
  if (amended && repo.text("shallow").includes(amended.oid))
    throw refused("amending the first commit of a shallow clone", "Make a new commit.");
  if (isPartial && options.has("a"))
    throw fatal(`paths '${paths.names[0]} ...' with -a does not make sense`);
  if (isPartial && merged.length > 0) throw fatal("cannot do a partial commit during a merge.");

  const committed = await repo.filesAt(repo.head);
  const known = [...new Set([...work.tracked, ...committed.keys()])];
  paths.checkKnown(known);
  for (const path of isPartial ? known.filter(paths.has) : options.has("a") ? work.tracked : [])
    await work.add(path);
  if (work.conflicts.size > 0) {
    await repo.call.printLines([...work.conflicts.keys()].map((path) => `U\t${path}`));
    throw new GitError(
      "error: Committing is not possible because you have unmerged files.\nfatal: Exiting because of an unresolved conflict.",
      128,
    );
  }
  const files = isPartial
    ? [
        ...[...committed].filter(([path]) => !paths.has(path)),
        ...[...work.staged].filter(([path]) => paths.has(path)),
      ]
    : work.staged;
  const parents = amended?.parents ?? (head ? [head.oid, ...merged] : []);
  const changes = changesBetween(await repo.filesAt(parents[0]), new Map(files));
  if (changes.length === 0 && parents.length < 2 && !options.has("allow-empty")) {
    if (amended)
      throw failed(
        "You asked to amend the most recent commit, but doing so would make it empty. You can repeat your command with --allow-empty.",
      );
    repo.call.status = 1;
    return repo.call.print(
      await longStatus(repo, await statusOf(work, new Pathspec(repo)), "Initial commit"),
    );
  }

  const message = await messageOf(repo, options, amended);
  const [author, committer] = [authorOf(repo, options, amended), repo.person("COMMITTER")];
  const fields = [
    `tree ${await repo.objects.writeTree(files)}`,
    ...parents.map((parent) => `parent ${parent}`),
    `author ${signatureOf(author)}`,
    `committer ${signatureOf(committer)}`,
  ];
  const oid = await repo.objects.write("commit", encode(`${fields.join("\n")}\n\n${message}`));
  await work.save();
  repo.setRef(targetOf(repo.refs, "HEAD") ?? "HEAD", oid);
  repo.logMove(head?.oid, `commit${amended ? " (amend)" : ""}: ${subjectOf({ message })}`);
  for (const name of ["MERGE_HEAD", "MERGE_MSG", "MERGE_MODE"].filter(repo.git.isFile))
    repo.git.remove(name);
  if (options.has("q")) return;

  const differ = new Differ(repo, readOptions([], ""), ["shortstat", "summary"]);
  const lines = [
    `[${repo.branch ?? "detached HEAD"}${head ? "" : " (root-commit)"} ${repo.objects.short(oid)}] ${subjectOf({ message })}\n`,
    identityOf(author) !== identityOf(committer) && ` Author: ${identityOf(author)}\n`,
    ((amended && !options.has("reset-author")) || options.has("date")) &&
      ` Date: ${dateOf(author)}\n`,
    parents.length < 2 && (await differ.format(await differ.select(changes))),
  ];
  await repo.call.print(lines.filter(Boolean).join(""));
}

async function messageOf(repo: Repository, options: Options, amended?: Commit): Promise<string> {
  const file = options.get("F");
  const prepared = options.has("no-edit")
    ? (amended?.message ?? repo.text("MERGE_MSG"))
    : undefined;
  const text = options.has("m")
    ? options.all("m").join("\n\n")
    : file
      ? decode(file === "-" ? await repo.call.open().all() : repo.here.read(file))
      : prepared;
  if (text === undefined) throw refused("an editor for the message", "Use -m, -F or --no-edit.");
  const tidy = text
    .replace(/[ \t\r]+$/gm, "")
    .replace(/\n{3,}/g, "\n\n")
    .replace(/^\n+|\n+$/g, "");
  if (tidy === "") throw new GitError("Aborting commit due to empty commit message.", 1);
  if (tidy.includes("\0")) throw fatal("a NUL byte in commit log message not allowed.");
  return `${tidy}\n`;
}

function authorOf(repo: Repository, options: Options, amended?: Commit): Person {
  const fresh = repo.person("AUTHOR", options.get("date"));
  const kept = amended && !options.has("reset-author") ? amended.author : fresh;
  const named = options.get("author");
  if (named !== undefined && !/^[^<>\n]+<[^<>\n]*>$/.test(named))
    throw fatal(`--author '${named}' is not 'Name <email>'`);
  const { name, email } = named ? personOf(named) : kept;
  return { ...(options.has("date") ? fresh : kept), name, email };
}
