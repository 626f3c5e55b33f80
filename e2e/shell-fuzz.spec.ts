// Damaged files and scripts, given to the shell's programs. In Node, through the built package.
import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import fc from "fast-check";
import { quickjs, type Sandbox } from "fumehood";
import { byteEdits, CRASH, damagedBytes, damagedText, holds, patience } from "./support/fuzz.js";

test.describe.configure({ mode: "default", ...patience });

let sandbox: Sandbox;
test.beforeAll(async () => {
  sandbox = await quickjs({ timeMs: 10_000 }).create();
});
test.afterAll(() => sandbox.delete());

async function expectSound(command, files) {
  const { stderr, stoppedBy } = await sandbox.run({ command, files });
  // A library's own words may follow ours.
  const said = stderr.replace(/cannot be read \(.*/, "");
  expect(said).not.toMatch(CRASH);
  expect(said).not.toMatch(/sandbox crashed|(Type|Range)Error|out of bounds|outside the bounds/);
  return stoppedBy;
}

const MAKE = `mkdir -p s/t; seq 300 > s/a; echo b > s/t/b; tar cf a.tar s; tar czf a.tgz s; zip -qr a.zip s
  sqlite3 a.db "create table t(a primary key, b); insert into t values (1, 'x'), (2, zeroblob(5000))"`;
const PARQUET = `node -e 'require("fumehood:data").readTable("f.parquet").catch((e) => console.error(e.message))'`;

test("a damaged archive, database or Parquet file is read, or refused by name", async () => {
  const { files, exitCode } = await sandbox.run({ command: MAKE });
  expect(exitCode).toBe(0);
  const parquet = (name) => readFileSync(`e2e/fixtures/data/${name}.parquet`);
  const cases = [
    ["f", files["a.tar"], "tar xf f -C /tmp"],
    ["f", files["a.tgz"], "tar xzf f -C /tmp; gunzip -c < f | wc -c"],
    ["f", files["a.zip"], "unzip -l f; unzip -o f -d /tmp"],
    ["f", files["a.db"], "sqlite3 f 'select a, length(b) from t'"],
    ["f.parquet", parquet("pyarrow-none"), PARQUET],
    ["f.parquet", parquet("duckdb"), PARQUET],
  ];
  await holds(30, fc.nat(cases.length - 1), byteEdits, async (at, edits) => {
    const [path, bytes, command] = cases[at];
    expect(await expectSound(command, { [path]: damagedBytes(bytes, edits) })).toBeUndefined();
  });
});

test("a damaged repository is read, or refused by name", async () => {
  const commit = "git add .; git -c user.name=A -c user.email=a@a.example commit -qm";
  const { files, exitCode } = await sandbox.run({
    command: `mkdir r; cd r; git init -q; seq 9 > a; ${commit} One; seq 12 > a; ${commit} Two; seq 5 > a`,
  });
  expect(exitCode).toBe(0);
  const paths = Object.keys(files).filter((path) => path.includes(".git/") && files[path]?.length);
  await holds(20, fc.constantFrom(...paths.sort()), byteEdits, async (path, edits) => {
    const given = { ...files, [path]: damagedBytes(files[path], edits) };
    expect(await expectSound("cd r; git status; git log -p; git diff", given)).toBeUndefined();
  });
});

const SCRIPTS = {
  "bash p": `f() { local x=\${1:-a}; echo "\${x%.*} $((2 ** 3)) $(seq 2)"; }; for i in {1..2}; do case $i in 1) f b.c;; *) [[ $i =~ [0-9]+ ]] && cat <<< "$i";; esac; done`,
  "seq 3 | awk -f p": `BEGIN { FS = "," } /[12]/ { n[$1] += substr($0, 1, 1); printf "%5.2f %s\\n", $1, NR } END { for (k in n) print k, split(k, a, /x/) }`,
  "seq 3 | sed -E -f p": "1,2{s/([0-9]+)/<\\1&>/g;h};$!d;y/3/x/;G;/x/a more",
};
const TOKENS = [..."(){}[]$\"'`\\/;|&<>%,*#=!", "99999999999", "-1", "done", "${", "$(("];

test("a damaged script runs, or is refused by name", () => {
  const scripts = Object.entries(SCRIPTS).map(([command, text]) =>
    fc.tuple(fc.constant(command), damagedText(fc.constant(text), TOKENS)),
  );
  // One that now loops may meet a limit.
  return holds(60, fc.oneof(...scripts), async ([command, p]) => {
    await expectSound(command, { p });
  });
});
