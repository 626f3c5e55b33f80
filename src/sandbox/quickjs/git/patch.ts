// The ways to print changes: as a patch, as counts, or as names.
import { type Bytes, decode, encode } from "../shell/system/bytes";
import type { Options } from "../shell/system/options";
import { changesOf, unifiedFormat } from "../shell/tools/diff-format";
import { Attributes, looksBinary } from "./attributes";
import { type Change, contentOf, letterOf, withRenames } from "./changes";
import { refused } from "./errors";
import { AS_GIT } from "./line-choices";
import type { Version } from "./objects";
import { type Repository, WITHHELD } from "./repository";
import { type Counts, graph, nameOf, totals } from "./stat";

/** The options that `diff`, `log` and `show` share. */
export const DIFF_OPTIONS = `p|u|patch s|no-patch U|unified= stat? numstat shortstat summary name-only
  name-status diff-filter= M|find-renames? no-renames no-color color? no-ext-diff`;

const FORMS = ["p", "stat", "numstat", "shortstat", "summary", "name-only", "name-status"];

const modeOf = (version?: Version): string => version?.mode.toString(8) ?? "";

/** As git finds it with no driver: the nearest line above that begins with a letter. */
function headingAbove(lines: string[], start: number): string {
  const line = lines.slice(0, start).findLast((each) => /^[a-z_$]/i.test(each));
  return line
    ? ` ${decode(encode(line).subarray(0, 80))
        .replace(/\p{Cs}+$/u, "")
        .trimEnd()}`
    : "";
}

/** A change of type, as from a file to a link, is a removal and an addition. */
function asPatched(change: Change): Change[] {
  if (letterOf(change) !== "T") return [change];
  const { path, before, after } = change;
  return [
    { path, before },
    { path, after },
  ];
}

export class Differ {
  readonly forms: Set<string>;
  readonly #attributes: Attributes;

  /** `usual` are the forms to use where the options name none. */
  constructor(
    private readonly repo: Repository,
    private readonly options: Options,
    usual: string[],
  ) {
    const named = FORMS.filter((form) => options.has(form) || (form === "p" && options.has("U")));
    const names = named.filter((form) => form.startsWith("name"));
    this.forms = new Set(
      options.has("s") ? [] : [names, named, usual].find(({ length }) => length),
    );
    this.#attributes = new Attributes(repo);
    if (options.get("M")) throw refused("a threshold for -M");
    if (!/^(never|auto)$/.test(options.get("color") ?? "never")) throw refused("--color");
    if (!/^\d*$/.test(options.get("stat") ?? ""))
      throw refused(`--stat=${options.get("stat")}`, "Give one width.");
  }

  /** Finds the renames, and applies --diff-filter. */
  async select(changes: Change[]): Promise<Change[]> {
    const all = this.options.has("no-renames") ? changes : await withRenames(this.repo, changes);
    return all.filter((change) => this.shows(letterOf(change)));
  }

  shows(letter: string): boolean {
    const filter = this.options.get("diff-filter") ?? "";
    return /[A-Z]/.test(filter) ? filter.includes(letter) : !filter.includes(letter.toLowerCase());
  }

