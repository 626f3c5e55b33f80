import { readText, writeText } from "./files";
import { caller } from "./outcome";

const CALL = /\.\s*to(?:Match|ThrowErrorMatching)InlineSnapshot\s*\(/g;
const TOKEN = /\/\/.*|\/\*[\s\S]*?\*\/|(["'`])(?:\\[\s\S]|(?!\1)[^\\])*\1|\S/g;

export const quoted = (text: string): string => `\`${text.replace(/`|\\|\$\{/g, "\\$&")}\``;

/** Undoes the indent that a snapshot has in source. */
export function withoutIndent(text: string): string {
  const indent = /^([^\S\n]*)\S/m.exec(text)?.[1];
  const lines = text.split("\n");
  const inner = lines.slice(1, -1);
  const isBlock = inner.length > 0 && !`${lines[0]}${lines.at(-1)}`.trim();
  if (!indent || !isBlock || !inner.every((line) => !line || line.startsWith(indent))) return text;
  return [lines[0], ...inner.map((line) => line.slice(indent.length)), ""].join("\n");
}

type Edit = { start: number; end: number; text: string };

/** Writes snapshots into the calls that ask for them. */
export class InlineSnapshots {
  readonly #files = new Map<string, { source: string; edits: Map<number, Edit> }>();

  add(stack: string | undefined, snapshot: string): void {
    const { file = "", line = 0 } = caller(stack) ?? {};
    const entry = this.#files.get(file) ?? { source: readText(file) ?? "", edits: new Map() };
    const edit = editAt(entry.source, line, snapshot);
    if ((entry.edits.get(edit.start) ?? edit).text !== edit.text)
      throw new Error("One inline snapshot cannot hold two values. Use toMatchSnapshot.");
    entry.edits.set(edit.start, edit);
    this.#files.set(file, entry);
  }

  save(): void {
    for (const [file, { source, edits }] of this.#files) {
      let result = source;
      for (const { start, end, text } of [...edits.values()].sort((a, b) => b.start - a.start))
        result = result.slice(0, start) + text + result.slice(end);
      writeText(file, result);
    }
  }
}

/** Stacks have the lines of the source, but not its columns. */
function editAt(source: string, line: number, snapshot: string): Edit {
  const lineOf = (index: number) => source.slice(0, index).split("\n").length;
  const calls = [...source.matchAll(CALL)].filter(({ index }) => lineOf(index) === line);
  const [call] = calls;
  if (!call || calls.length > 1) throw unwritable();
  const outer = /^[ \t]*/.exec(source.slice(source.lastIndexOf("\n", call.index) + 1))?.[0] ?? "";
  const inner = outer + (outer.includes("\t") ? "\t" : "  ");
  const indented = snapshot.replace(/\n(?=[^\n])/g, `\n${inner}`).replace(/\n$/, `\n${outer}`);
  const text = quoted(indented);

  const open = call.index + call[0].length;
  let last = { start: open, end: open, text: "(" };
  let depth = 0;
  for (const { 0: token, index } of source.slice(open).matchAll(TOKEN)) {
    if (/^\/[/*]/.test(token)) continue;
    if ("([{".includes(token)) depth++;
    else if (")]}".includes(token) && depth-- === 0) {
      if (/^["'`]/.test(last.text)) return { ...last, text };
      return { start: last.end, end: last.end, text: last.text === "(" ? text : `, ${text}` };
    }
    if (token !== ",")
      last = { start: open + index, end: open + index + token.length, text: token };
  }
  throw unwritable();
}

const unwritable = () =>
  new Error("The inline snapshot cannot be written. Give its call a line of its own.");
