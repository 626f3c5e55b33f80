// Puts a chart's data into its specification, and catches the mistakes that would draw an empty one.
import { isJsonObject } from "../log/events";
import { isTablePath } from "../tables/formats";
import { readTable, rowsOf } from "../tables/read-table";
import { toText } from "../workspace/files";
import { type Job, partsOf, type Spec, unescaped } from "./chart";
import { fitValues, parsersFor } from "./chart-values";

const MAX_SEQUENCE = 100_000;
const ROWS_SAMPLED = 1000;

/** These make fields whose names are not in the specification. */
const OPAQUE = [
  "pivot",
  "lookup",
  "density",
  "quantile",
  "regression",
  "sequence",
  "graticule",
  "sphere",
  "fold",
];

/** Gives warnings about values that will be left out or misread. */
export async function inlineData({ spec, files }: Job): Promise<string[]> {
  for (const data of dataOf(spec)) {
    checkSequence(data.sequence);
    const file = typeof data.url === "string" && files.get(data.url);
    if (!file) continue;
    delete data.url;
    const { type, parse } = isJsonObject(data.format) ? data.format : ({} as Spec);
    if (isTablePath(file.path)) {
      const rows = rowsOf(await readTable(file.bytes, file.path));
      Object.assign(data, { values: rows, format: { parse: parsersFor(rows, parse) } });
    } else if (/^[cdt]sv$/.test(String(type))) data.values = toText(file.bytes);
    else data.values = parseJson(file.path, file.bytes);
  }
  const tables = [
    ...dataOf(spec).flatMap(({ values }) => (values ? [values] : [])),
    ...Object.values(spec.datasets ?? {}),
  ];
  const rows = tables.map((table) => (Array.isArray(table) ? table.filter(isJsonObject) : []));
  if (rows.length > 0 && rows.every(({ length }) => length > 0)) checkFields(spec, rows);
  return fitValues(spec, rows.flat());
}

const dataOf = (spec: Spec): Spec[] =>
  [...partsOf(spec)].flatMap(([key, part]) => (key === "data" ? [part] : []));

function parseJson(path: string, bytes: Uint8Array): unknown {
  try {
    return JSON.parse(toText(bytes)?.replace(/^\uFEFF/, "") ?? "");
  } catch (cause) {
    throw new Error(`${path} is neither a table nor JSON.`, { cause });
  }
}

function checkSequence(sequence: unknown): void {
  if (!isJsonObject(sequence)) return;
  const length = (Number(sequence.stop) - Number(sequence.start)) / Number(sequence.step ?? 1);
  if (!(length <= MAX_SEQUENCE))
    throw new Error(
      `A sequence needs a start and a stop, and at most ${MAX_SEQUENCE.toLocaleString("en")} steps.`,
    );
}

function checkFields(spec: Spec, tables: Spec[][]): void {
  const parts = [...partsOf(spec)].map(([, part]) => part);
  if (parts.some((part) => OPAQUE.some((key) => key in part))) return;
  const columns = new Set(
    tables.flatMap((rows) => rows.slice(0, ROWS_SAMPLED).flatMap(Object.keys)),
  );
  const made = parts.flatMap(({ as }) => as ?? []).map(String);
  for (const { field, aggregate } of parts) {
    // A count reads no field.
    if (aggregate === "count") continue;
    if (typeof field !== "string" || field === "*" || made.some((name) => field.startsWith(name)))
      continue;
    // To Vega-Lite, a dot, a bracket or a quote leads into an object.
    const [first = ""] = /^(?:\\.|[^.['"])*/.exec(field) ?? [];
    if (first === "" || (columns.has(unescaped(first)) && !(first !== field && columns.has(field))))
      continue;
    const escaped = JSON.stringify(field.replace(/[.[\]'"]/g, "\\$&"));
    const known = [...columns]
      .slice(0, 40)
      .map((name) => JSON.stringify(name))
      .join(", ");
    throw new Error(
      columns.has(field)
        ? `Write the field ${JSON.stringify(field)} as ${escaped}.`
        : `Its data has no field ${JSON.stringify(field)}. It has ${known}.`,
    );
  }
}
