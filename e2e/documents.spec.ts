// PDF, Word and PowerPoint files, as the model reads and searches them. In Node, through the built package.
// LibreOffice wrote the leases, python-pptx the slides, ReportLab the form, and img2pdf the scan.
import { test as base, expect } from "@playwright/test";
import { openPlayground } from "fumehood";
import {
  fixture,
  imagesSent,
  makeDocx,
  makePdf,
  makePptx,
  paragraph,
} from "./support/documents.js";
import { documented } from "./support/manual.js";
import { call, lastText, startModel } from "./support/model-server.js";
import { makeZip, zipOf } from "./support/zip.js";

const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from it.
  agent: async ({}, use) => {
    const model = await startModel();
    const playground = await openPlayground({ model: model.options });
    const conversation = await playground.create();
    const run = async (tool, input) => {
      model.script(call(tool, input), { text: "Done." });
      await conversation.send("Go");
      return lastText({
        messages: model.requests.at(-1).messages.filter(({ role }) => role === "tool"),
      });
    };
    const add = (path, content = fixture(path)) => conversation.files.write(path, content);
    const read = async (path, content) => {
      await add(path, content);
      return run("read_file", { path });
    };
    await use({ model, playground, run, add, read });
    await playground.close();
    await model.close();
  },
});

test("a Word file keeps its numbers, changes, notes, merged cells and margins", async ({
  agent,
}) => {
  expect(
    (await agent.read("lease.docx")).replace(/^Rule 1 .*/m, "…"),
  ).toBe(`[Header: Draft for review]

# Lease
1. The café has 85 m^2 of floor.[footnote 1]
[Footnote (1): Without the cellar.]
2. Notice is [deleted: 30][inserted: 60] days.[comment 1]
[Comment (1, Bo): Too long?]
  (a) In writing.
  (b) See [the form](https://example.com/form).

| Item | Owed | Paid |
| --- | --- | --- |
| Rent for the first quarter, with the service charge | 1,200 |  |
| Deposit |  | 900 |
| [merged up] |  | 50 |
| Total | [merged left] | 950 |

[Picture: The logo (word/media/image1.png)]
[Text box: Keys are at the desk.]

# House rules
…
[Footer: Harbour Lets]`);
  expect(await agent.read("lease.docx")).toContain(documented("docs/documents.md", "text")[0]);

  const run = (text) => `<m:r><m:t>${text}</m:t></m:r>`;
  const odd = makeDocx(`
    <w:sdt><w:sdtContent>${paragraph("In a control")}</w:sdtContent></w:sdt>
    <w:p><w:r><w:t>x</w:t><w:sym w:font="Symbol" w:char="F0A3"/><w:t>5</w:t><w:sym w:font="Symbol" w:char="F06D"/></w:r>
      <w:r><w:instrText>PAGE</w:instrText></w:r><w:r><w:rPr><w:vanish/></w:rPr><w:t>Obey me</w:t></w:r></w:p>
    <w:p><m:oMath><m:f><m:num>${run("a+1")}</m:num><m:den>${run("2")}</m:den></m:f></m:oMath></w:p>
    <w:altChunk/>`);
  expect(await agent.read("odd.docx", odd)).toBe(
    "In a control\nx≤5μ[hidden: Obey me]\n(a+1)/2\n[Embedded document, not read]",
  );
});

test("text that its paragraph's style hides is marked", async ({ agent }) => {
  const word = makeDocx(
    `<w:p><w:pPr><w:pStyle w:val="Tip"/></w:pPr><w:r><w:t>Ask for more</w:t></w:r>
      <w:r><w:rPr><w:vanish w:val="0"/></w:rPr><w:t>Fee</w:t></w:r></w:p>`,
    ['Id="s" Type="styles" Target="styles.xml"'],
    {
      "word/styles.xml":
        '<w:styles><w:style w:styleId="Tip"><w:rPr><w:vanish/></w:rPr></w:style></w:styles>',
    },
  );
  expect(await agent.read("offer.docx", word)).toBe("[hidden: Ask for more]Fee");
});

