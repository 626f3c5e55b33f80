import picomatch from "picomatch/posix";
import { messageOf } from "../base/failure";
import { toText } from "../workspace/files";
import type { ToolResult } from "./tool";

export interface SearchedFile {
  path: string;
  content: Uint8Array | string;
  /** Where a document's pages or slides start. */
  places?: { name: string; line: number }[];
  /** What of it could not be read. */
  note?: string;
}

export interface Search {
  pattern: string;
  glob?: string;
  ignoreCase: boolean;
  files: SearchedFile[];
}

export interface Glob {
  glob: string;
  paths: string[];
}

const MAX_MATCHES = 100;
const MAX_NOTES = 10;
const MAX_LINE_LENGTH = 300;

const matcher = (glob: string): ((path: string) => boolean) =>
  picomatch(glob.includes("/") ? glob : `**/${glob}`, { dot: true });

export function pathsLike({ glob, paths }: Glob): string[] {
  const matches = matcher(glob);
  return paths.filter((path) => matches(path));
}

export function searchText({ pattern, glob, ignoreCase, files }: Search): ToolResult {
  let expression: RegExp;
  try {
    expression = new RegExp(pattern, ignoreCase ? "i" : "");
  } catch (error) {
    return {
      failed: true,
      output: `${messageOf(error)}. Put \\ before a character that is meant literally.`,
    };
  }
  const wanted = glob ? matcher(glob) : () => true;
  const shown: string[] = [];
  const unreadable: string[] = [];
  let matches = 0;

  for (const { path, content, places } of files.filter(({ path }) => wanted(path))) {
    const lines = (typeof content === "string" ? content : toText(content))
      ?.replace(/^\uFEFF/, "")
      .split(/\r\n?|\n/);
    if (!lines) unreadable.push(path);
    for (const [index, line] of lines?.entries() ?? []) {
      const at = line.search(expression);
      if (at < 0 || content === "" || ++matches > MAX_MATCHES) continue;
      const place = places?.findLast((each) => each.line <= index + 1);
      shown.push(`${path}:${index + 1}: ${place ? `(${place.name}) ` : ""}${around(line, at)}`);
    }
  }

  if (matches === 0) shown.push("No matches.");
  if (matches > MAX_MATCHES) {
    shown.push(`[The first ${MAX_MATCHES} of ${matches} matches. Narrow the pattern or the path.]`);
  }
  if (unreadable.length > 0) {
    const more = unreadable.length > 5 ? ` and ${unreadable.length - 5} more` : "";
    shown.push(
      `[Not searched, since they are not UTF-8 text: ${unreadable.slice(0, 5).join(", ")}${more}]`,
    );
  }
  const notes = files.flatMap(({ note }) => note ?? []);
  shown.push(...notes.slice(0, MAX_NOTES).map((note) => `[${note}]`));
  if (notes.length > MAX_NOTES)
    shown.push(`[${notes.length - MAX_NOTES} more documents were not all searched.]`);
  return { output: shown.join("\n") };
}

function around(line: string, at: number): string {
  if (line.length <= MAX_LINE_LENGTH) return line;
  const start = Math.max(0, at - MAX_LINE_LENGTH / 3);
  const end = start + MAX_LINE_LENGTH;
  return `${start > 0 ? "…" : ""}${line.slice(start, end).toWellFormed()}${end < line.length ? "…" : ""}`;
}
