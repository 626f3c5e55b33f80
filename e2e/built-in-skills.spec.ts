// Each skill's own commands and code are run, as a model that copied them would run them.
import { readdirSync, readFileSync } from "node:fs";
import { init } from "@embedpdf/pdfium";
import { strFromU8, unzipSync } from "fflate";
import { test as inApp } from "./support/app";
import { call, lastText } from "./support/model-server.js";
import { expect, test, testInNode } from "./support/project";

const FOLDER = "src/features/memory/built-in";
const NAMES = readdirSync(FOLDER);
const textOf = (name) => readFileSync(`${FOLDER}/${name}/SKILL.md`, "utf8");
const blocksOf = (name, language) =>
  [...textOf(name).matchAll(/```(\w+)\n(.*?)```/gs)].flatMap(([, kind, block]) =>
    kind === language ? block : [],
  );

const SALES = { "sales.csv": "Region,Revenue\nNorth,1000\nМосква,2500.4\n" };
const done = { text: "Done." };

const send = (library, { id }) =>
  library.evaluate(async (id) => void (await (await playground.open(id)).send("Go")), id);

const bytesOf = async (project, path) => Buffer.from(await project.ok(`base64 ${path}`), "base64");

/** Gives what the example printed. */
async function follow(name, { library, model }, project) {
  const path = `.skills/${name}/make.mjs`;
  model.script(
    call("use_skill", { name }),
    call("shell", { command: blocksOf(name, "sh")[0] }),
    call("write_file", { path, content: blocksOf(name, "js").at(-1) }),
    done,
  );
  await send(library, project);
  expect(lastText(model.requests.at(-3)).trim()).toBe(textOf(name).trim());
  return project.ok(`node ${path}`);
}

/** The letters of the first page as they are seen: from the top, and from the left. */
async function lettersOf(project, path) {
  const bytes = await bytesOf(project, path);
  const reader = await init({
    wasmBinary: readFileSync("node_modules/@embedpdf/pdfium/dist/pdfium.wasm"),
  });
  const { wasmExports, getValue } = reader.pdfium;
  const [start, x, y] = [bytes.length, 8, 8].map((size) => wasmExports.malloc(size));
  reader.pdfium.HEAPU8.set(bytes, start);
  reader.PDFiumExt_Init();
  const page = reader.FPDF_LoadPage(reader.FPDF_LoadMemDocument(start, bytes.length, ""), 0);
  const text = reader.FPDFText_LoadPage(page);
  const letters = Array.from({ length: reader.FPDFText_CountChars(text) }, (_, index) => {
    reader.FPDFText_GetCharOrigin(text, index, x, y);
    const place = getValue(x, "double") - 1000 * Math.round(getValue(y, "double"));
    return { place, letter: String.fromCodePoint(reader.FPDFText_GetUnicode(text, index)).trim() };
  });
  return letters
    .sort((a, b) => a.place - b.place)
    .map(({ letter }) => letter)
    .join("");
}

test("the Word, slides and PDF examples make their files, and leave the project alone", async ({
  library,
  model,
  project,
}) => {
  const made = await project({ ...SALES, "package.json": "{}" });
  for (const name of ["word-report", "slides", "pdf"]) await follow(name, { library, model }, made);

  for (const [path, part, media] of [
    ["report.docx", "word/document.xml", "word/media/"],
    ["slides.pptx", "ppt/slides/slide3.xml", "ppt/media/"],
  ]) {
    const parts = unzipSync(await bytesOf(made, path));
    expect(strFromU8(parts[part])).toMatch(/>Москва<.*>\$2,500</s);
    const [, image] = Object.entries(parts).find(([name]) => name.match(`${media}.*png`));
    expect(strFromU8(image.subarray(1, 4))).toBe("PNG");
  }
  expect(await lettersOf(made, "report.pdf")).toContain("Москва$2,500Total$3,500");
  expect((await made.paths()).filter((path) => !path.startsWith(".skills/"))).toEqual([
    "package.json",
    "report.docx",
    "report.pdf",
    "sales.csv",
    "slides.pptx",
  ]);
  expect(await made.ok("cat package.json")).toBe("{}");
});

test("the Word skill passes the eval case for a report", async ({ library, model, project }) => {
  await project();
  const rows = `const rows = [...Map.groupBy(await readTable("visits.xlsx"), (row) => row.Branch)]
    .map(([Region, all]) => ({ Region, Revenue: all.reduce((sum, row) => sum + row.Visits, 0) }));`;
  const path = ".skills/word-report/make.mjs";
  const content = blocksOf("word-report", "js")[0].replace(/^const rows = .*/m, rows);
  const command = `${blocksOf("word-report", "sh")[0]}node ${path}`;
  model.script(call("write_file", { path, content }), call("shell", { command }), done);
  const trials = await library.evaluate(() => playground.evals.run({ cases: ["word-report"] }));
  expect(trials).toMatchObject([{ status: "passed", reason: "" }]);
});

