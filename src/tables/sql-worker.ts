import initSqlJs from "sql.js";
import { answerWith } from "../base/ask-worker";
import { locateCalculator } from "./calc/engine-url";
import { readTable } from "./read-table";
import { describeTable, query, type SqlRequest } from "./sql";
import type { Table } from "./table";

answerWith(async ({ files, sql, wasm, calculator }: SqlRequest): Promise<string> => {
  locateCalculator(calculator);
  const tables = new Map<string, Table>();
  for (const { name, path, bytes } of files) tables.set(name, await readTable(bytes, path));
  if (sql === undefined)
    return files
      .map(({ name, path }) => describeTable(tables.get(name) as Table, name, path))
      .join("\n");
  const { Database } = await initSqlJs({ locateFile: () => wasm });
  return query(new Database(), sql, tables);
});
