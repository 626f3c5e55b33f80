// `node:sqlite` and the `sqlite3` command. What is expected is what Node 24 and sqlite3 3.51 print,
// apart from advice at the end of an error.
import { readFileSync } from "node:fs";
import { openPlayground, quickjs } from "fumehood";
import { call, lastText, startModel } from "./support/model-server.js";
import { expect, testInNode as test } from "./support/sandbox";

const OPEN = 'const { DatabaseSync } = require("node:sqlite");';
const TRY = "const fail = (f) => { try { f() } catch (e) { console.log(e.code, e.message) } };";
const ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)";
const fixtures = (...names) =>
  Object.fromEntries(names.map((name) => [name, readFileSync(`e2e/fixtures/data/${name}`)]));
const printed = (results) => results.map(({ stdout, stderr }) => (stdout + stderr).trimEnd());
const changed = ({ files }) => files.map(([path, text]) => (text === null ? `-${path}` : path));

test("statements bind, give rows and fail as Node's do", async ({ runAll }) => {
  const results = await runAll([
    `${OPEN} ${TRY} const db = new DatabaseSync(":memory:");
     const show = (value) => console.log(util.inspect(value, { breakLength: Infinity }).replaceAll("[Object: null prototype] ", ""));
     const util = require("util");
     db.exec("CREATE TABLE t (id INTEGER PRIMARY KEY, name TEXT UNIQUE, more)");
     const add = db.prepare("INSERT INTO t (name, more) VALUES (:name, ?)");
     show([add.run({ name: "é\\0😀" }, Buffer.from([0, 255])), add.run({ ":name": "b" }, 2n ** 62n)]);`,
    `const all = db.prepare("SELECT * FROM t"); fail(() => all.all()); all.setReadBigInts(true); show(all.all());
     for (const row of db.prepare("SELECT name FROM t ORDER BY name").iterate()) { show(row); break }`,
    `fail(() => add.run({ name: "b" })); fail(() => add.run({ nam: 1 })); fail(() => add.run({}, undefined));
     fail(() => db.prepare("SELECT nope")); fail(() => db.createSession())`,
    `db.function("twice", (x) => db.prepare("SELECT 2 * ? AS y").get(x).y);
     db.function("bad", () => { throw Object.assign(new Error("mine"), { code: "OWN" }) });
     db.function("shut", () => db.close());
     db.aggregate("total", { start: 0, step: (sum, x) => sum + x, inverse: (sum, x) => sum - x });
     show(db.prepare("SELECT twice(id) a, total(id) OVER (ORDER BY id ROWS 1 PRECEDING) b FROM t").all());
     fail(() => db.exec("SELECT bad()")); fail(() => db.exec("SELECT shut()"))`,
    `for (let i = 0; i < 600; i++) db.prepare("SELECT " + i).get();
     show([add.run({ name: "c" }), db.prepare("${ENDLESS} SELECT i FROM n LIMIT 5000").all().length]);
     db.close(); fail(() => add.run()); fail(() => require("better-sqlite3"))`,
  ]);
  expect(printed(results)).toEqual([
    "[ { changes: 1, lastInsertRowid: 1 }, { changes: 1, lastInsertRowid: 2 } ]",
    `ERR_OUT_OF_RANGE Value is too large to be represented as a JavaScript number: 4611686018427387904. Use the option readBigInts.
[ { id: 1n, name: 'é\\x00😀', more: Uint8Array(2) [ 0, 255 ] }, { id: 2n, name: 'b', more: 4611686018427387904n } ]
{ name: 'b' }`,
    expect.stringMatching(
      /^ERR_SQLITE_ERROR UNIQUE constraint failed: t.name\nERR_INVALID_STATE Unknown named parameter 'nam'\n.* parameter 2.\n.* no such column: nope\nERR_NOT_IN_SANDBOX .*createSession/,
    ),
    expect.stringMatching(/^\[ { a: 2, b: 1 }, { a: 4, b: 3 } ]\nOWN mine\n.* in use/),
    expect.stringMatching(
      /^\[ { changes: 1, lastInsertRowid: 3 }, 5000 ]\n.*finalized\n.*"node:sqlite"/,
    ),
  ]);
});