testInNode("a PDF's other scripts are right or refused", async ({ library, model, project }) => {
  const made = await project();
  model.script(call("use_skill", { name: "pdf" }), done);
  await send(library, made);
  await made.ok(blocksOf("pdf", "sh")[0]);
  const write = async (definition) =>
    (
      await made.run(
        `node --input-type=module -e 'import { writePdf } from "./.skills/pdf/write-pdf.mjs"; await writePdf("a.pdf", ${JSON.stringify(definition)})'`,
      )
    ).output;

  expect(await write({ content: "Total 你好" })).toMatch(/"你" would come out wrong. No installed/);
  expect(await write({ content: "ไทย" })).toContain("Its script is not supported");
  expect(await write({ content: "A", watermark: "你好" })).toContain("Its font lacks a letter");
  expect(await write({ content: "A", watermark: "سري" })).toContain("Put it in ordinary text");
  expect(await made.paths()).not.toContain("a.pdf");

  const named = textOf("pdf").match(/(?<=`)[@\w/-]+@[\d.]+(?=`)/g);
  // The Chinese font is too large to keep for the tests.
  const small = named.filter((name) => !name.includes("noto-sans-sc"));
  await made.ok(`npm install --prefix .skills/pdf -E ${small.join(" ")}`);
  expect(await write({ content: "مرحبا 125 שלום Acme Corp" })).toBe("");
  const backwards = (word) => [...word].reverse().join("");
  expect(await lettersOf(made, "a.pdf")).toBe(
    `AcmeCorp${backwards("שלום")}125${backwards("مرحبا")}`,
  );
  expect(await write({ content: "किताब 👍" })).toBe("");
  for (const font of ["NotoSansDevanagari", "NotoEmoji"])
    expect((await bytesOf(made, "a.pdf")).toString("latin1")).toContain(font);

  const merge = `const { PDFDocument: D } = require("pdf-lib");
    const [a, b] = await Promise.all([1, 2].map(() => D.load(fs.readFileSync("../../a.pdf"))));
    a.addPage((await a.copyPages(b, [0]))[0]);
    console.log((await D.load(await a.save())).getPageCount())`;
  expect(await made.ok(`cd .skills/pdf && node -e '(async () => { ${merge} })()'`)).toBe("2");
});

testInNode("the statistics example agrees with SciPy", async ({ library, model, project }) => {
  const rows = "A,1,52 A,2,61 A,3,58 A,5,70 A,4, B,4,71 B,6,80 B,7,77 B,9,93 B,5,69";
  const made = await project({ "trial.csv": `group,hours,score ${rows}`.replaceAll(" ", "\n") });
  const printed = await follow("statistics", { library, model }, made);
  for (const figure of ["9 of 10", "low: -31.14050", "p: 0.01650909", "slopeP: 0.0000355453"])
    expect(printed).toContain(figure);
});

testInNode(
  "in Node, sharp points to jimp, whose example runs",
  async ({ library, model, project }) => {
    const made = await project();
    const logo =
      "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
    await made.ok(`mkdir photos && echo ${logo} | base64 -d > photos/logo.png`);
    const { output } = await made.run(`node -e 'require("sharp")("photos/logo.png").metadata()'`);
    expect(output).toContain("sharp works only in a browser. Here, install jimp");
    await follow("images", { library, model }, made);
    expect((await bytesOf(made, "logo-small.png")).readUInt32BE(16)).toBe(100);
  },
);

testInNode("they are offered only where they can be followed", async ({ library, model }) => {
  async function offered(options, create = {}, own = undefined) {
    model.script(call("use_skill", { name: "pdf" }), done);
    await library.evaluate(async () => {
      const given = { model: model.options, packages: { npm: "http://127.0.0.1:1" }, ...options };
      const playground = await fumehood.openPlayground(given);
      if (own) await playground.memory.skills.import({ "pdf/SKILL.md": own });
      await (await playground.create(create)).send("Go");
      await playground.close();
    });
    const [, names] = /- Built in: ([\w, -]+)/.exec(JSON.stringify(model.requests.at(-2))) ?? [];
    return names?.split(", ");
  }
  expect(await offered({})).toEqual(NAMES);
  expect(await offered({}, { memory: false })).toEqual(NAMES);
  for (const options of [
    { packages: undefined },
    { model: { ...model.options, small: true } },
    { allowedTools: ["run_js", "write_file", "use_skill"] },
    { allowedTools: ["shell", "write_file"] },
    { permissions: { shell: "deny" } },
    { sandboxes: [{ name: "other", description: "", network: false, create() {} }] },
  ])
    expect(await offered(options), JSON.stringify(options)).toBeUndefined();

  const own = "---\ndescription: Ours\n---\nUse our letterhead.";
  for (const given of [[{ files: { "pdf/SKILL.md": own } }], [{}, own]]) {
    expect(await offered({}, ...given)).toEqual(NAMES.filter((name) => name !== "pdf"));
    expect(lastText(model.requests.at(-1))).toContain("Use our letterhead.");
  }
});

inApp("the user sees them, and an edited copy keeps its files", async ({ app, page, model }) => {
  await app.start();
  await app.button("Memory").click();
  await app.button("Skills").click();
  const builtIn = page.getByRole("listitem").filter({ hasText: "Built in" });
  await expect(builtIn).toHaveCount(NAMES.length);
  await builtIn.filter({ hasText: "Make a PDF" }).getByRole("button").click();
  await app.field("Text of the skill").fill(`${textOf("pdf")}\nUse our letterhead.`);
  await app.button("Save").click();
  await expect(builtIn).toHaveCount(NAMES.length - 1);
  await page.keyboard.press("Escape");

  model.script(call("use_skill", { name: "pdf" }), done);
  await app.say("Go");
  await expect(app.chat.getByText("Done.")).toBeVisible();
  expect(lastText(model.requests[1])).toMatch(/\.skills\/pdf\/write-pdf\.mjs.*Use our letterhead/s);
});
