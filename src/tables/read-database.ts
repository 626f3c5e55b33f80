import { checkCellCount } from "./layout";
import type { ReadOptions } from "./options";
import { type Connection, SqliteError } from "./sqlite/connection";
import type { Disk } from "./sqlite/database-file";
import type { Journals } from "./sqlite/journals";
import { Sqlite } from "./sqlite/sqlite";
import { quoteName, type SqlValue } from "./sqlite/values";
import { isInWalMode } from "./sqlite/wal";
import { compileSqlite } from "./sqlite/wasm";
import { chosenNames, refuseTextOptions, storedColumn } from "./stored";
import { badTable, counted, listed, type Note, quoted, type Table } from "./table";

const MEMORY_BYTES = 512 * 1024 * 1024;
const MAX_ROWS = 5_000_000;

/** An empty database in memory, and a way to attach files that it can never change. */
export async function startReader() {
  const files = new Map<string, Uint8Array>();
  const nothing = () => {};
  const disk: Disk = {
    resolve: (name) => name,
    read: (path) => files.get(path),
    ...{ create: nothing, remove: nothing, replace: nothing, count: nothing },
  };
  const sqlite = new Sqlite(await compileSqlite(), { memoryBytes: MEMORY_BYTES });
  // Old views have "text" in double quotes.
  const connection = sqlite.open(":memory:", { disk, takesDoubleQuotedText: true });
  function attach(name: string, bytes: Uint8Array, journals: Journals): void {
    files.set(name, bytes);
    for (const [ending, journal] of journals) files.set(name + ending, journal);
    connection.all(`ATTACH ? AS ${quoteName(name)}`, name);
  }
  return { connection, attach };
}

/** Tables, in the order of their making, and then views. SQLite's own are left out. */
export const tablesIn = (connection: Connection, schema: string): string[] =>
  connection
    .all(
      `SELECT own.name FROM ${quoteName(schema)}.sqlite_schema own
       JOIN pragma_table_list list ON list.schema = ? AND list.name = own.name
       WHERE own.type IN ('table', 'view') AND list.type != 'shadow' AND own.name NOT GLOB 'sqlite_*'
       ORDER BY own.type, own.rowid`,
      schema,
    )
    .map(String);

function aboutJournals(bytes: Uint8Array, journals: Journals): Note[] {
  if (!isInWalMode(bytes) || journals.some(([ending]) => ending === "-wal")) return [];
  const text =
    "It is in WAL mode. If it was copied while in use, its latest changes are in a -wal file, which is not beside it.";
  return [{ text, isMinor: true }];
}

export async function readDatabase(
  bytes: Uint8Array,
  options: ReadOptions,
  journals: Journals,
  notes: Note[],
): Promise<Table> {
  refuseTextOptions(options, "A database");
  const { connection, attach } = await startReader();
  try {
    attach("file", bytes, journals);
    notes.push(...aboutJournals(bytes, journals));
    return read(connection, options, notes);
  } catch (error) {
    if (!(error instanceof SqliteError)) throw error;
    throw badTable(`SQLite cannot read it: ${error.message.replace(/\.?$/, ".")}`);
  }
}

function read(connection: Connection, options: ReadOptions, notes: Note[]): Table {
  const names = tablesIn(connection, "file");
  const { sheet = 1 } = options;
  if (names.length === 0 && options.sheet === undefined) return { columns: [], rowCount: 0, notes };
  const chosen =
    typeof sheet === "number"
      ? names[sheet - 1]
      : names.find((name) => name.toLowerCase() === sheet.toLowerCase());
  if (chosen === undefined)
    throw badTable(`It has no table or view ${quoted(sheet)}. It has ${listed(names, 50)}.`);
  if (options.sheet === undefined && names.length > 1) {
    const text = `The rows are those of ${quoted(chosen)}. It also has ${listed(names.slice(1))}.`;
    const next = { label: `Read ${names[1]}`, options: { sheet: names[1] } };
    notes.push({ text, choices: [next], isMinor: true });
  }

  const from = `FROM file.${quoteName(chosen)}`;
  const whole = connection.prepare(`SELECT * ${from}`);
  const [allNames, types] = [whole.names, whole.columns("decltype")];
  const wanted = chosenNames(allNames, options);
  // With other columns, SQLite might read an index, and so give the rows in another order.
  const places = wanted.map((name) => allNames.indexOf(name));
  const cells = wanted.map((): SqlValue[] => []);
  let rowCount = 0;
  while (whole.step()) {
    if (++rowCount > MAX_ROWS)
      throw badTable(`${quoted(chosen)} has over ${counted(MAX_ROWS, "row")}. Query it with SQL.`);
    checkCellCount(rowCount, wanted.length);
    const row = whole.row();
    for (const [index, place] of places.entries()) cells[index]?.push(row[place] ?? null);
  }
  const columns = wanted.map((name, index) => {
    const declared = /^bool/i.test(types[allNames.indexOf(name)] ?? "") ? "boolean" : undefined;
    return storedColumn({ name, cells: cells[index] ?? [], declared }, options, notes);
  });
  return { columns, rowCount, notes, sheets: { names, chosen } };
}