for (const mode of ["DELETE", "WAL"])
  test(`the file has what is committed, and no more, in ${mode} mode`, async ({ runAll }) => {
    const count = "SELECT count(*), sum(length(x)) FROM t; PRAGMA integrity_check";
    const results = await runAll([
      {
        command: `node write.js; sqlite3 a.db "${count}"; sqlite3 during.db "${count}"`,
        files: {
          "write.js": `${OPEN} ${TRY} const db = new DatabaseSync("a.db");
            db.exec(\`PRAGMA journal_mode = ${mode}; CREATE TABLE t (x);
              INSERT INTO t ${ENDLESS} SELECT 'old' FROM n LIMIT 5000;
              PRAGMA cache_size = 2; BEGIN; UPDATE t SET x = zeroblob(200); INSERT INTO t VALUES (1)\`);
            require("fs").copyFileSync("a.db", "during.db");
            fail(() => new DatabaseSync("a.db").exec("DELETE FROM t"));
            process.exit()`,
        },
      },
      `${OPEN} ${TRY} const db = new DatabaseSync("a.db"); db.prepare("SELECT * FROM t").all(); db.close()`,
      `db.open(); db.exec("ATTACH 'b.db' AS b; BEGIN; CREATE TABLE b.t AS SELECT 1 x; DELETE FROM main.t; COMMIT; VACUUM");
       fs.copyFileSync("during.db", "b.db"); fail(() => db.exec("INSERT INTO b.t VALUES (2)")); db.close()`,
      { command: `sqlite3 a.db "${count}"; sqlite3 b.db "${count}"` },
    ]);
    expect(printed(results)).toEqual([
      "ERR_SQLITE_ERROR database is locked\n5000|15000\nok\n5000|15000\nok",
      "",
      expect.stringContaining("b.db was replaced"),
      "0|\nok\n5000|15000\nok",
    ]);
    expect(results.map(changed)).toEqual([["a.db", "during.db"], [], ["a.db", "b.db"], []]);
  });

test("journals beside a file are read, and only a write changes them", async ({ runAll }) => {
  const read = `sqlite3 wal.db "SELECT count(*) FROM t"; sqlite3 crashed.db "SELECT DISTINCT substr(x, 1, 1) FROM t"`;
  const results = await runAll([
    { command: read, files: fixtures("wal.db", "wal.db-wal", "crashed.db", "crashed.db-journal") },
    { command: `for f in *.db; do sqlite3 $f "CREATE TABLE u (a)"; done` },
    { command: read },
  ]);
  expect(printed(results)).toEqual(["2\no", "", "2\no"]);
  expect(results.map(changed)).toEqual([
    [],
    ["crashed.db", "-crashed.db-journal", "wal.db", "-wal.db-wal"],
    [],
  ]);
});

test("a database in a variable outlasts its run, and goes back with a heap snapshot", async () => {
  const saved = new Map();
  const images = {
    read: async (id) => new Map([id, ...saved.get(id).needs].map((id) => [id, saved.get(id).pack])),
    write: async (image) => Boolean(saved.set(image.id, image)),
  };
  const sandbox = await quickjs().create({ images });
  const first = await sandbox.run({
    code: `${OPEN} const db = new DatabaseSync(":memory:"); db.function("one", () => 1);
      db.exec(\`CREATE TABLE t (x); ATTACH 'a.db' AS a; CREATE TABLE a.u (x); PRAGMA foreign_keys = OFF;
        CREATE TEMP TABLE log (id INTEGER PRIMARY KEY AUTOINCREMENT, x); CREATE INDEX by_x ON log (x);
        CREATE TEMP VIEW every AS SELECT * FROM t; INSERT INTO log (x) VALUES (0);
        CREATE TEMP TRIGGER note AFTER INSERT ON t BEGIN INSERT INTO log (x) VALUES (new.x); END\`);
      const add = db.prepare("INSERT INTO t VALUES (one())");
      const counts = () => Object.values(db.prepare(\`SELECT (SELECT count(*) FROM every) a,
        (SELECT max(id) FROM log) b, (SELECT count(*) FROM u) c, foreign_keys FROM pragma_foreign_keys\`).get()).join();
      db.exec("BEGIN; INSERT INTO u VALUES (1)")`,
  });
  expect(first.stderr).toMatch(/^\[node:sqlite: A transaction .* rolled back.]\n$/);
  const code = "add.run(); counts()";
  const second = await sandbox.run({ code, image: first.image });
  const third = await sandbox.run({ code, image: second.image });
  const again = await sandbox.run({ code, image: first.image });
  const gone = await sandbox.run({ code, image: first.image, files: { "a.db": null } });
  const large = await sandbox.run({
    code: `${OPEN} const db = new DatabaseSync(":memory:"); db.exec("CREATE TABLE t AS SELECT zeroblob(7e7)")`,
  });
  const lost = await sandbox.run({ code: 'db.exec("SELECT 1")', image: large.image });
  await sandbox.delete();
  expect(printed([second, third, again])).toEqual(["1,2,0,0", "2,3,0,0", "1,2,0,0"]);
  expect([gone.stderr, gone.files]).toEqual([expect.stringMatching(/ENOENT.*a\.db/), {}]);
  for (const { stderr } of [large, lost]) expect(stderr).toContain("too many to keep. Use a file");
});

