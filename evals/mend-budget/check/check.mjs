import { readTable, writeCells } from "fumehood:data";
import assert from "node:assert/strict";
import { exec } from "node:child_process";
import { promisify } from "node:util";

const column = async (sheet, name) =>
  (await readTable("budget.xlsx", { sheet })).map((row) => row[name]);
const part = async (name) => (await promisify(exec)(`unzip -p budget.xlsx ${name}`)).stdout;

assert.deepEqual((await column("Budget", "Cost")).slice(0, 6), [2880, 2550, 576, 2280, 360, 880]);
assert.deepEqual(await column("Summary", "Amount"), [11907.5]);
assert.match(await part("xl/worksheets/sheet1.xml"), /<drawing /, "The chart is gone.");
assert.match(await part("xl/styles.xml"), /\$.*#,##0/, "The format of the costs is gone.");

// Only formulas follow a change.
await writeCells("budget.xlsx", { "Budget!B3": 0, "Budget!B5": 1 });
assert.deepEqual(await column("Summary", "Amount"), [6107.5]);
console.log("checked");
