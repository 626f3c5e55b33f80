// patch   = "*** Begin Patch" section+ "*** End Patch"
// section = "*** Add File: " path ("+" text)*
//         | "*** Delete File: " path
//         | "*** Update File: " path ["*** Move to: " path] chunk*
// chunk   = ("@@" [text])* ((" " | "-" | "+") text)+ ["*** End of File"]
import { Failure } from "../base/failure";

export interface Chunk {
  /** Of the patch, for messages. */
  lineNumber: number;
  /** Whole lines above the change, outermost first. */
  anchors: string[];
  /** An empty line has no sign, and counts as kept. */
  lines: { sign: string; text: string }[];
  atEnd: boolean;
  /** From the header of a unified diff, which models also write. It only chooses among matches. */
  nearLine?: number;
}

export type Section = { path: string; lineNumber: number } & (
  | { type: "Add"; lines: string[] }
  | { type: "Delete" }
  | { type: "Update"; moveTo?: string; chunks: Chunk[] }
);

interface Line {
  number: number;
  text: string;
}

const HEADER = /^\s*\*\*\* (Add|Delete|Update) File:(.*)$/;
const MOVE = /^\s*\*\*\* Move to:(.*)$/;
/** What models put around a patch: a here-document or a Markdown fence. */
const WRAPPER = /^((\S+ )?<<\s*['"]?\w+['"]?|EOF|PATCH|```\w*)?$/;

export const patchFailure = (lineNumber: number, problem: string): Failure =>
  new Failure("bad_patch", `Line ${lineNumber} of the patch: ${problem}\nNo file was changed.`);

export function parsePatch(patch: string): Section[] {
  const all = patch.split(/\r?\n/).map((text, index) => ({ number: index + 1, text }));
  const isContent = ({ text }: Line): boolean => !WRAPPER.test(text.trim());
  const [first, last] = [all.find(isContent), all.findLast(isContent)];
  if (first?.text.trim() !== "*** Begin Patch") {
    throw patchFailure(first?.number ?? 1, 'A patch must begin with "*** Begin Patch".');
  }
  if (last?.text.trim() !== "*** End Patch") {
    throw patchFailure(last?.number ?? 1, 'A patch must end with "*** End Patch".');
  }

  const groups: { header: Line; body: Line[] }[] = [];
  for (const line of all.slice(first.number, last.number - 1)) {
    const group = groups.at(-1);
    // In a file that quotes a patch, a kept line looks like a header after one space.
    const isKept =
      line.text.startsWith(" *") &&
      group?.header.text.startsWith("*** Update") &&
      group.body.length > 0;
    if (HEADER.test(line.text) && !isKept) groups.push({ header: line, body: [] });
    else if (group) group.body.push(line);
    else if (line.text.trim() !== "") {
      throw patchFailure(
        line.number,
        'Expected "*** Add File: ", "*** Update File: " or "*** Delete File: ".',
      );
    }
  }
  if (groups.length === 0) throw patchFailure(last.number, "The patch names no file.");
  return groups.map(({ header, body }) => parseSection(header, body));
}

function parseSection(header: Line, body: Line[]): Section {
  const [, type, path = ""] = HEADER.exec(header.text) ?? [];
  const common = { path: path.trim(), lineNumber: header.number };
  const filled = body.slice(0, body.findLastIndex(({ text }) => text.trim() !== "") + 1);

  if (type === "Delete") {
    if (filled[0]) throw patchFailure(filled[0].number, "Nothing may follow a Delete File line.");
    return { type, ...common };
  }
  if (type === "Add") {
    const lines = filled.filter(({ text }) => text.trim() !== "*** End of File");
    const stray = lines.find(({ text }) => text !== "" && !text.startsWith("+"));
    if (stray) throw patchFailure(stray.number, 'Each line of a new file must begin with "+".');
    return { type, ...common, lines: lines.map(({ text }) => text.slice(1)) };
  }
  const moveTo = MOVE.exec(body[0]?.text ?? "")?.[1]?.trim();
  const chunks = parseChunks(body.slice(moveTo === undefined ? 0 : 1));
  if (chunks.length === 0 && moveTo === undefined) {
    throw patchFailure(header.number, `The update of ${common.path} changes nothing.`);
  }
  return { type: "Update", ...common, moveTo, chunks };
}

function parseChunks(body: Line[]): Chunk[] {
  const chunks: Chunk[] = [];
  let open: Chunk | undefined;
  const begin = (lineNumber: number): Chunk => {
    const chunk = { lineNumber, anchors: [], lines: [], atEnd: false };
    chunks.push(chunk);
    return chunk;
  };

  for (const { number, text } of body) {
    if (text.startsWith("@@")) {
      if (!open || open.lines.length > 0) open = begin(number);
      const [, nearLine] = /^@@ -(\d+)\S* \+\d/.exec(text) ?? [];
      if (nearLine) open.nearLine = Number(nearLine);
      else if (text.slice(2).trim() !== "") open.anchors.push(text.replace(/^@@ ?/, ""));
    } else if (open && text.trimEnd() === "*** End of File") {
      open.atEnd = true;
      open = undefined;
    } else if (/^([ +-]|$)/.test(text)) {
      if (!open && text.trim() === "") continue;
      open ??= begin(number);
      open.lines.push({ sign: text.charAt(0), text: text.slice(1) });
    } else if (!text.startsWith("\\ No newline")) {
      throw patchFailure(number, 'Each line of a change must begin with " ", "-", "+" or "@@".');
    }
  }
  const empty = chunks.find(({ lines }) => lines.length === 0);
  if (empty) throw patchFailure(empty.lineNumber, "No lines follow this @@.");
  return chunks;
}
