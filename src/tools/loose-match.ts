// Finds text that a model copied imperfectly: with other spacing, indentation or punctuation.
import { toPlainPunctuation } from "./typography";

export interface Span {
  start: number;
  end: number;
}

const SPACE = /[ \t\r\n]+/g;
const LINE_ENDING = /\r\n?|\n/g;

const lineBreaksIn = (space: string): number => space.match(LINE_ENDING)?.length ?? 0;
const foldSpace = (space: string): string => "\n".repeat(lineBreaksIn(space)) || " ";

/** Line breaks must agree, and so must whether there is space between two words. */
export function looseMatches(original: string, wanted: string): Span[] {
  const text = toPlainPunctuation(original);
  const plain = toPlainPunctuation(wanted);
  const core = plain.trim().replace(SPACE, foldSpace);
  if (core === "") return [];
  const lead = plain.slice(0, plain.length - plain.trimStart().length);
  const trail = plain.slice(plain.trimEnd().length);

  const folded = text.replace(SPACE, foldSpace);
  const unfold = unfolder(text);
  const spans: Span[] = [];
  for (let at = folded.indexOf(core); at >= 0; at = folded.indexOf(core, at + core.length)) {
    const start = widenStart(text, unfold(at), lead);
    const end = widenEnd(text, unfold(at + core.length - 1) + 1, trail);
    if (start === undefined || end === undefined) continue;
    spans.push({ start: Math.max(start, spans.at(-1)?.end ?? 0), end });
  }
  return spans;
}

/** Gives where a visible character of the folded text came from. Ask in rising order. */
function unfolder(text: string): (index: number) => number {
  const spaces = text.matchAll(SPACE);
  let space = spaces.next().value;
  let removed = 0;
  return (index) => {
    for (; space && space.index < index + removed; space = spaces.next().value) {
      removed += space[0].length - foldSpace(space[0]).length;
    }
    return index + removed;
  };
}

/** Takes in the space that the model put before its text. Undefined if the file has none there. */
function widenStart(text: string, start: number, lead: string): number | undefined {
  if (lead === "") return start;
  const before = new RegExp(
    `(?<=((?:(?:\\r\\n?|\\n)[ \\t]*){0,${lineBreaksIn(lead)}}[ \\t]*))`,
    "y",
  );
  before.lastIndex = start;
  const parted = start === 0 || /\s/.test(text.charAt(start - 1));
  return parted ? start - (before.exec(text)?.[1]?.length ?? 0) : undefined;
}

function widenEnd(text: string, end: number, trail: string): number | undefined {
  if (trail === "") return end;
  const indent = /[ \t]$/.test(trail) ? "[ \\t]*" : "";
  const after = new RegExp(`(?:[ \\t]*(?:\\r\\n?|\\n)){0,${lineBreaksIn(trail)}}${indent}`, "y");
  after.lastIndex = end;
  const taken = after.exec(text)?.[0] ?? "";
  const parted = lineBreaksIn(trail) > 0 ? lineBreaksIn(taken) > 0 : /\s/.test(text.charAt(end));
  return parted || text.slice(end).trim() === "" ? end + taken.length : undefined;
}

/** `replacement` as it should enter the file. A line that it leaves as in `old` keeps its own bytes. */
export function inFileStyle(replacement: string, old: string, matched: string): string {
  const [typed, real, given] = [old, matched, replacement].map((text) =>
    text.split(LINE_ENDING),
  ) as [string[], string[], string[]];
  if (typed.length !== real.length) return replacement;
  let next = 0;
  return reindent(replacement, old, matched)
    .split(LINE_ENDING)
    .map((line, index) => {
      const same = typed.indexOf(given[index] ?? "", next);
      if (same < 0 || line.trim() === "" || (same === 0) !== (index === 0)) return line;
      next = same + 1;
      return real[same];
    })
    .join("\n");
}

/** A model that got the indentation wrong in `old` gets it wrong the same way in `replacement`. */
function reindent(replacement: string, old: string, matched: string): string {
  const indentsOf = (text: string): (string | undefined)[] =>
    text.split(LINE_ENDING).map((line) => /^[ \t]*(?=\S)/.exec(line)?.[0]);
  const [typed, real, given] = [indentsOf(old), indentsOf(matched), indentsOf(replacement)];
  if (given[0] !== typed[0]) return replacement;

  const corrections = new Map<string, string>();
  for (const [line, indent] of typed.entries()) {
    const actual = real[line];
    // The first line may begin in the middle of one of the file's.
    if (indent === undefined || actual === undefined || (line === 0 && indent === "")) continue;
    if (!corrections.has(indent)) corrections.set(indent, actual);
  }
  const longestFirst = [...corrections].sort(([a], [b]) => b.length - a.length);
  return replacement.replace(/^[ \t]*(?=\S)/gm, (indent: string, at: number) => {
    const [from = "", to = ""] = longestFirst.find(([typed]) => indent.startsWith(typed)) ?? [];
    return at === 0 && indent === "" ? "" : to + indent.slice(from.length);
  });
}