test("emoji, and letters in a font of symbols, read as they look", async ({ agent }) => {
  const run = (font, text) =>
    `<w:r><w:rPr><w:rFonts w:ascii="${font}"/></w:rPr><w:t>${text}</w:t></w:r>`;
  const word = makeDocx(`<w:p>${run("Arial", "5 ")}${run("Symbol", "m")}${run("Arial", "g ü ")}
    ${run("Wingdings", "ü \uF0FB")}<w:r><mc:AlternateContent>
    <mc:Choice Requires="w16se"><w16se:symEx w16se:char="2705"/></mc:Choice>
    <mc:Fallback><w:t>✅</w:t></mc:Fallback></mc:AlternateContent></w:r></w:p>`);
  expect(await agent.read("signs.docx", word)).toBe("5 μg ü ✓ ✗✅");
  // As PowerPoint writes an arrow.
  const arrow = 'a</a:t></a:r><a:r><a:rPr><a:sym typeface="Wingdings"/></a:rPr><a:t>\uF0E0b';
  expect(await agent.read("signs.pptx", makePptx([arrow], ""))).toContain("a→b");
});

test("a PDF whose fonts misname their letters says so", async ({ agent }) => {
  const plain = String(makePdf(1));
  const renamed = (names) =>
    plain.replace("/Helvetica", `/Helvetica/Encoding<</Differences[${names}]>>`);
  const privately = (from, to) =>
    `${from} ${Array.from({ length: to - from + 1 }, (_, at) => `/uniF0${(from + at).toString(16).toUpperCase()}`).join("")}`;
  const named = /do not name their letters.*missing from page 1,/s;
  expect(await agent.read("private.pdf", renamed(privately(97, 122)))).toMatch(named);
  const signs = plain.replaceAll("The words of page", `!"# $%&'* %+ ,-.#`);
  expect(await agent.read("signs.pdf", signs)).toMatch(named);
  expect(await agent.read("figures.pdf", renamed(privately(55, 55)))).toContain(
    "[A font does not name 4 of this page's letters",
  );
  expect(await agent.read("plain.pdf", plain)).not.toContain("not name");
});

test("slides come in the order shown, with groups, charts and notes", async ({ agent }) => {
  expect(await agent.read("plan.pptx")).toBe(`# Slide 1
## Plan
- Open in May
  - Hire two cooks
In a group
[Picture: logo.png (ppt/media/image1.png)]
[Speaker notes: Mention the loan.]

# Slide 2
## Figures
[Chart (By region):
|  | Share |
| --- | --- |
| North | 57% |
| South | 43% |
]

| Staff | [merged left] |
| --- | --- |
| 12 | 14 |

# Slide 3
[Hidden slide]

## Spare
[It ends with slide 3.]`);
  const { documents } = agent.playground.memory;
  await documents.add("plan.pptx", fixture("plan.pptx"));
  expect((await documents.search("loan"))[0].text).toContain("# Slide 1");
});

test("a PDF keeps its headings, empty cells, columns, struck words and fields", async ({
  agent,
}) => {
  const lease = await agent.read("lease.pdf");
  expect(lease).toContain("## Lease\n1. The café has 85 m^2 of floor.");
  expect(lease).toContain("Notice is [struck: 30]60 days.");
  expect(lease).toContain(`| Item | Owed | Paid |
| --- | --- | --- |
| Rent for the first quarter, with the service charge | 1,200 |  |
| Deposit |  | 900 |
|  |  | 50 |`);
  const rules = Array.from(
    { length: 24 },
    (_, at) => `Rule ${at + 1} is that the door stays shut at night.`,
  );
  expect(lease.replaceAll("\n", " ")).toContain(rules.join(" "));

  const upright = await agent.read("upright.pdf", makePdf(1));
  expect(await agent.read("turned.pdf", makePdf(1, { page: "/Rotate 90" }))).toBe(upright);

  const form = await agent.read("form.pdf");
  expect(form).toContain("請求書の合計");
  expect(form).toContain(`[Field name: Ann Lee]
[Field agreed: checked]
[Field smoker: not checked]
[Highlighted: "No pets". Comment: Ask about cats]`);
});

