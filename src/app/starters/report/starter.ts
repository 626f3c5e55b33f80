// The tour follows the built-in skill, so its package and its code are the ones that are tested.
import { fromDataUrl } from "../../../base/data-url";
import { loadBuiltInSkill } from "../../../playground";
import { playing, type Starter } from "../starter";
import sales from "./sales.xlsx?url&inline";

const SCRIPT = ".skills/word-report/make.mjs";

const READ = `const byRegion = Map.groupBy(await readTable("sales.xlsx"), (row) => row.Region);
const rows = [...byRegion]
  .map(([Region, months]) => ({ Region, Revenue: months.reduce((sum, row) => sum + row.Revenue, 0) }))
  .sort((a, b) => b.Revenue - a.Revenue);`;

const PRINT = `console.log("Saved:", best.Region, money(best.Revenue), money(total));\n`;

const NOT_INSTALLED =
  "A Word file needs the package `docx`, and it was not installed: the registry was not allowed, or could not be reached. The step above says which. So this tour ends here, with no report. To try again, start it from a new conversation. The other tours need no registry.";

function answer(results: string[]): string | undefined {
  const [, best, revenue, total] = /Saved: (\S+) (\S+) (\S+)/.exec(results.at(-1) ?? "") ?? [];
  return (
    best &&
    `The report is [report.docx](report.docx), with a chart and a table. Revenue was **${total}**, and **${best}** brought in the most, with ${revenue}.`
  );
}

async function steps() {
  const { text } = await loadBuiltInSkill("word-report");
  const [command, code = ""] = [...text.matchAll(/```\w+\n(.*?)```/gs)].map(([, block]) => block);
  const content = code.replace(/^const rows = .*/m, READ) + PRINT;
  return [
    {
      text: "I'll start with what is in the workbook.",
      call: { name: "read_table", input: { path: "sales.xlsx" } },
    },
    {
      text: "It has a row for each month and region. There is a skill for Word reports, so I'll read that.",
      call: { name: "use_skill", input: { name: "word-report" } },
    },
    {
      text: "It uses the package `docx`. The first time, you are asked whether the npm registry may be contacted.",
      call: { name: "shell", input: { command: command?.trim() } },
      unless: { printed: /^\+ docx@/m, say: NOT_INSTALLED },
    },
    {
      text: "Now a script that adds up each region, draws the chart and lays out the page.",
      call: { name: "write_file", input: { path: SCRIPT, content } },
    },
    { text: "And I'll run it.", call: { name: "shell", input: { command: `node ${SCRIPT}` } } },
  ];
}

export default {
  files: { "sales.xlsx": fromDataUrl(sales) },
  request: "Turn this workbook into a one-page Word report on revenue by region, with a chart.",
  script: async (results) => playing(await steps(), answer)(results),
} satisfies Starter;
