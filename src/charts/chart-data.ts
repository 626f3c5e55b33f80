// Puts a chart's data into its specification, and catches the mistakes that would draw an empty one.
import { isJsonObject } from "../log/events";
import { isTablePath } from "../tables/formats";
import { READ_OPTION_NAMES } from "../tables/options";
import { readTable, rowsOf } from "../tables/read-table";
import { noteToText } from "../tables/table";
import { toText } from "../workspace/files";
import { type Chart, type Job, partsOf, type Spec } from "./chart";
import { checkFields } from "./chart-fields";
import { fitValues, parsersFor } from "./chart-values";

const MAX_SEQUENCE = 100_000;
const DATA_KEYS = ["url", "values", "name", "format", "sequence", "sphere", "graticule"];
const FORMAT_KEYS = ["type", "parse", "property", "feature", "mesh", "delimiter"];

/** The warnings are about values that will be left out or misread. */
export async function inlineData({ spec, files }: Job): Promise<Pick<Chart, "warnings" | "notes">> {
  const notes = new Map<string, Chart["notes"][number]>();
  for (const data of dataOf(spec)) {
    checkSequence(data.sequence);
    const options = takeOptions(data);
    const file = typeof data.url === "string" && files.get(data.url);
    const { type, parse, delimiter } = Object(data.format) as Spec;
    const isText = /^[cdt]sv$/.test(String(type));
    const [option] = Object.keys(options);
    if (!file) {
      if (option) throw new Error(`The option ${option} is for a table that data.url names.`);
      continue;
    }
    delete data.url;
    if (!isTablePath(file.path) && !isText && !option) {
      data.values = parseJson(file.path, file.bytes);
      continue;
    }
    const format = isText && !isTablePath(file.path) ? (type === "tsv" ? "tsv" : "csv") : undefined;
    const table = await readTable(
      file.bytes,
      file.path,
      { format, delimiter, ...options },
      { journals: file.journals },
    );
    const rows = rowsOf(table);
    Object.assign(data, { values: rows, format: { parse: parsersFor(rows, parse) } });
    for (const note of table.notes) {
      const named = { ...note, text: `${file.path}: ${note.text}` };
      notes.set(named.text, { ...named, forModel: noteToText(named) });
    }
  }
  checkFields(spec);
  const tables = [
    ...dataOf(spec).flatMap(({ values }) => (values ? [values] : [])),
    ...Object.values(spec.datasets ?? {}),
  ];
  const rows = tables.flatMap((table) => (Array.isArray(table) ? table.filter(isJsonObject) : []));
  return { warnings: fitValues(spec, rows), notes: [...notes.values()] };
}

/** Takes the reader's options out of `data`, or out of its format. Vega-Lite would ignore them. */
function takeOptions(data: Spec): Spec {
  const options: Spec = {};
  // The reader's own option of this name is text.
  const format = isJsonObject(data.format) ? data.format : undefined;
  const own = format ? DATA_KEYS : DATA_KEYS.filter((key) => key !== "format");
  for (const [part, keys] of [
    [format ?? {}, FORMAT_KEYS],
    [data, own],
  ] as const) {
    for (const key of Object.keys(part).filter((key) => !keys.includes(key))) {
      if (!READ_OPTION_NAMES.includes(key)) {
        const known = [...new Set([...keys, ...READ_OPTION_NAMES])].join(", ");
        throw new Error(
          `${part === data ? "data" : "data.format"} has no key ${JSON.stringify(key)}. There are: ${known}.`,
        );
      }
      options[key] = part[key];
      delete part[key];
    }
  }
  return options;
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