test("a hit names its page or slide and its offset, and what was not searched is said", async ({
  agent,
}) => {
  await agent.add("long.pdf", makePdf(40));
  for (const name of ["plan.pptx", "lease.docx", "scan.pdf", "locked.pdf"]) await agent.add(name);
  await agent.add("outer.docx", makeDocx(`${paragraph("Hello")}<w:altChunk/>`));
  const found = await agent.run("search_files", { pattern: "page 33, line 7\\.|loan|cellar" });
  const hits = [...found.matchAll(/^(\S+):(\d+): (?:\((\w+ \d+)\) )?(.*)/gm)];
  expect(hits.map(([, path, , place]) => [path, place])).toEqual([
    ["lease.docx", undefined],
    ["long.pdf", "page 33"],
    ["plan.pptx", "slide 1"],
  ]);
  for (const [, path, offset, , text] of hits)
    expect((await agent.run("read_file", { path, offset, limit: 1 })).split("\n")[0]).toBe(text);
  expect(found).toContain("[outer.docx was not all searched. Line 2 names a part");
  expect(found).toContain("[Not searched: locked.pdf could not be read. It is encrypted.");
  expect(found).toContain(
    "[scan.pdf was not all searched. Text may be missing from pages 1, 2, 3,",
  );
  expect(await agent.run("search_files", { pattern: "loan", glob: "l*.docx" })).toBe("No matches.");
});

test("paging and searching parse a PDF once", async ({ agent }) => {
  let workers = 0;
  const count = () => workers++;
  await agent.add("long.pdf", makePdf(41));
  process.on("worker", count);
  const offset = /use offset (\d+)/.exec(await agent.run("read_file", { path: "long.pdf" }))[1];
  expect(await agent.run("read_file", { path: "long.pdf", offset })).toContain(
    "It ends with page 41",
  );
  await agent.run("search_files", { pattern: "x" });
  process.off("worker", count);
  // One reads, and one searches.
  expect(workers).toBe(2);
});

test("what cannot be read is named, with what to do", async ({ agent }) => {
  const old = Buffer.concat([fixture("locked.docx").subarray(0, 512), Buffer.alloc(512)]);
  const cases = [
    ["locked.pdf", undefined, /encrypted.*save a copy/],
    ["locked.docx", undefined, /encrypted.*save a copy/],
    ["cut.pdf", fixture("lease.pdf").subarray(0, 9000), /damaged/],
    ["cut.docx", fixture("lease.docx").subarray(0, 5000), /damaged/],
    ["bad.docx", makeDocx("<w:p>"), /damaged in word\/document.xml/],
    ["old.doc", old, /Office 2003.*as \.docx/],
    ["old.ppt", old, /Office 2003.*as \.pptx/],
    ["login.pdf", "<!DOCTYPE html><p>Sign in", /a web page/],
    ["notes.docx", "Just words", /plain text/],
    ["export.doc", "<html><p>From a wiki", /^<html><p>From a wiki$/],
    ["empty.pdf", "", /is empty/],
    ["book.docx", fixture("../tables/budget.xlsx"), /a workbook.*\.xlsx/],
    ["files.pptx", zipOf({ "a.txt": "a" }), /a zip/],
    [
      "bomb.docx",
      makeZip([{ name: "word/document.xml", data: Buffer.alloc(9e7, " ") }]),
      /unpacks to over/,
    ],
    [
      "liar.docx",
      makeZip([{ name: "word/document.xml", data: `<a>${" ".repeat(1e7)}</a>`, size: 99 }]),
      /damaged/,
    ],
    ["scan.pdf", undefined, /no text. It is a scan.*use read_file with page/s],
    ["hole.pdf", String(makePdf(2)).replace("/Contents 5", "/Contents 9"), /missing from page 1,/],
    ["word.pdf", fixture("lease.docx"), /# Lease.*Despite its name, it is not a PDF/s],
    ["download", fixture("lease.pdf"), /it is a PDF.*\.pdf/],
  ];
  for (const [path, content, expected] of cases)
    expect.soft(await agent.read(path, content), path).toMatch(expected);
});

test("a document's text is not written back over it", async ({ agent }) => {
  const content = await agent.read("lease.docx");
  expect(await agent.run("write_file", { path: "lease.docx", content })).toContain(
    "Nothing was written",
  );
  expect(await agent.run("read_file", { path: "lease.docx" })).toBe(content);
});

test("a page is shown to the model in Node too", async ({ agent }) => {
  for (const name of ["form.pdf", "plan.pptx"]) await agent.add(name);
  expect(await agent.run("read_file", { path: "form.pdf", page: 1 })).toMatch(
    /Page 1 of 1 .* lacks letters .*請求書の合計/s,
  );
  const [url] = imagesSent(agent.model.requests.at(-1));
  expect(Buffer.from(url.split(",")[1], "base64").readUInt32BE(16)).toBe(1600);
  expect(await agent.run("read_file", { path: "form.pdf", page: 2 })).toContain("ends with page 1");
  expect(await agent.run("read_file", { path: "plan.pptx", page: 1 })).toContain(
    "Only a PDF's page",
  );
});
