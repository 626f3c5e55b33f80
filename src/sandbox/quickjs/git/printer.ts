import type { Options } from "../shell/system/options";
import { type Arguments, choiceOf, readArguments } from "./arguments";
import { type Change, changesBetween } from "./changes";
import { fatal, refused } from "./errors";
import type { Commit } from "./history";
import { DIFF_OPTIONS, Differ } from "./patch";
import type { Pathspec } from "./pathspec";
import { decorationsOf, fromTemplate, inNamedFormat, NAMED_FORMATS, type Style } from "./pretty";
import type { Repository } from "./repository";
import type { Revision } from "./revisions";

export const STYLE_OPTIONS = `${DIFF_OPTIONS} oneline format|pretty= abbrev-commit date= decorate? no-decorate n|max-count=`;
export const readLogArguments = (args: string[], grammar: string): Arguments =>
  readArguments(
    args.map((arg) => (arg === "--pretty" ? "--pretty=medium" : arg)),
    grammar,
    "n",
  );

/** Prints commits one after another. */
export class Printer {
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
    const isNamed = !kind && NAMED_FORMATS.includes(format);
    if (!kind && !isNamed && format && !format.includes("%"))
      throw refused(`the format ${format}`, `Use ${NAMED_FORMATS.join(", ")} or placeholders.`);
    const namesPeople = isNamed ? format !== "oneline" : /%[ac][NEL]/.test(format);
    if (namesPeople && repo.root.isFile(".mailmap"))
      repo.call.process.complain(
        "warning: .mailmap is not applied here, so names are as committed.",
      );
    const showsNotes = !options.has("oneline", "pretty", "format") || format.includes("%N");
    if (showsNotes && repo.refs.has("refs/notes/commits"))
      repo.call.process.complain("warning: this repository has notes, which are not shown here.");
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
    const head = NAMED_FORMATS.includes(style.format)
      ? inNamedFormat(repo, commit, style)
      : fromTemplate(repo, commit, style) + (this.separates || !style.format ? "" : "\n");
    const body = await differ.format(changes);
    const hasGap = style.format && (isCombined || (body && style.format !== "oneline"));
    const rule = differ.forms.has("p") && differ.forms.has("stat") && !isCombined ? "---" : "";
    await this.print(head + (hasGap ? `${rule}\n` : "") + body);
  }
}

export async function changesIn(
  repo: Repository,
  commit: Commit,
  parent: string | undefined,
  paths?: Pathspec,
): Promise<Change[]> {
  const before = parent && (await repo.history.commit(parent)).tree;
  return changesBetween(...(await repo.objects.unshared(before, commit.tree)), paths?.has);
}

export function headOf(repo: Repository): Revision {
  if (!repo.head) throw fatal(`your current branch '${repo.branch}' does not have any commits yet`);
  return { name: "HEAD", oid: repo.head };
}
