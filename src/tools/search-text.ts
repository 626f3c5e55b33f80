import picomatch from "picomatch/posix";
import { messageOf } from "../base/failure";
import { toText } from "../workspace/files";
import type { ToolResult } from "./tool";

export interface Search {
  pattern: string;
  glob?: string;
  ignoreCase: boolean;
  files: { path: string; bytes: Uint8Array }[];
}

const MAX_MATCHES = 100;
const MAX_LINE_LENGTH = 300;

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
  const wanted = glob
    ? picomatch(glob.includes("/") ? glob : `**/${glob}`, { dot: true })
    : () => true;
  const shown: string[] = [];
  const unreadable: string[] = [];
  let matches = 0;

  for (const { path, bytes } of files.filter(({ path }) => wanted(path))) {
    const lines = toText(bytes)
      ?.replace(/^\uFEFF/, "")
      .split(/\r\n?|\n/);
    if (!lines) unreadable.push(path);
    for (const [index, line] of lines?.entries() ?? []) {
      const at = line.search(expression);
      if (at >= 0 && ++matches <= MAX_MATCHES)
        shown.push(`${path}:${index + 1}: ${around(line, at)}`);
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
  return { output: shown.join("\n") };
}

function around(line: string, at: number): string {
  if (line.length <= MAX_LINE_LENGTH) return line;
  const start = Math.max(0, at - MAX_LINE_LENGTH / 3);
  const end = start + MAX_LINE_LENGTH;
  return `${start > 0 ? "…" : ""}${line.slice(start, end).toWellFormed()}${end < line.length ? "…" : ""}`;
}
