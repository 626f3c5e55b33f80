// Runs the benchmarks that are named, or all of them. With --save, their figures go into the docs.
// A benchmark is one file in benchmarks/ that exports `title` and `measure({ browser, site })`,
// which resolves with the rows of its table.
import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { basename } from "node:path";
import { parseArgs } from "node:util";
import { serveSite } from "../e2e/support/site.js";
import { openBrowser } from "./support/browser.js";
import { saveResult } from "./support/results.js";
import { formatTable, isMissed } from "./support/table.js";

const known = readdirSync(new URL("benchmarks", import.meta.url)).map((file) =>
  basename(file, ".js"),
);
const { values, positionals: named } = parseArgs({
  options: { save: { type: "boolean" } },
  allowPositionals: true,
});
const unknown = named.find((name) => !known.includes(name));
if (unknown) {
  console.error(`There is no benchmark named "${unknown}". Choose from: ${known.join(", ")}.`);
  process.exit(1);
}

for (const name of named.length > 0 ? named : known) {
  const { title, measure } = await import(`./benchmarks/${name}.js`);
  const site = await serveSite();
  const { browser, version, close } = await openBrowser();
  try {
    const machine = `${version.replace(/^.*\/(\d+).*/, "headless Chromium $1")} on ${cpus().length} cores of ${cpus()[0].model.trim()}`;
    console.log(`\n${name}: ${title}\n${machine}\n`);
    const rows = await measure({ browser, site });
    console.log(formatTable(rows));
    if (values.save) await saveResult(name, { machine, rows });
    if (rows.some(isMissed)) process.exitCode = 1;
  } catch (error) {
    // The others take long, and are still worth having.
    console.error(error);
    process.exitCode = 2;
  } finally {
    await close();
    site.close();
  }
}
