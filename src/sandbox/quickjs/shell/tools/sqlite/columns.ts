// The modes of `sqlite3` that line their columns up, and so need every row first.
const WIDE =
  /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff00-\uff60\uffe0-\uffe6\u{20000}-\u{3fffd}]/u;

/** Each is the left end, the filling, a joint and the right end. */
type Rule = [string, string, string, string];

const plainRule: Rule = ["+-", "-", "-+-", "-+"];
const FRAMES: Record<string, { bar: string; top?: Rule; middle: Rule; bottom?: Rule }> = {
  box: {
    bar: "│",
    top: ["┌─", "─", "─┬─", "─┐"],
    middle: ["├─", "─", "─┼─", "─┤"],
    bottom: ["└─", "─", "─┴─", "─┘"],
  },
  table: { bar: "|", top: plainRule, middle: plainRule, bottom: plainRule },
  markdown: { bar: "|", middle: ["|-", "-", "-|-", "-|"] },
  column: { bar: "", middle: ["", "-", "  ", ""] },
};

export const isColumnar = (mode: string): boolean => Object.hasOwn(FRAMES, mode);

export interface Layout {
  mode: string;
  hasHeader: boolean;
  /** From `.width`. A negative one aligns to the right. */
  widths: number[];
  /** Where other columns wrap, or 0. */
  wrap: number;
}

function widthOf(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length;
  let width = 0;
  for (const each of text) width += /[\p{Mn}\p{Cf}]/u.test(each) ? 0 : WIDE.test(each) ? 2 : 1;
  return width;
}

function linesOf(text: string, most: number): string[] {
  if (text.length <= most && /^[ -~]*$/.test(text)) return [text];
  return text
    .replace(/\r?\n$/, "")
    .split(/\r?\n/)
    .flatMap((whole) => {
      const lines = [];
      let [line, width] = ["", 0];
      for (const character of whole) {
        if (width >= most) {
          lines.push(line);
          [line, width] = ["", 0];
        }
        const added = character === "\t" ? " ".repeat(8 - (width % 8)) : character;
        line += added;
        width += widthOf(added);
      }
      return [...lines, line];
    });
}

export function* layOut(names: string[], rows: string[][], layout: Layout): Generator<string> {
  const { mode, hasHeader, widths: given, wrap } = layout;
  const { bar, top, middle, bottom } = FRAMES[mode] as (typeof FRAMES)[string];
  const split = (row: string[]) =>
    row.map((text, at) => linesOf(text, Math.abs(given[at] ?? 0) || wrap || Infinity));
  const head = split(names).map(([first = ""]) => first);
  const body = rows.map(split);
  const widths = head.map((name, at) =>
    body.reduce(
      (most, row) => (row[at] ?? []).reduce((each, line) => Math.max(each, widthOf(line)), most),
      Math.max(widthOf(name), Math.abs(given[at] ?? 0)),
    ),
  );

  const rule = ([left, filling, joint, right]: Rule) =>
    `${left}${widths.map((width) => filling.repeat(width)).join(joint)}${right}\n`;
  function line(texts: string[], isCentred = false): string {
    const cells = texts.map((text, at) => {
      const room = (widths[at] ?? 0) - widthOf(text);
      const before = isCentred ? room >> 1 : (given[at] ?? 0) < 0 ? room : 0;
      return " ".repeat(before) + text + " ".repeat(room - before);
    });
    return bar ? `${bar} ${cells.join(` ${bar} `)} ${bar}\n` : `${cells.join("  ")}\n`;
  }

  if (top) yield rule(top);
  if (bar || hasHeader) yield line(head, bar !== "") + rule(middle);
  const hasTallRow = body.some((row) => row.some(({ length }) => length > 1));
  for (const [index, row] of body.entries()) {
    if (index > 0 && hasTallRow && mode !== "markdown") yield bar ? rule(middle) : "\n";
    for (let at = 0; row.some(({ length }) => at < length); at++)
      yield line(row.map((lines) => lines[at] ?? ""));
  }
  if (bottom) yield rule(bottom);
}
