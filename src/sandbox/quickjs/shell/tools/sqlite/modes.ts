import { type Cell, textCell, textOf, toCsv, toHtml, toJson, toLiteral } from "./cells";
import { isColumnar, type Layout, layOut } from "./columns";

/** A name may be shortened, and then means the first that starts so. */
export const MODES =
  "ascii box column csv html insert json line list markdown qbox quote tabs table".split(" ");

export interface Style extends Layout {
  separator: string;
  newline: string;
  nullText: string;
  /** For `.mode insert`. */
  table: string;
  /** Whether columns show values as SQL. */
  isQuoted: boolean;
  quoteName(name: string): string;
}

/** The text of a result, piece by piece. One with no rows has none. */
export function* format(names: string[], rows: Iterable<Cell[]>, style: Style): Generator<string> {
  const { mode, separator, newline, hasHeader } = style;
  const plain = (cell: Cell) => textOf(cell) ?? style.nullText;
  if (isColumnar(mode)) {
    const texts = Array.from(rows, (row) => row.map(style.isQuoted ? toLiteral : plain));
    if (texts.length > 0) yield* layOut(names, texts, style);
    return;
  }

  const separated = (row: Cell[], write: (cell: Cell) => string) =>
    row.map(write).join(separator) + newline;
  const tagged = (row: Cell[], tag: string) =>
    `<TR>${row.map((cell) => `<${tag}>${toHtml(plain(cell))}</${tag}>\n`).join("")}</TR>\n`;
  const nameWidth = Math.max(5, ...names.map(({ length }) => length));
  const keys = names.map((name) => JSON.stringify(name));

  function write(row: Cell[], index: number): string {
    if (mode === "quote") return separated(row, toLiteral);
    if (mode === "html") return tagged(row, index < 0 ? "TH" : "TD");
    if (mode === "csv")
      return separated(row, (cell) =>
        cell.value === null ? style.nullText : toCsv(plain(cell), separator),
      );
    if (mode === "json")
      return `${index > 0 ? ",\n" : "["}{${row.map((cell, at) => `${keys[at]}:${toJson(cell)}`)}}`;
    if (mode === "insert") {
      const columns = hasHeader ? `(${names.map(style.quoteName)})` : "";
      return `INSERT INTO ${style.quoteName(style.table)}${columns} VALUES(${row.map(toLiteral)});\n`;
    }
    if (mode !== "line") return separated(row, plain);
    const lines = row.map((cell, at) => `${names[at]?.padStart(nameWidth)} = ${plain(cell)}`);
    return (index > 0 ? newline : "") + lines.join(newline) + newline;
  }

  let count = 0;
  try {
    for (const row of rows) {
      if (count === 0 && hasHeader && !/^(json|insert|line)$/.test(mode))
        yield write(names.map(textCell), -1);
      yield write(row, count++);
    }
  } finally {
    if (mode === "json" && count > 0) yield "]\n";
  }
}

/** The rows of EXPLAIN QUERY PLAN, as a tree. */
export function* planOf(rows: Cell[][], parent = "0", indent = ""): Generator<string> {
  if (indent === "" && rows.length > 0) yield "QUERY PLAN\n";
  const own = rows.filter((row) => row[1]?.text === parent);
  for (const [index, [id, , , detail]] of own.entries()) {
    const isLast = index === own.length - 1;
    yield `${indent}${isLast ? "`--" : "|--"}${detail?.text}\n`;
    yield* planOf(rows, id?.text, indent + (isLast ? "   " : "|  "));
  }
}
