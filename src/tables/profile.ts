import { isDatabasePath } from "./formats";
import { READ_OPTION_NAMES } from "./options";
import type { ProfileHints } from "./protocol";
import { type Column, counted, listed, noteToText, quoted, type Table, textOf } from "./table";

const SAMPLE_ROWS = 5;
const FEW_VALUES = 8;
const MAX_LENGTH = 6000;
const MANY_ROWS = 500_000;
const FOR_LARGE =
  "So many rows may not fit in memory. Read them with columns, offset and limit, or loadTable them into SQLite.";
const FOR_SQL = "Sheets are its tables. For SQL, use node:sqlite, or sqlite3 in the shell.";

/** What the model is told about a table. Its length does not grow with the table's. */
export function profile(table: Table, path: string, options: object, hints: ProfileHints): string {
  const { columns, rowCount, notes, sheets } = table;
  const sheet = sheets ? `, sheet ${quoted(sheets.chosen)}` : "";
  const head = [
    `${path}${sheet}: ${counted(rowCount, "row")}, ${counted(columns.length, "column")}.`,
    ...(sheets && sheets.names.length > 1 ? [`Sheets: ${listed(sheets.names)}.`] : []),
  ];
  const args = [path, ...(Object.keys(options).length > 0 ? [options] : [])].map((value) =>
    JSON.stringify(value),
  );
  const usage = [
    hints.hasModule
      ? `In run_js: import { readTable } from "fumehood:data"; const rows = await readTable(${args.join(", ")});\nRows are objects. Dates are ISO text, and empty cells null.`
      : 'This sandbox has no "fumehood:data". In code, parse the file with an npm package.',
    ...(hints.hasModule && isDatabasePath(path) ? [FOR_SQL] : []),
    `Options: ${READ_OPTION_NAMES.join(", ")}.`,
  ];

  const isLarge = hints.hasModule && !isDatabasePath(path) && rowCount > MANY_ROWS;
  const foot = [...(hints.isRepeat ? [] : usage), ...(isLarge ? [FOR_LARGE] : [])];

  let room = Math.min(hints.maxLength, MAX_LENGTH) - [...head, ...foot].join("\n").length;
  /** As many lines as fit in a share of the room that is left. */
  function section<Item>(
    title: string,
    items: Item[],
    share: number,
    toLine: (item: Item) => string,
  ) {
    const lines: string[] = [];
    let length = 0;
    for (const item of items) {
      const line = toLine(item);
      if (length + line.length > room * share - 60) break;
      lines.push(line);
      length += line.length + 1;
    }
    const left = items.length - lines.length;
    const all =
      items.length === 0 ? [] : [title, ...lines, ...(left ? [`… and ${left} more`] : [])];
    room -= all.join("\n").length + 1;
    return { lines: all, count: lines.length };
  }

  // What needs a decision comes first.
  const byUrgency = notes.toSorted((a, b) => (b.choices?.length ?? 0) - (a.choices?.length ?? 0));
  const assumed = section("Notes:", byUrgency, 0.5, (note) => `- ${noteToText(note)}`);
  const described = section("Columns:", columns, 0.7, describe);
  const first = Array.from({ length: Math.min(SAMPLE_ROWS, rowCount) }, (_, row) => row);
  const sample = section("First rows:", first, 1, (row) => {
    const cells = columns.slice(0, described.count).map(({ values }) => values[row] ?? null);
    const isText = (cell: unknown) => cell !== null && /string|object/.test(typeof cell);
    return `[${cells.map((cell) => (isText(cell) ? quoted(cell) : String(cell))).join(",")}]`;
  });
  return [...head, ...described.lines, ...sample.lines, ...assumed.lines, ...foot].join("\n");
}

function describe({ name, type, values }: Column): string {
  const filled = values.filter((value) => value !== null && value !== "");
  const facts: string[] = [type];
  if (filled.length < values.length) facts.push(`${values.length - filled.length} empty`);
  if (filled.length > 0 && (type === "number" || type === "date")) {
    let [least = 0, most = least] = filled as (number | string)[];
    for (const value of filled as (number | string)[]) {
      if (value < least) least = value;
      if (value > most) most = value;
    }
    facts.push(`${least} to ${most}`);
  } else if (filled.length > 0 && type === "text") {
    const distinct = [...new Set(filled.map(textOf))];
    const isFew = distinct.length <= FEW_VALUES && distinct.length < filled.length;
    facts.push(isFew ? `one of ${listed(distinct)}` : `${distinct.length} distinct`);
  }
  return `- ${quoted(name, 120)}: ${facts.join(", ")}`;
}
