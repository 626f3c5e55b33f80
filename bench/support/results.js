// The latest saved run of each benchmark, and the parts of the docs that are made from those.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { drawChart } from "./chart.js";
import { formatTable } from "./table.js";

const FOLDER = "bench/results";
const MARKED = /(<!-- bench (\S+) -->\n).*?(<!-- end -->)/gs;

export async function saveResult(name, result) {
  const rounded = (_key, value) => (typeof value === "number" ? +value.toPrecision(6) : value);
  const rows = result.rows.map(({ baseline, ...row }) => {
    const brief = baseline && { name: baseline.name, value: baseline.value };
    return `    ${JSON.stringify({ ...row, baseline: brief }, rounded)}`;
  });
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(
    `${FOLDER}/${name}.json`,
    `{\n  "machine": ${JSON.stringify(result.machine)},\n  "rows": [\n${rows.join(",\n")}\n  ]\n}\n`,
  );
  await refreshDocs();
}

async function refreshDocs() {
  const results = new Map(
    readdirSync(FOLDER).map((file) => [
      basename(file, ".json"),
      JSON.parse(readFileSync(`${FOLDER}/${file}`, "utf8")),
    ]),
  );
  const textFor = (name) =>
    name === "machines"
      ? machinesOf(results)
      : results.has(name) && formatTable(results.get(name).rows.filter((row) => !row.isDetail));
  for (const page of ["docs/performance.md", "docs/search.md"]) {
    const fill = (old, start, name, end) =>
      textFor(name) ? `${start}\n${textFor(name)}\n\n${end}` : old;
    writeFileSync(page, readFileSync(page, "utf8").replace(MARKED, fill));
  }
  writeFileSync("docs/performance.svg", await drawChart(results));
}

function machinesOf(results) {
  const machines = [...new Set([...results.values()].map(({ machine }) => machine))];
  if (machines.length === 1) return `Every figure is from ${machines[0]}.`;
  const namesOn = (machine) =>
    [...results.keys()].filter((name) => results.get(name).machine === machine);
  return machines.map((machine) => `- From ${machine}: ${namesOn(machine).join(", ")}.`).join("\n");
}
