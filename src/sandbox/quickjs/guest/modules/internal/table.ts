import type inspection from "./inspect";

declare const require: (name: "node:internal/inspect") => typeof inspection;

const { getStringWidth, inspect } = require("node:internal/inspect");

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null;

function show(value: unknown): string {
  const isLarge = isObject(value) && !Array.isArray(value) && Object.keys(value).length > 2;
  const options = { depth: isLarge ? -1 : 0, maxArrayLength: 3, breakLength: Infinity };
  return inspect(value, options);
}

function toCells(data: object, only?: string[]): string[][] {
  if (data instanceof Map) {
    const rows = [...data].map(([key, value], index) => [`${index}`, show(key), show(value)]);
    return [["(iteration index)", "Key", "Values"], ...rows];
  }
  if (data instanceof Set) {
    const rows = [...data].map((value, index) => [`${index}`, show(value)]);
    return [["(iteration index)", "Values"], ...rows];
  }
  const values: unknown[] = Object.values(data);
  const columns = only ?? [...new Set(values.filter(isObject).flatMap(Object.keys))];
  const hasPlainValues = !values.every(isObject);
  const rows = Object.entries(data).map(([index, row]) => [
    index,
    ...columns.map((key) => (isObject(row) && Object.hasOwn(row, key) ? show(row[key]) : "")),
    ...(hasPlainValues ? [isObject(row) ? "" : show(row)] : []),
  ]);
  return [["(index)", ...columns, ...(hasPlainValues ? ["Values"] : [])], ...rows];
}

/** The text of `console.table`. */
export default function table(data: object, columns?: string[]): string {
  const [head = [], ...body] = toCells(data, columns);
  const widths = head.map((title, column) =>
    body.reduce(
      (width, row) => Math.max(width, getStringWidth(row[column] ?? "")),
      getStringWidth(title),
    ),
  );
  const rule = (left: string, middle: string, right: string) =>
    left + widths.map((width) => "─".repeat(width + 2)).join(middle) + right;
  const pad = (cell: string, width: number) => cell + " ".repeat(width - getStringWidth(cell));
  const line = (row: string[]) =>
    `│ ${widths.map((width, column) => pad(row[column] ?? "", width)).join(" │ ")} │`;
  return [
    rule("┌", "┬", "┐"),
    line(head),
    rule("├", "┼", "┤"),
    ...body.map(line),
    rule("└", "┴", "┘"),
  ].join("\n");
}
