import { WORKSPACE_ROOT } from "../../../workspace/paths";
import { CODE_FILE } from "../system-calls";
import type { Sources } from "./sources";

const MAX_FRAMES = 8;
const MAX_PACKAGE_FRAMES = 2;
const MAX_LINE_LENGTH = 200;
const FILE = `run\\d+/${CODE_FILE}|${WORKSPACE_ROOT}/.{1,1024}?`;
const FRAME = new RegExp(`^ +at (?:(.{1,200}?) \\()?(${FILE}):(\\d+)`, "gm");

/** An error as the model reads it: only frames of its code and files, each with that line's text. */
export function errorReport(
  description: string,
  stack: string,
  sources: Pick<Sources, "text" | "codeName">,
): string {
  function place(file: string, line: string): string {
    if (file.startsWith("/")) return `${file.slice(WORKSPACE_ROOT.length + 1)}:${line}`;
    return file === sources.codeName ? `line ${line}` : `line ${line} of an earlier run`;
  }

  // By frame, so that recursion shows once.
  const frames = new Map<string, string>();
  let packageFrames = 0;
  for (const [frame, name = "<anonymous>", file = "", line = ""] of stack.matchAll(FRAME)) {
    if (frames.has(frame)) continue;
    if (file.includes("/node_modules/") && ++packageFrames > MAX_PACKAGE_FRAMES) continue;
    const text = sources.text(file).split("\n", Number(line))[Number(line) - 1]?.trim() ?? "";
    const shown = text.length > MAX_LINE_LENGTH ? `${text.slice(0, MAX_LINE_LENGTH)}…` : text;
    const caller = name.startsWith("<") ? "" : `, in ${name}`;
    frames.set(frame, `    at ${place(file, line)}${caller}${shown && `: ${shown}`}`);
    if (frames.size === MAX_FRAMES) break;
  }
  return `${[description, ...frames.values()].join("\n")}\n`;
}
