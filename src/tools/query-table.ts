// A small model writes one line of SQL far better than it writes JavaScript.
import * as z from "zod";
import { quoted } from "../agent/notices";
import { tokensIn, withinTokens } from "../agent/tokens";
import { Failure, loadFailure, messageOf } from "../base/failure";
import { isDatabasePath, isTablePath } from "../tables/formats";
import { findJournals, readJournals } from "../tables/sqlite/journals";
import type { Snapshot } from "../workspace/snapshot";
import { filesUnder } from "./files-under";
import { builtInTool } from "./tool";

const MAX_DESCRIBED = 8;
const MAX_JSON_FILES = 20;

interface TableFile {
  /** In SQL. */
  name: string;
  path: string;
  hash: string;
  /** The journals of a database. */
  beside: string[][];
}

async function withBytes(files: Snapshot, file: TableFile) {
  const journals = await readJournals(files, file.beside);
  return { ...file, bytes: await files.read(file.path), journals };
}

const loadSql = () =>
  import("../tables/sql-tables").catch((cause) => Promise.reject(loadFailure(cause)));

export const queryTable = builtInTool({
  name: "query_table",
  description: "Answer a question about a table file with one SQLite SELECT.",
  input: z.object({ sql: z.string() }),
  async run({ sql }, { files, signal }) {
    const all = await tableFiles(files);
    const named = all.filter(({ name }) => isNamedIn(sql, name));
    const isDatabase = ({ path }: TableFile) => isDatabasePath(path);
    // A table may be named without its database.
    const used = named.some(isDatabase)
      ? named
      : [...named, ...all.filter(isDatabase).slice(0, MAX_DESCRIBED)];
    if (used.length === 0) {
      const names = all.map(({ name }) => name).join(", ");
      throw new Failure("not_found", `It names no table. The tables are: ${names}.`);
    }
    const read = used.map((file) => withBytes(files, file));
    const { askSql } = await loadSql();
    return { output: await askSql({ files: await Promise.all(read), sql }, signal) };
  },
});

const isNamedIn = (sql: string, name: string): boolean =>
  sql
    .toLowerCase()
    .split(/[^\p{L}\p{M}\p{N}_]+/u)
    .includes(name.toLowerCase());

/** Every turn asks for the same ones again. */
let described = new Map<string, string>();

/** The workspace's tables with their columns, in about so many tokens. Empty if it has none. */
export async function describeTables(
  files: Snapshot,
  tokens: number,
  signal: AbortSignal,
): Promise<string> {
  const all = await tableFiles(files);
  if (all.length === 0) return "";
  const { askSql } = await loadSql();
  const texts = new Map<string, string>();
  /** These get another try, since the worker may just not have loaded. */
  const failed = new Set<string>();
  for (const file of all.slice(0, MAX_DESCRIBED)) {
    const key = JSON.stringify(file);
    const text =
      described.get(key) ??
      (await askSql({ files: [await withBytes(files, file)] }, signal).catch((error: unknown) => {
        signal.throwIfAborted();
        failed.add(key);
        return `The file ${quoted(file.path)} cannot be read as a table: ${quoted(messageOf(error))}`;
      }));
    texts.set(key, text);
  }
  described = new Map([...texts].filter(([key]) => !failed.has(key)));

  const total = tokensIn([...texts.values()].join("\n"));
  const shown = [...texts.values()].map((text) =>
    total > tokens ? withinTokens(text, tokens / texts.size) : text,
  );
  const others = all.slice(MAX_DESCRIBED).map(({ name }) => name);
  const rest = others.length > 0 ? [withinTokens(`Other tables: ${others.join(", ")}`, 100)] : [];
  return [...shown, ...rest, "Call query_table for any question about a table."].join("\n");
}

async function tableFiles(files: Snapshot): Promise<TableFile[]> {
  const { own } = await filesUnder(files, "");
  const visible = own.filter(({ path }) => !/(^|\/)\./.test(path));
  const tables = visible.filter(({ path }) => isTablePath(path));
  // Most JSON is settings. A list of objects is a table.
  for (const file of visible.filter(({ path }) => /\.json$/i.test(path)).slice(0, MAX_JSON_FILES)) {
    const start = new TextDecoder().decode((await files.read(file.path)).subarray(0, 100));
    if (/^\s*\[\s*\{/.test(start)) tables.push(file);
  }
  if (tables.length === 0) return [];
  const { sqlNames, stemOf } = await loadSql();
  // SQLite has databases of these two names.
  const stems = tables.map(({ path }) =>
    isDatabasePath(path) ? stemOf(path).replace(/^(main|temp)$/i, "$&_db") : stemOf(path),
  );
  const names = sqlNames(stems);
  return Promise.all(
    tables.map(async ({ path, hash }, at) => {
      const beside = await findJournals(files, path);
      return { name: names[at] as string, path, hash, beside };
    }),
  );
}