  async format(changes: Change[]): Promise<string> {
    const { repo, forms } = this;
    if (changes.length === 0) return "";
    const each = (line: (change: Change) => string): string => changes.map(line).join("");
    if (forms.has("name-only")) return each(({ path }) => `${repo.quote(path)}\n`);
    if (forms.has("name-status"))
      return each((change) => {
        const { renamed, path } = change;
        const source = renamed
          ? `${`${renamed.score}`.padStart(3, "0")}\t${repo.quote(renamed.from)}`
          : "";
        return `${letterOf(change)}${source}\t${repo.quote(path)}\n`;
      });

    const counts: Counts[] = [];
    if ([...forms].some((form) => form.endsWith("stat")))
      for (const change of changes) counts.push(await this.#count(change));
    let text = "";
    for (const { name, added, removed, isBinary } of forms.has("numstat") ? counts : [])
      text += `${isBinary ? "-\t-" : `${added}\t${removed}`}\t${name}\n`;
    if (forms.has("stat"))
      text += graph(counts, Number(this.options.get("stat")) || 80) + totals(counts);
    if (forms.has("shortstat")) text += totals(counts);
    if (forms.has("summary")) text += each((change) => this.#summary(change));
    if (!forms.has("p")) return text;

    text &&= `${text}\n`;
    for (const change of changes.flatMap(asPatched)) text += await this.#patch(change);
    return text;
  }

  async #compare({ path, before, after }: Change) {
    const bytes = [await contentOf(this.repo, before), await contentOf(this.repo, after)] as const;
    const { diff } = this.#attributes.of(path);
    const isBinary = typeof diff === "boolean" ? !diff : bytes.some(looksBinary);
    const linesOf = (side: Bytes): string[] =>
      isBinary ? [] : (decode(side).match(/[^\n]*\n|[^\n]+/g) ?? []);
    const lines = [linesOf(bytes[0]), linesOf(bytes[1])] as const;
    return { bytes, isBinary, lines, edits: changesOf(lines, (line) => line, AS_GIT) };
  }

  async #count(change: Change): Promise<Counts> {
    const { bytes, isBinary, edits } = await this.#compare(change);
    const isEdited = change.before?.oid !== change.after?.oid;
    const [removed = 0, added = 0] = (["old", "fresh"] as const).map((side, at) =>
      isBinary && isEdited
        ? bytes[at]?.length
        : edits.reduce((sum, edit) => sum + edit[side][1] - edit[side][0], 0),
    );
    return { name: nameOf(this.repo, change), isBinary, added, removed };
  }

  #summary(change: Change): string {
    const { before, after, renamed } = change;
    const name = nameOf(this.repo, change);
    if (!before || !after)
      return ` ${after ? "create" : "delete"} mode ${modeOf(before ?? after)} ${name}\n`;
    const modes =
      before.mode === after.mode ? "" : ` mode change ${modeOf(before)} => ${modeOf(after)}`;
    return renamed
      ? ` rename ${name} (${renamed.score}%)\n${modes && `${modes}\n`}`
      : modes && `${modes} ${name}\n`;
  }

  async #patch(change: Change): Promise<string> {
    const { repo } = this;
    const { path, before, after, renamed } = change;
    const [a, b] = [repo.quote(`a/${renamed?.from ?? path}`), repo.quote(`b/${path}`)];
    let text = `diff --git ${a} ${b}\n`;
    if (!before || !after)
      text += `${after ? "new" : "deleted"} file mode ${modeOf(before ?? after)}\n`;
    else if (before.mode !== after.mode)
      text += `old mode ${modeOf(before)}\nnew mode ${modeOf(after)}\n`;
    if (renamed)
      text += `similarity index ${renamed.score}%\nrename from ${repo.quote(renamed.from)}\nrename to ${repo.quote(path)}\n`;
    if (before?.oid === after?.oid) return text;
    const mode = before?.mode === after?.mode ? ` ${modeOf(after)}` : "";
    text += `index ${repo.objects.short(before?.oid)}..${repo.objects.short(after?.oid)}${mode}\n`;
    if (repo.hides(path) || repo.hides(renamed?.from ?? path))
      return `${text}The content is not shown. ${WITHHELD}\n`;

    const [from, to] = [before ? a : "/dev/null", after ? b : "/dev/null"];
    const { isBinary, lines, edits } = await this.#compare(change);
    if (isBinary) return `${text}Binary files ${from} and ${to} differ\n`;
    if (edits.length === 0) return text;
    const label = (name: string): string => (name.includes(" ") ? `${name}\t` : name);
    const hunks = unifiedFormat(lines, edits, this.options.count("U") ?? 3, (start) =>
      headingAbove(lines[0], start),
    );
    return `${text}--- ${label(from)}\n+++ ${label(to)}\n${hunks}`;
  }
}
