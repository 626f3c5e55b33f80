// PDF, Word and PowerPoint files in a page: the viewers, and a page on its way to the model.
import { expectAccessible } from "./support/accessible";
import { expect, test } from "./support/app";
import { fixture, imagesSent, makeDocx, makePdf, paragraph } from "./support/documents.js";
import { test as hosted } from "./support/host-page";
import { documented } from "./support/manual.js";
import { call, lastText } from "./support/model-server.js";
import { listen } from "./support/site.js";

async function show(app, name, content = fixture(name)) {
  await app.addFile(name, content);
  await app.files.getByRole("button", { name }).click();
  return app.files.getByRole("document", { name });
}

/** The share of dark pixels in each area, which is given in fractions of the image. */
const darkness = (page, url, areas) =>
  page.evaluate(
    async ([src, areas]) => {
      const image = Object.assign(new Image(), { src });
      await image.decode();
      const context = new OffscreenCanvas(400, 400).getContext("2d");
      context.drawImage(image, 0, 0, 400, 400);
      return areas.map((area) => {
        const { data } = context.getImageData(...area.map((each) => each * 400));
        return data.filter((value, at) => at % 4 === 0 && value < 160).length / (data.length / 4);
      });
    },
    [url, areas],
  );

test("the workbench shows each kind, and only the pages in sight", async ({ app, page }) => {
  await app.start();
  const pdf = await show(app, "long.pdf", makePdf(300));
  const first = pdf.getByText("page 1, line 1.");
  await first.click({ clickCount: 3 });
  expect(await page.evaluate(() => String(getSelection()))).toContain("words of page 1, line 1.");
  // The clear text lies on the drawn text.
  const [line, sheet] = [
    await first.boundingBox(),
    await pdf.locator(".sheet").first().boundingBox(),
  ];
  expect((line.x - sheet.x) / sheet.width).toBeCloseTo(60 / 595, 2);
  expect((line.y - sheet.y) / sheet.width).toBeCloseTo(66 / 595, 2);
  await expectAccessible(page);
  await pdf.evaluate((view) => view.scrollTo(0, view.scrollHeight));
  await expect(pdf.getByText("page 300, line 45.")).toBeInViewport();
  expect(await pdf.getByRole("figure").count()).toBeLessThan(8);

  const word = await show(app, "lease.docx");
  await expect(word.getByRole("heading")).toHaveText(["Lease", "House rules"]);
  await expect(word.getByRole("deletion")).toHaveText("30");
  await expect(word.getByRole("cell", { name: "Deposit" })).toHaveAttribute("rowspan", "2");
  await expect(word.getByAltText("The logo")).toHaveJSProperty("naturalWidth", 120);
  await expectAccessible(page);

  const slides = await show(app, "plan.pptx");
  await expect(slides.getByRole("heading")).toHaveText(["Plan", "Figures", "Spare"]);
  await expect(slides.getByRole("img")).toHaveJSProperty("naturalWidth", 120);
  await expect(slides).toContainText("Mention the loan.");

  await show(app, "locked.pdf");
  await expect(app.files.getByText("It is encrypted.")).toBeVisible();
});

test("a file runs no script and makes no request", async ({ app, page }) => {
  const heard = [];
  const listener = await listen((request, response) =>
    response.end(String(heard.push(request.url))),
  );
  const { url } = listener;
  page.on("dialog", (dialog) => heard.push(dialog.message()));
  await app.start();

  const pdf = makePdf(1, {
    catalog: `/OpenAction<</S/JavaScript/JS(app.alert(1);app.launchURL("${url}/script"))>>`,
    page: `/AA<</O<</S/URI/URI(${url}/open)>>>>/Annots[<</Subtype/Link/Rect[0 0 595 842]/A<</S/URI/URI(${url}/link)>>>>]`,
  });
  await (await show(app, "a.pdf", pdf)).getByText("line 1.").click();

  const docx = makeDocx(
    `${paragraph(`&lt;img src="${url}/text" onerror="alert(2)">`)}
     <w:p><w:hyperlink r:id="h"><w:r><w:t>Press</w:t></w:r></w:hyperlink></w:p>
     <w:p><w:r><w:drawing><a:blip r:link="far"/><a:blip r:embed="svg"/></w:drawing></w:r></w:p>`,
    [
      `Id="h" Target="${url}/link" TargetMode="External"`,
      `Id="far" Target="${url}/picture" TargetMode="External"`,
      'Id="svg" Target="a.svg"',
    ],
    {
      "word/a.svg": `<svg xmlns="http://www.w3.org/2000/svg" onload="alert(3)"><image href="${url}/svg"/></svg>`,
    },
  );
  const word = await show(app, "a.docx", docx);
  await word.getByText("Press").click();
  await expect(word).toContainText(/<img src=.*not in the file.*cannot show/s);
  await page.evaluate((url) => fetch(`${url}/last`, { mode: "no-cors" }).then(() => {}), url);
  listener.close();
  expect(heard).toEqual(["/last"]);
});