test("the limits hold, and a stop undoes what was committed", async ({ runAll }) => {
  const [memory, ...others] = await runAll(
    [
      { command: `sqlite3 :memory: "CREATE TABLE t AS ${ENDLESS} SELECT zeroblob(1e6) FROM n"` },
      {
        command: `sqlite3 a.db "CREATE TABLE t (x)" "INSERT INTO t ${ENDLESS} SELECT zeroblob(1e6) FROM n"; wc -c < a.db`,
      },
      { command: `timeout 0.2 sqlite3 :memory: "${ENDLESS} SELECT count(*) FROM n"; echo $?` },
      {
        command: `sqlite3 :memory: "${ENDLESS} SELECT i FROM n" | head -1; sqlite3 /etc/a.db "SELECT 1"`,
      },
      {
        command: `for i in 1 2 3 4 5 6; do sqlite3 $i.db "CREATE TABLE t AS ${ENDLESS} SELECT zeroblob(1e6) FROM n LIMIT 95"; rm $i.db; done`,
      },
    ],
    { memoryBytes: 64 * 2 ** 20 },
  );
  expect(memory.stoppedBy).toBe("memory");
  expect(printed(others)).toEqual([
    expect.stringMatching(/^16384\n.*full.*at most 100.0 MB/),
    "124",
    expect.stringMatching(/^1\n.*unable to open/),
    expect.stringContaining("500.0 MB"),
  ]);
  const [slow] = await runAll(
    [
      `${OPEN} new DatabaseSync("a.db").exec("CREATE TABLE t (x); ${ENDLESS} SELECT count(*) FROM n")`,
    ],
    { timeMs: 1500 },
  );
  expect(slow).toMatchObject({ stoppedBy: "time", files: [] });
});

