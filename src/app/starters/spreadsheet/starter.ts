import * as z from "zod";
import { parseJson } from "../../../models/loose-json";
import { playing, type Starter } from "../starter";
import sales from "./sales.csv?raw";

const CODE = `import { readTable, writeTable } from "fumehood:data";

const tidy = (name) => name.trim()[0].toUpperCase() + name.trim().slice(1).toLowerCase();
const sales = (await readTable("sales.csv")).map((row) => ({
  ...row,
  Region: tidy(row.Region),
  Revenue: Math.round(100 * row.Units * row["Unit price"]) / 100,
}));
await writeTable("sales-clean.xlsx", sales);

const totals = {};
for (const { Region, Revenue } of sales) totals[Region] = (totals[Region] ?? 0) + Revenue;
for (const [region, total] of Object.entries(totals).sort((a, b) => b[1] - a[1]))
  console.log(JSON.stringify({ region, total: Math.round(total) }));`;

const CHART = {
  title: "Revenue by region",
  data: { url: "sales-clean.xlsx" },
  mark: "bar",
  width: 380,
  encoding: {
    y: { field: "Region", sort: "-x", title: null },
    x: { field: "Revenue", aggregate: "sum", title: "Revenue, €", format: ",.0f" },
    color: { field: "Product" },
  },
};

const regionSchema = z.object({ region: z.string(), total: z.number() });

const euros = (amount: number): string => `€${amount.toLocaleString("en")}`;

function answer([, printed = ""]: string[]): string | undefined {
  const regions = printed
    .split("\n")
    .flatMap((line) => regionSchema.safeParse(parseJson(line)).data ?? []);
  const [first] = regions;
  if (!first) return undefined;
  const share = Math.round(
    (100 * first.total) / regions.reduce((sum, { total }) => sum + total, 0),
  );
  return [
    `**${first.region}** brought in the most: **${euros(first.total)}**, or ${share}% of all revenue.`,
    "",
    "| Region | Revenue |",
    "| --- | ---: |",
    ...regions.map(({ region, total }) => `| ${region} | ${euros(total)} |`),
    "",
    "The clean table is [sales-clean.xlsx](sales-clean.xlsx), and the chart is [revenue.vl.json](revenue.vl.json).",
  ].join("\n");
}

export default {
  files: { "sales.csv": sales },
  request: "Clean this spreadsheet and chart it. Which region brought in the most revenue?",
  script: playing(
    [
      {
        text: "I'll start with what is in the file.",
        call: { name: "read_table", input: { path: "sales.csv" } },
      },
      {
        text: "It has a title row, semicolons and decimal commas, and the regions are spelt in several ways. I'll tidy those and add up the revenue.",
        call: {
          name: "run_js",
          input: { purpose: "Clean the table and add up revenue", code: CODE },
        },
      },
      {
        text: "Now the chart.",
        call: {
          name: "write_file",
          input: { path: "revenue.vl.json", content: JSON.stringify(CHART, null, 2) },
        },
      },
    ],
    answer,
  ),
} satisfies Starter;
