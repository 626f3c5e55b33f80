// `log` and `show`.
import { resolveRef } from "../../../../workspace/git/refs";
import { decode } from "../../shell/system/bytes";
import type { Options } from "../../shell/system/options";
import { type Arguments, choiceOf, readArguments } from "../arguments";
import { type Change, changesBetween, withRenames } from "../changes";
import { fatal, refused } from "../errors";
import { type Commit, fieldsOf, personOf } from "../history";
import { FOLDER } from "../objects";
import { DIFF_OPTIONS, Differ } from "../patch";
import { Pathspec } from "../pathspec";
import { dateOf, decorationsOf, filled, identityOf, NAMED, named, type Style } from "../pretty";
import type { Repository } from "../repository";
import { peel, type Revision, revisionsAndPaths } from "../revisions";

const STYLE_OPTIONS = `${DIFF_OPTIONS} oneline format|pretty= abbrev-commit date= decorate? no-decorate n|max-count=`;
const WALK_OPTIONS =
  "skip= all reverse merges no-merges first-parent follow author= grep= i|regexp-ignore-case";

const readLogArguments = (args: string[], grammar: string): Arguments =>
  readArguments(
    args.map((arg) => (arg === "--pretty" ? "--pretty=medium" : arg)),
    grammar,
    "n",
  );

/** Prints commits one after another. */
class Printer {
  #hasPrinted = false;

  private constructor(
    private readonly repo: Repository,
    readonly differ: Differ,
    readonly style: Style,
    /** Whether a newline comes between commits, and not after each. */
    private readonly separates: boolean,
  ) {}

  static async of(repo: Repository, options: Options, usualForms: string[]): Promise<Printer> {
    const given =
      options.last("oneline", "format") === "oneline"
        ? "oneline"
        : (options.get("format") ?? "medium");
    const [, kind, format = ""] = /^(t?format:)?(.*)/s.exec(given) ?? [];
    const isNamed = !kind && NAMED.includes(format);
    if (!kind && !isNamed && format && !format.includes("%"))
      throw refused(`the format ${format}`, `Use ${NAMED.join(", ")} or placeholders.`);
    const isDecorated =
      options.last("decorate", "no-decorate") === "decorate" &&
      /^(short)?$/.test(choiceOf(options, "decorate", ["", "short", "no", "auto"]) ?? "");
    const style = {
      format,
      date: options.get("date"),
      isShort: options.has("oneline", "abbrev-commit"),
      decorations: isDecorated || /%[dD]/.test(format) ? await decorationsOf(repo) : undefined,
    };
    return new Printer(
      repo,
      new Differ(repo, options, usualForms),
      style,
      kind === "format:" || (isNamed && format !== "oneline"),
    );
  }

  async print(text: string): Promise<void> {
    await this.repo.call.print((this.#hasPrinted && this.separates ? "\n" : "") + text);
    this.#hasPrinted = true;
  }

  async commit(commit: Commit, changes: Change[], isCombined = false): Promise<void> {
    const { repo, style, differ } = this;
    const head = NAMED.includes(style.format)
      ? named(repo, commit, style)
      : filled(repo, commit, style) + (this.separates || !style.format ? "" : "\n");
    const body = await differ.format(changes);
    const hasGap = style.format && (isCombined || (body && style.format !== "oneline"));
    const rule = differ.forms.has("p") && differ.forms.has("stat") && !isCombined ? "---" : "";
    await this.print(head + (hasGap ? `${rule}\n` : "") + body);
  }
}

async function changesIn(
  repo: Repository,
  commit: Commit,
  parent: string | undefined,
  paths?: Pathspec,
): Promise<Change[]> {
  const before = parent && (await repo.history.commit(parent)).tree;
  return changesBetween(...(await repo.objects.unshared(before, commit.tree)), paths?.has);
}

function headOf(repo: Repository): Revision {
  if (!repo.head) throw fatal(`your current branch '${repo.branch}' does not have any commits yet`);
  return { name: "HEAD", oid: repo.head };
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
  for (const name of options.has("all")
    ? [...repo.refs.keys()]
        .filter((ref) => ref.startsWith("refs/"))
        .sort()
        .concat("HEAD")
    : []) {
    const oid = resolveRef(repo.refs, name);
    if (oid) revisions.push({ name, oid });
  }
  if (revisions.length === 0 && !options.has("all")) revisions = [headOf(repo)];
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

export async function show(repo: Repository, args: string[]): Promise<void> {
  const given = readLogArguments(args, STYLE_OPTIONS);
  const { revisions, paths } = await revisionsAndPaths(repo, given);
  if (given.options.has("n") || revisions.some(({ from, isExcluded }) => from || isExcluded))
    return log(repo, new Differ(repo, given.options, []).forms.size > 0 ? args : ["-p", ...args]);
  const printer = await Printer.of(repo, given.options, ["p"]);
  for (const { name, oid } of revisions.length > 0 ? revisions : [headOf(repo)])
    await showObject(name, oid);

  async function showObject(name: string, oid: string): Promise<void> {
    const { kind, bytes } = await repo.objects.read(oid);
    if (kind === "blob") return repo.call.print(new Uint8Array(bytes));
    if (kind === "commit") return showCommit(await repo.history.commit(oid));
    if (kind === "tree") {
      const names = [...(await repo.objects.tree(oid))].map(
        ([each, { mode }]) => `${each}${mode === FOLDER ? "/" : ""}\n`,
      );
      return printer.print(`tree ${name}\n\n${names.join("")}`);
    }
    const { all, message } = fieldsOf(decode(bytes));
    const { format, date } = printer.style;
    const tagger = personOf(all("tagger")[0]);
    const by = format === "oneline" ? "" : `Tagger: ${identityOf(tagger)}\n`;
    await printer.print(
      `tag ${all("tag")}\n${by}${format === "medium" ? `Date:   ${dateOf(tagger, date)}\n` : ""}\n${message}`,
    );
    await showObject(name, all("object").join());
  }

  async function showCommit(commit: Commit): Promise<void> {
    const { differ } = printer;
    const changes = await changesIn(repo, commit, commit.parents[0], paths);
    if (paths.names.length > 0 && changes.length === 0) return;
    if (commit.parents.length < 2 || differ.forms.size === 0)
      return printer.commit(commit, await differ.select(changes));
    // A merge is counted against its first parent, but shows only the files that are unlike every parent's.
    const isCounted = [...differ.forms].every((form) => /stat$|summary/.test(form));
    let own = changes.map(({ path }) => path);
    for (const parent of commit.parents.slice(1))
      own = (await changesIn(repo, commit, parent, paths))
        .map(({ path }) => path)
        .filter((path) => own.includes(path));
    await printer.commit(commit, isCounted ? await differ.select(changes) : [], true);
    if (differ.forms.has("name-only"))
      return repo.call.printLines(own.map((path) => repo.quote(path)));
    const id = repo.objects.short(commit.oid);
    if (!isCounted && (own.length > 0 || differ.forms.size > 1))
      throw refused(
        "the combined diff of a merge",
        `Use git diff ${id}^ ${id}, or git show --stat.`,
      );
  }
}
