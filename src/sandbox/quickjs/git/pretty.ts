// How a commit is printed.
import { resolveRef, targetOf } from "../../../workspace/git/refs";
import { formatTime } from "../shell/time/format";
import { fixedZone, readOffset } from "../shell/time/zones";
import { refused } from "./errors";
import type { Commit, Person } from "./history";
import type { Repository } from "./repository";
import { peel } from "./revisions";
import { counted, shortName } from "./tracking";

const DATES: Record<string, string> = {
  default: "%a %b %-d %T %Y %z",
  short: "%F",
  iso: "%F %T %z",
  iso8601: "%F %T %z",
  "iso-strict": "%FT%T%:z",
  rfc: "%a, %-d %b %Y %T %z",
  unix: "%s",
  raw: "%s %z",
};
const DATE_LETTERS: Record<string, string> = {
  D: "rfc",
  r: "relative",
  t: "unix",
  i: "iso",
  I: "iso-strict",
  s: "short",
};

export function dateOf({ time, zone }: Person, style = "default"): string {
  if (style === "relative") return ago(Math.floor(Date.now() / 1000) - time);
  const template = style.startsWith("format:") ? style.slice("format:".length) : DATES[style];
  if (template === undefined)
    throw refused(`--date=${style}`, `Use relative, format:, ${Object.keys(DATES).join(", ")}.`);
  return formatTime(template, time * 1000, fixedZone(readOffset(zone)));
}

function ago(seconds: number): string {
  if (seconds < 0) return "in the future";
  const minutes = Math.round(seconds / 60);
  const hours = Math.round(minutes / 60);
  const days = Math.round(hours / 24);
  const months = Math.round((days * 12) / 365);
  const years = counted(Math.floor(months / 12), "year");
  const scales: [boolean, string][] = [
    [seconds < 90, counted(seconds, "second")],
    [minutes < 90, counted(minutes, "minute")],
    [hours < 36, counted(hours, "hour")],
    [days < 14, counted(days, "day")],
    [days < 70, counted(Math.round(days / 7), "week")],
    [days < 365, counted(Math.round(days / 30), "month")],
    [days < 1825, months % 12 ? `${years}, ${counted(months % 12, "month")}` : years],
  ];
  return `${scales.find(([fits]) => fits)?.[1] ?? counted(Math.round(days / 365), "year")} ago`;
}

export const identityOf = ({ name, email }: Person): string => `${name} <${email}>`;

function partsOf(message: string): { title: string; body: string } {
  const [title = "", body = ""] = message.replace(/^\s*\n/, "").split(/\n\s*\n(.*)/s);
  return { title: title.trimEnd(), body };
}

export const subjectOf = ({ message }: Pick<Commit, "message">): string =>
  partsOf(message).title.replace(/\s*\n/g, " ");

/** The names that point to each commit. */
export async function decorationsOf(repo: Repository): Promise<Map<string, string>> {
  const names = new Map<string, string[]>();
  const add = (oid: string | undefined, name: string): unknown =>
    oid && names.set(oid, [name, ...(names.get(oid) ?? [])]);
  const current = targetOf(repo.refs, "HEAD");
  for (const ref of [...repo.refs.keys()].sort()) {
    const oid = resolveRef(repo.refs, ref);
    if (ref === current || !oid || !/^refs\/(heads\/|tags\/|remotes\/|stash$)/.test(ref)) continue;
    if (ref.startsWith("refs/tags/")) add(await peel(repo, oid), `tag: ${shortName(ref)}`);
    else add(oid, shortName(ref));
  }
  add(repo.head, current ? `HEAD -> ${repo.branch}` : "HEAD");
  for (const oid of repo.text("shallow").split("\n")) add(oid, "grafted");
  return new Map([...names].map(([oid, all]) => [oid, all.join(", ")]));
}

export interface Style {
  /** One of `NAMED_FORMATS`, or else a template with placeholders. */
  format: string;
  date?: string;
  isShort: boolean;
  decorations?: Map<string, string>;
}

export const NAMED_FORMATS = ["oneline", "short", "medium", "full", "fuller"];

export function inNamedFormat(
  repo: Repository,
  commit: Commit,
  { format, date, isShort, decorations }: Style,
): string {
  const { oid, parents, author, committer, message } = commit;
  const names = decorations?.get(oid);
  const id = (isShort ? repo.objects.short(oid) : oid) + (names ? ` (${names})` : "");
  if (format === "oneline") return `${id} ${subjectOf(commit)}\n`;
  const [by, through] = [identityOf(author), identityOf(committer)];
  const people = {
    short: `Author: ${by}`,
    medium: `Author: ${by}\nDate:   ${dateOf(author, date)}`,
    full: `Author: ${by}\nCommit: ${through}`,
    fuller: `Author:     ${by}\nAuthorDate: ${dateOf(author, date)}\nCommit:     ${through}\nCommitDate: ${dateOf(committer, date)}`,
  }[format];
  const merge =
    parents.length > 1
      ? `Merge: ${parents.map((each) => repo.objects.short(each)).join(" ")}\n`
      : "";
  const text =
    format === "short" ? partsOf(message).title : message.replace(/^\s*\n/, "").trimEnd();
  const untabbed = (line: string): string =>
    line.split("\t").reduce((left, right) => left + " ".repeat(8 - (left.length % 8)) + right);
  const lines = text.split("\n").map((line) => `    ${untabbed(line.trimEnd())}\n`);
  return `commit ${id}\n${merge}${people}\n${text && `\n${lines.join("")}`}`;
}

export function fromTemplate(
  repo: Repository,
  commit: Commit,
  { format, date, decorations }: Style,
): string {
  const { oid, tree, parents, message } = commit;
  const short = (id: string): string => repo.objects.short(id);
  const names = decorations?.get(oid) ?? "";
  const fields: Record<string, () => string> = {
    ...{ H: () => oid, h: () => short(oid), T: () => tree, t: () => short(tree) },
    ...{ P: () => parents.join(" "), p: () => parents.map(short).join(" ") },
    ...{ s: () => subjectOf(commit), b: () => partsOf(message).body, B: () => message },
    ...{ d: () => names && ` (${names})`, D: () => names, n: () => "\n", "%": () => "%" },
  };
  return format.replace(
    /%(C\(.*?\)|C(?:red|green|blue|reset)|x[\da-fA-F]{2}|[ac].|.)/gs,
    (whole, key: string) => {
      // There is no terminal, so git too would print no colour.
      if (/^C./.test(key)) return "";
      if (/^x../.test(key)) return String.fromCharCode(Number.parseInt(key.slice(1), 16));
      const [person, part = ""] = [key[0] === "a" ? commit.author : commit.committer, key[1]];
      if (part === "n" || part === "e") return part === "n" ? person.name : person.email;
      if (part === "d" || DATE_LETTERS[part]) return dateOf(person, DATE_LETTERS[part] ?? date);
      const field = fields[key];
      if (!field)
        throw refused(
          `the placeholder ${whole}`,
          "Use %H %h %T %t %P %p %s %b %B %d %D %n, and %a or %c with one of n e d D r t i I s.",
        );
      return field();
    },
  );
}
