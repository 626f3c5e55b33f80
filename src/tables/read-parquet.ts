import { parquetMetadata, parquetRead, parquetSchema, type SchemaElement } from "hyparquet";
import { decompressLz4Raw, compressors as usual } from "hyparquet-compressors";
import { messageOf } from "../base/failure";
import { arrowRemarks } from "./arrow-schema";
import { checkCellCount } from "./layout";
import type { ReadOptions } from "./options";
import { checkPages } from "./parquet-checksums";
import { type Convert, dateText, takeOver, timestampText } from "./parquet-types";
import { parseExactly } from "./read-json";
import { chosenNames, refuseTextOptions, storedColumn } from "./stored";
import { badTable, type Column, type Note, quoted, type Table, TableFailure } from "./table";

const NO_ZONE = "the file does not say which zone its times are in. Spark writes UTC.";

type Tree = ReturnType<typeof parquetSchema>;

/** The library's LZ4 fails on an empty page, such as the dictionary of a column with no values. */
const compressors: typeof usual = {
  ...usual,
  LZ4_RAW: (bytes, length) => (length > 0 ? decompressLz4Raw(bytes, length) : new Uint8Array()),
};

export async function readParquet(
  bytes: Uint8Array,
  options: ReadOptions,
  notes: Note[],
): Promise<Table> {
  refuseTextOptions(options, "A Parquet file");
  if (options.sheet !== undefined) throw badTable("It has no sheets. Leave out the option sheet.");
  if (String.fromCharCode(...bytes.subarray(0, 4)) === "PARE")
    throw badTable("It is an encrypted Parquet file. Save it again without encryption.");
  try {
    return await read(new Uint8Array(bytes).buffer, options, notes);
  } catch (error) {
    if (error instanceof TableFailure) throw error;
    throw badTable(
      `It is a Parquet file that is damaged, cut short, encrypted or of a kind that cannot be read (${messageOf(error)}).`,
    );
  }
}

async function read(file: ArrayBuffer, options: ReadOptions, notes: Note[]): Promise<Table> {
  const metadata = parquetMetadata(file);
  const rowCount = Number(metadata.num_rows);
  const trees = parquetSchema(metadata).children;
  const allNames = trees.map(({ element }) => element.name);
  const repeated = allNames.find((name, index) => allNames.indexOf(name) !== index);
  if (repeated !== undefined) throw badTable(`Two of its columns are named ${quoted(repeated)}.`);
  const names = chosenNames(allNames, options);
  checkCellCount(rowCount, names.length);
  const arrow = metadata.key_value_metadata?.find(({ key }) => key === "ARROW:schema");
  const remarks = arrowRemarks(arrow?.value);

  const columns: Column[] = [];
  for (const name of names) {
    checkPages(file, metadata, name);
    const tree = trees[allNames.indexOf(name)] as Tree;
    const declared = declaredType(tree.element);
    const convert = converter(tree);
    const cells = new Array<unknown>(rowCount).fill(null);
    let count = 0;
    const chunks: { columnData: ArrayLike<unknown>; rowStart: number }[] = [];
    await parquetRead({
      ...{ file, metadata, compressors, columns: [name], utf8: false },
      parsers: {
        dateFromDays: dateText,
        jsonFromBytes: (bytes) => bytes && parseExactly(new TextDecoder().decode(bytes)),
        // The rest are taken over. This is for the 96 bits that Spark and Impala write.
        timestampFromNanoseconds: (time) => timestampText(time, 9),
      },
      onChunk: (chunk) => chunks.push(chunk),
      // Without it, nested columns may not have arrived when the reading ends.
      onComplete: tree.children.length > 0 ? () => {} : undefined,
    });
    for (const { columnData, rowStart } of chunks) {
      for (let row = 0; row < columnData.length; row++, count++) {
        const cell = columnData[row];
        cells[rowStart + row] = convert && cell != null ? convert(cell) : cell;
      }
    }
    if (count !== rowCount) throw new Error(`${name} has ${count} of ${rowCount} rows`);
    columns.push(storedColumn({ name, cells, declared }, options, notes));
    const remark = remarks.get(name) ?? (tree.element.type === "INT96" && !arrow && NO_ZONE);
    if (remark) notes.push({ text: `${quoted(name)}: ${remark}` });
  }
  return { columns, rowCount, notes };
}

function declaredType({ converted_type, logical_type, type }: SchemaElement) {
  const kind = logical_type?.type ?? converted_type ?? type ?? "";
  if (/^(DATE|TIMESTAMP|INT96)/.test(kind)) return "date";
  if (/^(INT(EGER|_|\d)|UINT|FLOAT|DOUBLE|DECIMAL)/.test(kind)) return "number";
  return kind === "BOOLEAN" ? "boolean" : kind === "JSON" ? "json" : "text";
}

/** What a value of this part of the schema needs, if anything. */
function converter({ element, children }: Tree): Convert | undefined {
  const kind = element.logical_type?.type ?? element.converted_type;
  if (kind === "VARIANT") return undefined;
  const each = (convert?: Convert): Convert | undefined =>
    convert && ((list) => Array.from(list as unknown[], (item) => apply(convert, item)));
  const [inner] = children;
  let convert: Convert | undefined;
  if (!inner) convert = takeOver(element);
  else if (kind === "LIST") {
    const [item] = inner.children.length === 1 ? inner.children : [];
    convert = item ? each(converter(item)) : converter(inner);
  } else if (kind === "MAP") {
    const value = inner.children[1] && converter(inner.children[1]);
    const key = inner.children[0] && converter(inner.children[0]);
    // A key has become text by now.
    const toKey = (text: string) => (key && /^-?\d+$/.test(text) ? key(BigInt(text)) : text);
    convert = (map) =>
      Object.fromEntries(
        Object.entries(Object(map)).map(([text, item]) => [toKey(text), apply(value, item)]),
      );
  } else {
    const fields = children.map((child) => [child.element.name, converter(child)] as const);
    convert = (record) =>
      Object.fromEntries(fields.map(([key, own]) => [key, apply(own, Object(record)[key])]));
  }
  return element.repetition_type === "REPEATED" ? each(convert) : convert;
}

const apply = (convert: Convert | undefined, value: unknown): unknown =>
  convert && value != null ? convert(value) : value;
