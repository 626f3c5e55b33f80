import { decode } from "../../shell/system/bytes";
import { refused } from "../errors";
import { type Commit, fieldsOf, personOf } from "../history";
import { FOLDER } from "../objects";
import { Differ } from "../patch";
import { dateOf, identityOf } from "../pretty";
import { changesIn, headOf, Printer, readLogArguments, STYLE_OPTIONS } from "../printer";
import type { Repository } from "../repository";
import { revisionsAndPaths } from "../revisions";
import { log } from "./log";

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
