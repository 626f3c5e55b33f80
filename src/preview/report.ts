import { shortened } from "../agent/tokens";
import { formatSize } from "../workspace/files";
import { LIMITS } from "./app";
import { describeEntry } from "./entries";
import type { Acted, Download, Entry, Reading } from "./messages";
import type { Picture } from "./picture";

export interface Visit {
  page: string;
  entries: readonly Entry[];
  downloads: readonly Download[];
  steps: Acted[];
  /** One of these two. */
  seen?: Reading;
  problem?: string;
  picture?: Picture;
}

/** A page's ends hold its headings and totals, and a long middle is mostly rows. */
const MAX_TEXT_LENGTH = 4000;

const BLOCKED =
  "A preview cannot reach the web, CDNs included. Use workspace files, or run npm install for a package and import it. React and Tailwind are built in.";

const stillLoading = (names: string[]): string =>
  `The page was still loading ${names.slice(0, 5).join(", ")}${names.length > 5 ? " and more" : ""}, so what follows may be unfinished. A wait action gives it longer.`;

/** What the model is told. */
export function describeVisit(
  { page, entries, downloads, steps, seen, problem, picture }: Visit,
  maxLength: number,
): { output: string; failed: boolean } {
  const has = (kind: Entry["kind"]): boolean => entries.some((entry) => entry.kind === kind);
  const blank = seen && seen.text === "" && seen.controls.length + seen.graphics.length === 0;
  const logs = entries.filter(({ kind }) => kind === "log").map(describeEntry);
  const problems = entries.filter(({ kind }) => kind !== "log").map(describeEntry);

  const opening = [
    problem ?? `Page: ${page}${seen?.title ? `, titled ${JSON.stringify(seen.title)}` : ""}`,
    ...(seen?.loading.length ? [stillLoading(seen.loading)] : []),
    ...(blank ? ["The page is blank: it shows no text, control or picture."] : []),
    ...steps.map(({ text }, index) => `${index + 1}. ${text}`),
    ...(seen && problems.length === 0 ? ["No errors."] : []),
    ...(has("blocked") ? [BLOCKED] : []),
    ...(picture ? [picture.note] : []),
  ].join("\n");
  const sections = Object.entries({
    Problems: problems,
    "Downloads offered": downloads.map(
      ({ name, blob }) => `${JSON.stringify(name)}, ${formatSize(blob.size)}`,
    ),
    "Visible text": seen?.text
      ? [shortened(seen.text, MAX_TEXT_LENGTH, "[The middle is left out.]")]
      : [],
    Controls: seen?.controls ?? [],
    Pictures: seen?.graphics ?? [],
    [logs.length < LIMITS.entries ? "Console" : `Console, the first ${logs.length}`]: logs,
  })
    .filter(([, lines]) => lines.length > 0)
    .map(([title, lines]) => `\n\n${title}:\n${lines.join("\n")}`);

  return {
    output: opening + share(sections, maxLength - opening.length).join(""),
    failed: Boolean(
      !seen || has("unloaded") || (blank && has("uncaught")) || steps.some(({ done }) => !done),
    ),
  };
}

const CUT = "\n[The rest is left out.]";

/** Cuts the longest parts until all fit, so that long text hides no error and no control. */
function share(parts: string[], room: number): string[] {
  const lengths = parts.map(({ length }) => length).sort((a, b) => a - b);
  let left = room;
  for (const [index, length] of lengths.entries()) {
    const each = Math.floor(left / (lengths.length - index));
    left -= length;
    if (length <= each) continue;
    const kept = Math.max(0, each - CUT.length);
    return parts.map((part) =>
      part.length > each ? part.slice(0, kept).toWellFormed() + CUT : part,
    );
  }
  return parts;
}
