import { messageOf } from "../base/failure";
import { checkCellCount, findTable, nameColumns } from "./layout";
import { isInexact } from "./numbers";
import { isRecord, type ReadOptions } from "./options";
import { badTable, type Cells, listed, type Note, quoted, type Value } from "./table";
import { withoutTotals } from "./totals";

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*|NaN|-?Infinity/g;

interface Items extends Pick<Cells, "placeOf" | "sheets"> {
  items: unknown[];
}

/** Rows are objects, or lists under a header. */
export function readJson(
  text: string,
  byLine: boolean,
  options: ReadOptions,
  notes: Note[],
): Cells {
  const { items, placeOf, sheets } =
    byLine && !/^\s*\[\s*\{/.test(text) ? readLines(text) : readWhole(text, options, notes);
  if (items.length > 0 && items.every(Array.isArray)) {
    return { ...findTable({ grid: items, placeOf }, options, notes), sheets, typing: "json" };
  }
  const keys = new Set<string>();
  const records = items.map((item, index) => {
    if (!isRecord(item)) {
      const found = quoted(JSON.stringify(item));
      throw badTable(`Each row must be an object, but ${placeOf(index)} is ${found}.`);
    }
    for (const key of Object.keys(item)) keys.add(key);
    return item as Record<string, Value>;
  });
  const labels = [...keys];
  checkCellCount(records.length, labels.length);
  const rows = records.map((record) =>
    labels.map((key) => (Object.hasOwn(record, key) ? (record[key] ?? null) : null)),
  );
  const all = [...rows.keys()].filter((index) => !options.skipRows?.includes(index + 1));
  const body = withoutTotals({ grid: rows, placeOf }, all, options, notes);
  return {
    names: nameColumns(labels, notes),
    rows: body.map((index) => rows[index] ?? []),
    placeOf: (row) => placeOf(body[row] ?? 0),
    sheets,
    typing: "json",
  };
}

function readLines(text: string): Items {
  const lines: number[] = [];
  const items = text.split(/\r\n?|\n/).flatMap((line, index) => {
    if (line.trim() === "") return [];
    lines.push(index + 1);
    try {
      return [parseExactly(line)];
    } catch (error) {
      const reason = messageOf(error).replace(/ \(line .*/, "");
      throw badTable(`The JSON on line ${index + 1} is not valid: ${reason}.`, {
        label: "Read it as one JSON value",
        options: { format: "json" },
      });
    }
  });
  return { items, placeOf: (row) => `line ${lines[row]}` };
}

/** The lists in an object are its sheets. */
function readWhole(text: string, { sheet }: ReadOptions, notes: Note[]): Items {
  const placeOf = (row: number) => `item ${row + 1}`;
  let value: unknown;
  try {
    value = parseExactly(text);
  } catch (error) {
    if (/^\s*\{.*\}\s*[\r\n]\s*\{/.test(text)) return readLines(text);
    throw badTable(`It is not valid JSON: ${messageOf(error).replace(/\s+/g, " ")}.`);
  }
  if (Array.isArray(value)) return { items: value, placeOf };
  const lists = Object.entries(isRecord(value) ? value : {}).flatMap(([name, items]) =>
    Array.isArray(items) && typeof items[0] === "object" ? [{ name, items }] : [],
  );
  if (lists.length === 0) throw badTable('It holds no list of rows, such as [{ "a": 1 }].');
  const names = lists.map(({ name }) => name);
  const list = lists[typeof sheet === "string" ? names.indexOf(sheet) : (sheet ?? 1) - 1];
  if (!list) throw badTable(`It has no list ${quoted(sheet)}. Its lists are ${listed(names)}.`);
  if (sheet === undefined)
    notes.push({
      text: `The rows are the list ${quoted(list.name)}.`,
      isMinor: names.length === 1,
    });
  return { items: list.items, placeOf, sheets: { names, chosen: list.name } };
}

/** Keeps as text digits that a number would lose, and the NaN and Infinity that Python writes. */
export function parseExactly(text: string): unknown {
  if (!/[\d.]{16}|NaN|Infinity/.test(text)) return JSON.parse(text);
  const isKept = (part: string) => isInexact(part) || /^-?[NI]/.test(part);
  return JSON.parse(text.replace(STRING_OR_NUMBER, (part) => (isKept(part) ? `"${part}"` : part)));
}
