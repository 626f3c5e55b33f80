// The tour's words and code are written in advance. Its figures come from running that code.
import * as z from "zod";
import { parseJson } from "../../models/loose-json";
import { type ScriptedReply, scriptedFetch } from "../../models/scripted";
import sales from "./sales.csv?raw";

export const TOUR = {
  title: "Scripted tour: sales by region",
  files: { "sales.csv": sales },
  question: "Which region brought in the most revenue, and what sold best there?",
};

const CODE = `import { readFileSync, writeFileSync } from "node:fs";

const [, ...lines] = readFileSync("sales.csv", "utf8").trim().split("\\n");
const revenue = {};
for (const line of lines) {
  const [, region, product, units, price] = line.split(",");
  revenue[region] ??= {};
  revenue[region][product] = (revenue[region][product] ?? 0) + units * price;
}

const regions = Object.entries(revenue)
  .map(([region, products]) => {
    const ranked = Object.entries(products).sort((a, b) => b[1] - a[1]);
    const total = ranked.reduce((sum, [, amount]) => sum + amount, 0);
    return { region, total: Math.round(total), best: ranked[0][0] };
  })
  .sort((a, b) => b.total - a.total);

const rows = regions.map(({ region, total, best }) => [region, total, best]);
writeFileSync("by-region.csv", ["region,revenue,best_product", ...rows, ""].join("\\n"));
for (const region of regions) console.log(JSON.stringify(region));`;

const regionSchema = z.object({ region: z.string(), total: z.number(), best: z.string() });

const dollars = (amount: number): string => `$${amount.toLocaleString("en")}`;

export function tourScript(results: string[]): ScriptedReply {
  if (results.length === 0) {
    return {
      text: "I'll start with the first few rows, to see the columns.",
      call: { name: "read_file", input: { path: "sales.csv", limit: 5 } },
    };
  }
  if (results.length === 1) {
    return {
      text: "Revenue is units times price. I'll add that up in the sandbox.",
      call: { name: "run_js", input: { purpose: "Add up revenue by region", code: CODE } },
    };
  }
  const printed = results.at(-1)?.split("\n") ?? [];
  const regions = printed.flatMap((line) => regionSchema.safeParse(parseJson(line)).data ?? []);
  const [first] = regions;
  if (!first)
    return {
      text: "The run gave no figures, so this script has no answer. Open the step above to see why.",
    };

  const share = Math.round(
    (100 * first.total) / regions.reduce((sum, { total }) => sum + total, 0),
  );
  return {
    text: [
      `**${first.region}** brought in the most: **${dollars(first.total)}**, or ${share}% of all revenue. Its best seller was the ${first.best.toLowerCase()}.`,
      "",
      "| Region | Revenue | Best seller |",
      "| --- | ---: | --- |",
      ...regions.map(({ region, total, best }) => `| ${region} | ${dollars(total)} | ${best} |`),
      "",
      "The table is saved as [by-region.csv](by-region.csv). My words were scripted, but these figures come from the code that just ran in this tab: open a step above to see it. To ask your own questions, connect a model.",
    ].join("\n"),
  };
}

export const tourFetch = scriptedFetch(tourScript);
