// The fixtures were written by pyarrow, DuckDB and Python's sqlite3.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { startReader } from "./read-database";
import { readTable, rowsOf } from "./read-table";
import { describeDatabase, query } from "./sql";
import { locateSqlite } from "./sqlite/wasm";

const wasm = readFileSync(new URL(import.meta.resolve("@sqlite.org/sqlite-wasm/sqlite3.wasm")));
locateSqlite(`data:;base64,${wasm.toString("base64")}`);

const fixture = (name) => new Uint8Array(readFileSync(`e2e/fixtures/data/${name}`));
const read = (name, options, viewing) => readTable(fixture(name), name, options, viewing);
const valuesOf = ({ columns }) => Object.fromEntries(columns.map((c) => [c.name, c.values]));
const notesOf = ({ notes }) => notes.map(({ text }) => text).join("\n");
const journals = [["-wal", fixture("wal.db-wal")]];

test.each("none snappy gzip brotli zstd lz4 v2".split(" "))("Parquet: %s", async (kind) => {
  const table = await read(`pyarrow-${kind}.parquet`);
  expect(valuesOf(table)).toEqual({
    id: [1, 2, null],
    big: ["9223372036854775807", "-9223372036854775808", "5"],
    u64: ["18446744073709551615", "0", null],
    u32: [4294967295, 0, null],
    price: [19.99, -0.05, null],
    long: ["12345678901234567890.123456789", "1", null],
    f32: [0.1, 1e10, null],
    f64: [null, null, 0.1],
    zip: ["00123", "", "N/A"],
    ok: [true, false, null],
    day: ["2026-03-25", "0001-01-01", null],
    naive: ["2026-03-25T14:30:00", "1969-12-31T23:59:59.999999", null],
    utc: ["2026-03-25T14:30:00.123456789Z", "1970-01-01T00:00:00Z", null],
    ms: ["1970-01-01T00:00:01.500", "1970-01-01T00:00:00", null],
    time: ["00:00:01", "23:59:59.000005", null],
    t32: ["01:02:03", null, null],
    blob: ["00ff", "", null],
    list: [[1, null, "4611686018427387904"], [], null],
    struct: [
      { a: 1.5, at: "2020-01-01T00:00:00", l: ["2020-01-02"] },
      { a: null, at: null, l: null },
      null,
    ],
    map: [{ k: 1.5 }, {}, null],
    ll: [[[1.1], [null]], [null], []],
    cat: ["a", "b", "a"],
    null: [null, null, null],
    dur: [1, 2, null],
  });
  expect(notesOf(table)).toMatch(
    /"big": kept as text.*"f64": NaN.*"utc": .*Europe\/Berlin.*"blob": .*hexadecimal.*"dur": durations in seconds/s,
  );
});

test("DuckDB's types, and options", async () => {
  expect(rowsOf(await read("duckdb.parquet"))[0]).toMatchObject({
    u: "550e8400-e29b-41d4-a716-446655440000",
    i: "P1M2DT3.5S",
    inf: "infinity",
    z: "2025-12-31T22:00:00Z",
    j: { a: [1, "12345678901234567890"] },
    md: { "2020-01-01": 2.5 },
    t: "24:00:00",
  });
  const options = { columns: ["price", "id"], types: { id: "text" }, offset: 1, limit: 1 };
  expect(rowsOf(await read("pyarrow-v2.parquet", options))).toEqual([{ price: -0.05, id: "2" }]);
  await expect(read("duckdb.parquet", { header: 2 })).rejects.toThrow(
    "no use for the option header",
  );
});

test("a database is read with its log, as far as that is whole", async () => {
  const table = await read("wal.db", {}, { journals });
  expect(valuesOf(table)).toEqual({
    id: [1, 2],
    big: ["9223372036854775807", "1"],
    b: ["00ff", null],
    at: ["2026-03-25T14:30:00", "2026-03-26"],
    ok: [true, false],
    mixed: ["1", "x"],
    r: [1.5, 2],
  });
  expect(table.sheets).toEqual({ names: ["t", "v"], chosen: "t" });
  expect(notesOf(table)).toContain('"mixed": kept as text');
  expect(valuesOf(await read("wal.db", { sheet: "v" }, { journals })).l).toEqual(["lit", "lit"]);

  const cut = [["-wal", journals[0][1].subarray(0, -1)]];
  expect((await read("wal.db", {}, { journals: cut })).sheets.names).toEqual(["t"]);
  const alone = await read("wal.db");
  expect([alone.rowCount, notesOf(alone)]).toEqual([1, expect.stringContaining("-wal file")]);
});

test.each([
  ["a.parquet", fixture("encrypted.parquet"), "It is an encrypted Parquet file"],
  ["a.parquet", fixture("duckdb.parquet").subarray(0, 500), "cut short"],
  ["a.db", new Uint8Array(4096).fill(7), "It may be encrypted or damaged"],
  ["a.sqlite", fixture("crashed.db").subarray(0, 2000), "malformed"],
])("%s that cannot be read is named", async (path, bytes, reason) => {
  await expect(readTable(bytes, path)).rejects.toThrow(reason);
});

test("a changed byte fails the checksum of its Parquet page", async () => {
  const bytes = fixture("checksums.parquet");
  expect(valuesOf(await readTable(bytes, "a.parquet"))).toEqual({
    name: ["apple", "pear", "plum", "apple"],
    n: [1, 2, null, 4],
  });
  bytes[Buffer.from(bytes).indexOf("plum")] ^= 1;
  await expect(readTable(bytes, "a.parquet")).rejects.toThrow("name has a wrong checksum");
});

test("query_table reads a database in place, and does not guess between two", async () => {
  const { connection, attach } = await startReader();
  for (const name of ["shop", "old"])
    attach(name, fixture("wal.db"), name === "shop" ? journals : []);
  const ask = (sql) => query(connection, sql, new Map(), ["shop", "old"]);
  expect(describeDatabase(connection, "shop", "shop.db")).toContain(
    "shop.t (id INTEGER, big INTEGER",
  );
  expect(ask("SELECT max(big) m FROM shop.t")).toBe("m: 9223372036854775807");
  expect(ask("SELECT count(*) n FROM v")).toBe("n: 2");
  expect(() => ask("SELECT * FROM t")).toThrow("t could be shop.t or old.t");
  expect(() => ask("DELETE FROM shop.t")).toThrow("readonly");
});
