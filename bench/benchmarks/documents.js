import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { makeDocx, makePdf, makePptx, paragraph } from "../../e2e/support/documents.js";
import { startModel } from "../../e2e/support/model-server.js";
import { openApp } from "../support/app-page.js";
import { longestTask } from "../support/longest-task.js";
import { race } from "../support/race.js";

const ROUNDS = 5;

export const title = "opening and scrolling documents in the workbench";

const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));

function makeFiles(picture) {
  const row = (at) => `<w:tr>${many(6, () => `<w:tc>${paragraph(at)}</w:tc>`).join("")}</w:tr>`;
  const text = many(10_000, (at) => paragraph(`Paragraph ${at} has some words. `.repeat(8)));
  return {
    "5.pdf": makePdf(5),
    "notes.txt": "Shown between the others.",
    "500.pdf": makePdf(500),
    "long.docx": makeDocx(`${text.join("")}<w:tbl>${many(5000, row).join("")}</w:tbl>`),
    "long.pptx": makePptx(many(300, String), picture),
  };
}

/** Runs in the page. Gives the time from the click until `selector` is painted. */
async function show(name, selector) {
  const buttons = [...document.querySelectorAll("[aria-label=Files] li button")];
  const start = performance.now();
  buttons.find((button) => button.textContent.startsWith(name)).click();
  const find = () => document.querySelector(`.viewer[aria-label="${name}"] ${selector}`);
  while (!find() || find().naturalWidth === 0) await new Promise(requestAnimationFrame);
  await new Promise((resolve) => setTimeout(resolve));
  return performance.now() - start;
}

/** Runs in the page. Scrolls a screen at a time, and then jumps through the rest. */
async function scroll() {
  const view = document.querySelector(".document-view");
  for (let step = 1; step <= 20; step++) {
    view.scrollTop = step <= 10 ? step * view.clientHeight : (view.scrollHeight * (step - 10)) / 10;
    await new Promise((resolve) => setTimeout(resolve, step <= 10 ? 100 : 400));
  }
}

export async function measure(bench) {
  const folder = mkdtempSync(join(tmpdir(), "documents-"));
  const model = await startModel();
  try {
    const page = await openApp(bench, model);
    const files = makeFiles(await page.screenshot());
    for (const [name, bytes] of Object.entries(files)) writeFileSync(join(folder, name), bytes);
    const input = await page.$("input[aria-label='Add files']");
    await input.uploadFile(...Object.keys(files).map((name) => join(folder, name)));
    await page.waitForSelector("[aria-label=Files] ::-p-text(long.pptx)");
    return await rowsFor(page);
  } finally {
    await model.close();
    rmSync(folder, { recursive: true });
  }
}

async function rowsFor(page) {
  const clear = () => page.evaluate(show, "notes.txt", ".cm-line");
  const open = (name) =>
    page.evaluate(show, name, name.endsWith(".pdf") ? ".sheet img" : ".part p");
  const firstPage = (name) => () => clear().then(() => open(name));
  const times = await race({ few: firstPage("5.pdf"), many: firstPage("500.pdf") }, ROUNDS);
  const freeze = (name) => async () => {
    await clear();
    return longestTask(page, () => open(name).then(() => page.evaluate(scroll)));
  };
  const freezes = await race(
    {
      "a PDF of 500 pages": freeze("500.pdf"),
      "Word, 10,000 paragraphs and 5,000 rows": freeze("long.docx"),
      "300 slides with pictures": freeze("long.pptx"),
    },
    3,
  );
  const few = { name: "first page of 5", ...times.few, unit: "ms" };
  const target = { atMost: 2 * few.value, name: "2 ×" };
  return [
    few,
    { name: "first page of 500", ...times.many, unit: "ms", baseline: few, target },
    ...Object.entries(freezes).map(([name, figure]) => ({
      name: `longest freeze: ${name}`,
      ...figure,
      unit: "ms",
      target: { atMost: 100 },
    })),
  ];
}
