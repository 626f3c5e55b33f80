import assert from "node:assert/strict";
import fs from "node:fs";

const { dollars, days } = JSON.parse(fs.readFileSync("answer.json", "utf8"));
assert.deepEqual([Math.round(dollars * 100) / 100, days], [5841, 60]);
console.log("checked");
