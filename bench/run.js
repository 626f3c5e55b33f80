// Runs the benchmarks that are named, or all of them. A benchmark is one file in benchmarks/ that
// exports `title` and `measure({ browser, site })`, which resolves with the rows of its table.
import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { basename } from "node:path";
import { serveSite } from "../e2e/support/site.js";
import { openBrowser } from "./support/browser.js";
import { formatTable, isMissed } from "./support/table.js";

const known = readdirSync(new URL("benchmarks", import.meta.url)).map((file) =>
  basename(file, ".js"),
);
const named = process.argv.slice(2);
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
    console.log(`\n${name}: ${title}\n${version}, ${cpus().length} × ${cpus()[0].model}\n`);
    const rows = await measure({ browser, site });
    console.log(formatTable(rows));
    if (rows.some(isMissed)) process.exitCode = 1;
  } finally {
    await close();
    site.close();
  }
}