test("a drawn page reaches the model, and outlasts its file, a reload, collection and an archive", async ({
  library: tab,
  model,
}) => {
  const open = () =>
    tab.evaluate(async (model) => {
      window.playground = await fumehood.openPlayground({ model, storageKey: "test" });
    }, model.options);
  await open();
  // The scan's pages are CCITT, JPEG 2000 and JBIG2. Each is black on the left and white on the right.
  model.script(
    ...[1, 2, 3].map((page) => call("read_file", { path: "scan.pdf", page })),
    call("read_file", { path: "form.pdf", page: 1 }),
    ...Array(3).fill({ text: "Seen." }),
  );
  const id = await tab.evaluate(
    async ([scan, form]) => {
      const conversation = await playground.create({
        files: { "scan.pdf": scan, "form.pdf": form },
      });
      await conversation.send("Read them");
      await conversation.files.remove("scan.pdf");
      return conversation.id;
    },
    ["scan.pdf", "form.pdf"].map((name) => new Uint8Array(fixture(name))),
  );
  const sent = imagesSent(model.requests.at(-1));
  expect(sent).toHaveLength(4);
  const halves = [0.05, 0.55].map((x) => [x, 0.1, 0.4, 0.8]);
  for (const url of sent.slice(0, 3)) expect(await darkness(tab, url, halves)).toEqual([1, 0]);
  // The form's Japanese title is in a font that the file does not hold.
  expect((await darkness(tab, sent[3], [[0.07, 0.09, 0.25, 0.06]]))[0]).toBeGreaterThan(0.05);

  await tab.reload();
  await tab.evaluate(() => loadLibrary());
  await open();
  await tab.evaluate(async (id) => {
    await playground.collect();
    const conversation = await playground.open(id);
    await conversation.send("Again");
    const archive = await conversation.export();
    await playground.delete(id);
    await playground.collect();
    await (await playground.import(archive)).send("And again");
  }, id);
  expect(model.requests.slice(5).map(imagesSent)).toEqual([sent, sent]);
});

hosted(
  "the widget shows cards and a drawn page under the strict policy",
  async ({ host, page, model }) => {
    await host.open("", documented("docs/embedding.md", "csp")[0]);
    const made = (name) =>
      `require("fs").writeFileSync("${name}", Buffer.from("${fixture(name).toString("base64")}", "base64"));`;
    model.script(
      call("run_js", { code: made("form.pdf") + made("lease.docx") }),
      call("read_file", { path: "form.pdf", page: 1 }),
      { text: "Done." },
    );
    await host.say("Go");
    const card = (name) => host.chat.getByRole("document", { name });
    await expect(card("form.pdf").getByText("No pets allowed")).toHaveCSS(
      "color",
      "rgba(0, 0, 0, 0)",
    );
    await expect(card("form.pdf")).toContainText("Field name: Ann Lee");
    await expect(card("lease.docx")).toContainText("Without the cellar.");
    await host.chat.getByText("Read form.pdf").click();
    await expect(page.getByAltText("form.pdf, page 1")).toHaveJSProperty("naturalWidth", 1600);
    expect(host.logged).toEqual([]);
  },
);

test("other files are searched when the readers cannot load", async ({ app, model, page }) => {
  await page.context().route(/document-worker/, (route) => route.abort());
  model.script(call("search_files", { pattern: "cellar" }), { text: "Done." });
  await app.start();
  await app.addFile("a.txt", "In the cellar");
  await app.addFile("lease.docx", fixture("lease.docx"));
  await expect(app.files.getByRole("button", { name: "lease.docx" }).first()).toBeVisible();
  await app.say("Search");
  await expect(app.chat).toContainText("Done.");
  expect(lastText(model.requests.at(-1))).toMatch(
    /a.txt:1: In the cellar.*Not searched: lease.docx/s,
  );
});
