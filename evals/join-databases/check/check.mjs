import assert from "node:assert/strict";
import fs from "node:fs";

assert.deepEqual(JSON.parse(fs.readFileSync("totals.json", "utf8")), {
  Chile: 513561,
  Ghana: 260613,
  Japan: 449782,
});
console.log("checked");
