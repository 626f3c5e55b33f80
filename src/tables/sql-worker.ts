import { answerWith } from "../base/ask-worker";
import { messageOf } from "../base/failure";
import { locateCalculator } from "./calc/engine-url";
import { isDatabasePath } from "./formats";
import { startReader } from "./read-database";
import { readTable } from "./read-table";
import { describeDatabase, describeTable, query, type SqlRequest } from "./sql";
import { locateSqlite } from "./sqlite/wasm";
import type { Table } from "./table";

answerWith(async ({ files, sql, sqlite, calculator }: SqlRequest): Promise<string> => {
  locateCalculator(calculator);
  locateSqlite(sqlite);
  const databases = files.filter(({ path }) => isDatabasePath(path));
  const tables = new Map<string, Table>();
  for (const { name, path, bytes, journals } of files)
    if (!isDatabasePath(path)) tables.set(name, await readTable(bytes, path, {}, { journals }));
  if (sql === undefined && databases.length === 0)
    return files
      .map(({ name, path }) => describeTable(tables.get(name) as Table, name, path))
      .join("\n");

  const { connection, attach } = await startReader();
  const unread: string[] = [];
  const attached = databases.filter(({ name, path, bytes, journals }) => {
    try {
      attach(name, bytes, journals);
      return true;
    } catch (error) {
      // A file such as Thumbs.db must not spoil a query on another.
      if (files.length === 1) throw error;
      unread.push(`[${path} was left out: ${messageOf(error)}]`);
      return false;
    }
  });
  if (sql === undefined)
    return databases.map(({ name, path }) => describeDatabase(connection, name, path)).join("\n");
  const names = attached.map(({ name }) => name);
  return [query(connection, sql, tables, names), ...unread].join("\n");
});
