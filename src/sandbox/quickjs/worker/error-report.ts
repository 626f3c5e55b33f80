import { CODE_FILE } from "../system-calls";

const MAX_FRAMES = 8;
const MAX_LINE_LENGTH = 200;
const FRAME = new RegExp(`^ +at (?:(.{1,200}) \\()?${CODE_FILE}:(\\d+)`, "gm");

interface Thrown {
  description: string;
  stack: string;
  /** Used when the stack has no frame of the code. 0 if unknown. */
  line: number;
}

/** An error as the model reads it: only frames of its own code, each with that line's text. */
export function errorReport(code: string, { description, stack, line }: Thrown): string {
  const lines = code.split("\n");
  const frame = (number: number, name = "<anonymous>"): string => {
    const text = lines[number - 1]?.trim() ?? "";
    const shown = text.length > MAX_LINE_LENGTH ? `${text.slice(0, MAX_LINE_LENGTH)}…` : text;
    return `    at line ${number}${name === "<anonymous>" ? "" : `, in ${name}`}: ${shown}`;
  };

  // A set, so that recursion shows once.
  const frames = new Set<string>();
  for (const [, name, number] of stack.matchAll(FRAME)) {
    if (frames.add(frame(Number(number), name)).size === MAX_FRAMES) break;
  }
  if (frames.size === 0 && line > 0) frames.add(frame(line));
  return `${[description, ...frames].join("\n")}\n`;
}
