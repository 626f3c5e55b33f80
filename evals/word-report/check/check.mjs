import assert from "node:assert/strict";
import { exec } from "node:child_process";
import fs from "node:fs";
import { promisify } from "node:util";

fs.statSync("report.docx");
const part = async (name) => (await promisify(exec)(`unzip -p report.docx ${name}`)).stdout;
const textOf = (xml) =>
  xml
    .replaceAll("</w:p>", "\n")
    .replace(/<[^>]*>/g, "")
    .replace(/(?<=\d)[,. \u00a0\u202f](?=\d{3})/g, "");

const xml = await part("word/document.xml");
assert.ok(/<w:pStyle w:val="(Title|Heading\d)"/.test(xml), "There is no heading.");
assert.ok(/\b21076\b/.test(textOf(xml)), "The total of all visits is wrong or missing.");
const rows = (xml.match(/<w:tr[ >].*?<\/w:tr>/gs) ?? []).map(textOf);
for (const [branch, total] of Object.entries({ Harbour: 7186, Hillside: 6489, "Old Town": 7401 }))
  assert.ok(
    rows.some((row) => row.includes(branch) && row.match(`\\b${total}\\b`)),
    `No row has the total of ${branch}.`,
  );
assert.ok(/<w:drawing[ >]/.test(xml), "There is no chart.");
assert.match(await part("word/_rels/document.xml.rels"), /relationships\/(image|chart)"/);
console.log("checked");
