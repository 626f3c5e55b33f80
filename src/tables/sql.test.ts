import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { startReader } from "./read-database";
import { readTable } from "./read-table";
import { describeTable, query } from "./sql";
import { sqlNames } from "./sql-names";
import { locateSqlite } from "./sqlite/wasm";

const wasm = readFileSync("node_modules/@sqlite.org/sqlite-wasm/sqlite-wasm/jswasm/sqlite3.wasm");
locateSqlite(`data:;base64,${wasm.toString("base64")}`);
const CSV =
  "Order,Cost ($),Town,When\n1,0.1,O'Hare,2024-01-05\n2,0.2,Köln,2024-02-01\n3,,Köln,2025-01-01\n";
const table = await readTable(new TextEncoder().encode(CSV), "a.csv");
const ask = async (sql) => query((await startReader()).connection, sql, new Map([["a", table]]));

test("names need no quotes, and no two are alike", async () => {
  const names = sqlNames(["Cost ($)", "cost", "2024", "", "group", "名前", "a;--", "sqlite_x"]);
  expect(names).toEqual(["Cost", "cost_2", "_2024", "_", "_group", "名前", "a", "_sqlite_x"]);
  (await startReader()).connection.exec(`CREATE TABLE t (${names})`);
});

test("a table is described by its columns and their values", () => {
  expect(describeTable(table, "a", "a.csv")).toBe(
    `The file "a.csv" is the table a, with 3 rows. Its columns:
_Order REAL -- from "Order"
Cost REAL -- from "Cost ($)"
Town TEXT -- 'O''Hare', 'Köln'
_When TEXT -- from "When": '2024-01-05', '2024-02-01', '2025-01-01'`,
  );
});

test.each([
  ["SELECT SUM(Cost) AS s, AVG(Cost) AS m FROM a", "s: 0.3, m: 0.15"],
  ["SELECT _Order / 2 AS half FROM a WHERE Town = 'O''Hare'", "half: 0.5"],
  [`SELECT COUNT(*) AS "n" FROM a WHERE strftime('%Y', _When) = '2024';`, "n: 2"],
  [`SELECT '"Town"' AS t FROM a LIMIT 1`, 't: "\\"Town\\""'],
])("%s gives %s", async (sql, result) => expect(await ask(sql)).toBe(result));

test("what would be silently wrong is refused or remarked on", async () => {
  await expect(ask('SELECT SUM("Kost") FROM a')).rejects.toThrow(
    /no such column: Kost.*\na has _Order, Cost/,
  );
  await expect(ask("DELETE FROM a")).rejects.toThrow("readonly");
  expect(await ask("SELECT COUNT(*) FROM a WHERE Town = 'köln'")).toContain(
    "Perhaps no row matched",
  );
  expect(await ask("SELECT * FROM a, a b, a c, a d")).toMatch(/has 81 rows.*first 30/);
});