test("sqlite3 has the usual modes and dot commands", async ({ runAll }) => {
  const rows = '"SELECT * FROM t"';
  const cases = {
    [`sqlite3 a.db "CREATE TABLE t (name TEXT, n REAL); CREATE VIEW v AS SELECT n FROM t; INSERT INTO t VALUES ('a, \\"b\\"', 1), ('日本', NULL)" ${rows}`]:
      'a, "b"|1.0\n日本|',
    [`sqlite3 -header -csv a.db ${rows}`]: 'name,n\n"a, ""b""",1.0\n"日本",',
    [`sqlite3 -json a.db ${rows}`]: '[{"name":"a, \\"b\\"","n":1.0},\n{"name":"日本","n":null}]',
    [`sqlite3 -box a.db ${rows}`]:
      '┌────────┬─────┐\n│  name  │  n  │\n├────────┼─────┤\n│ a, "b" │ 1.0 │\n│ 日本   │     │\n└────────┴─────┘',
    'sqlite3 -markdown a.db "SELECT * FROM v"': "|  n  |\n|-----|\n| 1.0 |\n|     |",
    'sqlite3 a.db ".mode column" "SELECT 1 a, 22 b"': "a  b \n-  --\n1  22",
    "sqlite3 a.db .tables .schema":
      "t  v\nCREATE TABLE t (name TEXT, n REAL);\nCREATE VIEW v AS SELECT n FROM t\n/* v(n) */;",
    [`printf 'a,b\\r\\n1,"x\\ny"\\r\\n2\\n' | sqlite3 /tmp/b.db ".import --csv /dev/stdin t" ".mode quote" ${rows}`]:
      "'1','x\ny'\n'2',NULL\n/dev/stdin:4: expected 2 columns but found 1 - filling the rest with NULL",
    "printf '.once o.txt\\nSELECT 1;\\nSELECT\\n nope;\\nSELECT 2' > q.sql; sqlite3 a.db \".read q.sql\"; echo $?; cat o.txt":
      "2\n1\n1\nParse error near line 3: no such column: nope\n  SELECT  nope;\n          ^--- error here",
    "TZ=Asia/Tokyo sqlite3 :memory: \"SELECT sum(value), 'ab' REGEXP '^a', time(0, 'unixepoch', 'localtime') FROM generate_series(1, 10)\"":
      "55|1|09:00:00",
    'sqlite3 c.db "CREATE TABLE t AS SELECT value / 7.0 / pow(10, value % 40) a, random() b, randomblob(3) c, char(13, 10, 39, 0, 65) d FROM generate_series(1, 3000)" .dump | sqlite3 d.db; sqlite3 d.db "ATTACH \'c.db\' AS c" "SELECT count(*) FROM (SELECT * FROM c.t INTERSECT SELECT * FROM main.t)"':
      "3000",
    'sqlite3 :memory: "PRAGMA recursive_triggers = ON; CREATE TABLE t (x); CREATE TRIGGER r AFTER INSERT ON t BEGIN INSERT INTO t VALUES (1); END; INSERT INTO t VALUES (1)"':
      "Error: stepping, too many levels of trigger recursion",
    "sqlite3 a.db '.shell ls'": expect.stringMatching(/.shell is not supported here.* .tables/),
    "sqlite3 -zip a.db": expect.stringMatching(/-zip is not supported here.* -csv/),
  };
  const results = await runAll(Object.keys(cases).map((command) => ({ command })));
  expect(printed(results)).toEqual(Object.values(cases));
});

test("a table file goes into a database with its types", async ({ runAll }) => {
  const types =
    "SELECT typeof(id), typeof(price), price, big, hex(blob), day, struct ->> 'a' FROM t LIMIT 1";
  const results = await runAll([
    {
      code: `${OPEN} import { loadTable } from "fumehood:data"; const db = new DatabaseSync("a.db");
        console.log(JSON.stringify(await loadTable(db, "2026 sales.csv")))`,
      files: { "2026 sales.csv": "zip,n\n007,1\n", ...fixtures("pyarrow-zstd.parquet") },
    },
    'await loadTable(db, "2026 sales.csv").catch(({ message }) => message)',
    'await loadTable(db, "2026 sales.csv", { ifExists: "append", types: { zip: "number" } }); 0',
    {
      command: `sqlite3 -quote a.db ".import --typed '2026 sales.csv' s" "SELECT * FROM _2026_sales, s"`,
    },
    { command: `sqlite3 a.db ".import pyarrow-zstd.parquet t" "${types}" 2> /dev/null` },
  ]);
  expect(printed(results)).toEqual([
    '{"table":"_2026_sales","rows":1,"columns":["zip","n"],"notes":[]}',
    expect.stringMatching(/already exists.*ifExists/),
    "0",
    "'007',1,'007',1\n'7',1,'007',1",
    "integer|real|19.99|9223372036854775807|00FF|2026-03-25|1.5",
  ]);
});

test("a small model is told of a database's tables, and joins one with Parquet", async () => {
  const model = await startModel();
  const playground = await openPlayground({ model: { ...model.options, small: true } });
  const files = {
    ...fixtures("wal.db", "wal.db-wal", "pyarrow-gzip.parquet"),
    "Thumbs.db": "x".repeat(600),
  };
  const sql = "SELECT sum(price * r) AS total FROM t JOIN pyarrow_gzip USING (id)";
  model.script(call("query_table", { sql }), { text: "Ok." });
  await (await playground.create({ files })).send("Go");
  await playground.close();
  await model.close();
  expect(JSON.stringify(model.requests[0])).toContain("wal.v (id INTEGER, l)");
  expect(lastText(model.requests[1])).toContain("total: 29.885");
});
