// The module "fumehood:data". `worker/table-calls.ts` is the other half.
import type { PastRead, TableHead } from "../../../system-calls";
import { call } from "../../bridge";
import { invalidArgument } from "../../errors";
import type { inTurn as InTurn } from "../../host";

declare const require: (name: "node:internal/turns") => typeof InTurn;

const inTurn = require("node:internal/turns");
const ROWS_PER_BATCH = 2000;
const MAX_PAST_READS = 20;

/** Writing needs what objects do not keep: the order of the columns, and how the file was read. */
let reads: PastRead[] = [];

async function readTable(path: unknown, options?: unknown): Promise<object[]> {
  const file = toPath(path);
  return inTurn(
    () => call("startTableRead", file, options),
    (head) => {
      const { names, notes, path } = head as TableHead;
      const others = reads.filter((read) => read.path !== path || `${read.names}` !== `${names}`);
      reads = [...others.slice(-MAX_PAST_READS), { names, path, options: { ...Object(options) } }];
      const rows: object[] = [];
      const addRows = rowMaker(names);
      for (let json = call("takeRows"); json; json = call("takeRows"))
        addRows(rows, JSON.parse(json));
      return Object.defineProperty(rows, "notes", {
        value: notes,
        writable: true,
        configurable: true,
      });
    },
  );
}

/** An object literal is the fastest way to make a row. Names enter it as JSON strings. */
function rowMaker(names: string[]): (rows: object[], columns: unknown[][]) => void {
  const key = (name: string) => (name === "__proto__" ? '["__proto__"]' : JSON.stringify(name));
  const cells = names.map((name, index) => `${key(name)}: columns[${index}][i]`);
  const loop = `for (let i = 0, n = columns[0].length; i < n; i++) rows.push({ ${cells.join()} })`;
  return new Function("rows", "columns", loop) as ReturnType<typeof rowMaker>;
}

async function writeTable(path: unknown, rows: unknown, options?: unknown): Promise<void> {
  const file = toPath(path);
  const isList = Array.isArray(rows);
  const sheets = isList ? [rows] : Object.values(rows ?? {});
  if (sheets.length === 0 || !sheets.every(Array.isArray)) {
    throw new TypeError(
      'The rows must be a list, such as [{ name: "Ann" }], or for .xlsx an object of lists by sheet.',
    );
  }
  // Now, since the caller may go on to change the rows.
  const batches = sheets.map(toBatches);
  await inTurn(
    () => {
      for (const [sheet, texts] of batches.entries()) {
        for (const json of texts.splice(0)) call("giveRows", sheet, json);
      }
      return call("startTableWrite", file, isList ? null : Object.keys(Object(rows)), {
        options,
        reads,
      });
    },
    () => {},
  );
}

function toBatches(rows: unknown[]): string[] {
  function toCell(this: Record<string, unknown>, key: string, value: unknown): unknown {
    if (typeof value === "string" || Number.isFinite(value)) return value;
    if (typeof value === "bigint") return String(value);
    if (value === undefined) return null;
    const original = this[key];
    const isLost = value instanceof Map || value instanceof Set || value instanceof Promise;
    if (!isLost && typeof value !== "number" && !(original instanceof Date)) return value;
    const index = rows.indexOf(this);
    const place = index < 0 ? "A row" : `rows[${index}][${JSON.stringify(key)}]`;
    throw new TypeError(
      `${place} is ${original}, which a table cannot hold. Use null for an empty cell.`,
    );
  }
  return Array.from({ length: Math.ceil(rows.length / ROWS_PER_BATCH) }, (_, batch) =>
    JSON.stringify(rows.slice(batch * ROWS_PER_BATCH, (batch + 1) * ROWS_PER_BATCH), toCell),
  );
}

async function loadTable(database: unknown, path: unknown, options?: unknown): Promise<unknown> {
  const connection = Object(database)[Symbol.for("fumehood.connection")];
  if (typeof connection !== "function")
    throw new TypeError(
      'loadTable takes a DatabaseSync of node:sqlite and then a path, as in loadTable(db, "sales.csv").',
    );
  const file = toPath(path);
  return inTurn(
    () => call("startTableLoad", connection.call(database), file, options),
    (loaded) => loaded,
  );
}

async function readCells(path: unknown, range?: unknown): Promise<unknown> {
  const file = toPath(path);
  return inTurn(
    () => call("startCellsRead", file, range),
    (cells) => cells,
  );
}

async function writeCells(path: unknown, cells: unknown, options?: unknown): Promise<void> {
  const file = toPath(path);
  if (options !== undefined)
    throw new TypeError(
      'writeCells has no options. Name the sheet in each address, as in "Plan!B2".',
    );
  const json = JSON.stringify(cells ?? null, function (this: Record<string, unknown>, key, value) {
    const original = this[key];
    if (original instanceof Date && value) return value.replace(/(T00:00:00\.000|\.000)?Z$/, "");
    const isLost = value instanceof Map || value instanceof Set || value instanceof Promise;
    const isNothing = value === undefined && (this === cells || key === "value");
    if (
      isLost ||
      isNothing ||
      original instanceof Date ||
      (typeof value === "number" && !Number.isFinite(value))
    )
      throw new TypeError(
        `${key || "The list of cells"} is ${original}, which a cell cannot hold. Use null for an empty cell.`,
      );
    return typeof value === "bigint" ? String(value) : value;
  });
  await inTurn(
    () => call("startCellsWrite", file, json),
    () => {},
  );
}

async function saveChart(path: unknown, chart: unknown, options?: unknown): Promise<unknown> {
  const file = toPath(path);
  if (options !== undefined)
    throw new TypeError("saveChart has no options. Set width and height in the specification.");
  const isFile = typeof chart === "string" || chart instanceof URL;
  const given = isFile ? toPath(chart) : JSON.stringify(chart ?? null);
  return inTurn(
    () => call("startChartSave", file, isFile, given),
    (size) => size,
  );
}

function toPath(path: unknown): string {
  if (typeof path === "string") return path;
  if (path instanceof URL) return decodeURIComponent(path.pathname);
  throw invalidArgument("path", "string", path);
}

export default { loadTable, readCells, readTable, saveChart, writeCells, writeTable };
