// Charts, pictures and Markdown, in the chat and the workbench, and pictures on their way to a model.

import { expectAccessible } from "./support/accessible";
import { expect, test } from "./support/app";
import { downloadFrom } from "./support/download";
import { call, lastText } from "./support/model-server.js";
import { listen } from "./support/site.js";

const SALES = "Day;Total (net.)\n01.03.2026;1.200,50\n13.03.2026;980,00\n";
const bars = (more = {}) => ({
  data: { url: "sales.csv" },
  mark: "bar",
  encoding: { x: { field: "Day" }, y: { field: "Total (net\\.)", type: "quantitative" } },
  ...more,
});
const write = (path, content) =>
  call("write_file", {
    path,
    content: typeof content === "string" ? content : JSON.stringify(content),
  });

const picture = (page, width, height) =>
  page.evaluate(
    async (size) => {
      const canvas = new OffscreenCanvas(...size);
      canvas.getContext("2d").fillRect(0, 0, 9, 9);
      return (await (await canvas.convertToBlob()).bytes()).toBase64();
    },
    [width, height],
  );

test.describe("west of Greenwich", () => {
  test.use({ timezoneId: "America/Los_Angeles" });

  test("a chart reads a messy table, follows it, and downloads as PNG and SVG", async ({
    app,
    page,
    model,
  }) => {
    await app.start();
    await app.addFile("sales.csv", SALES);
    const chart = bars();
    chart.encoding.x = { field: "Day", timeUnit: "yearmonthdate", type: "ordinal" };
    model.script(
      write("out/days.vl.json", chart),
      { text: "Drawn." },
      write("sales.csv", "Day,Total (net.)\n2026-04-01,7"),
      { text: "Changed." },
    );
    await app.say("Chart it");
    const drawing = app.chat.getByRole("img", { name: /^Chart/ });
    await expect(drawing).toHaveAttribute("alt", /Mar 01, 2026.*1200\.5.*Mar 13, 2026.*980/);
    expect(lastText(model.requests[1])).toContain("is drawn for the user");
    const { width, height } = await drawing.boundingBox();
    await drawing.hover({ position: { x: width - 20, y: height / 2 } });
    await expect(page.locator(".tip")).toContainText("980");
    await expectAccessible(page);

    const [png, svg] = [
      await downloadFrom(app.chat.getByRole("button", { name: "Download as PNG" })),
      await downloadFrom(app.chat.getByRole("button", { name: "Download as SVG" })),
    ];
    expect([png.name, png.bytes.readUInt32BE(16)]).toEqual(["days.png", 3 * width]);
    expect([svg.name, String(svg.bytes)]).toEqual([
      "days.svg",
      expect.stringMatching(/^<svg.*Mar 13, 2026/s),
    ]);

    await app.button("Open in the workbench").click();
    await app.say("Change it");
    await expect(app.files.getByRole("img", { name: /^Chart/ })).toHaveAttribute(
      "alt",
      /Apr 01, 2026/,
    );
    await expect(drawing).toHaveAttribute("alt", /Mar 13/);
    await app.button("Source").click();
    await expect(app.files.getByRole("textbox")).toContainText('"mark":"bar"');
  });
});

test("the model is told why a chart is invalid, with no interface", async ({
  library: tab,
  model,
}) => {
  const x = (field) => ({ encoding: { x: { field } } });
  const cases = [
    ["{ nope", "It is not JSON"],
    [bars({ mark: "pie" }), 'There is no mark "pie"'],
    [bars({ mark: "image" }), 'There is no mark "image"'],
    [bars({ mark: undefined }), 'It has no "mark"'],
    [bars(x("day")), 'no field "day". It has "Day"'],
    [bars(x("Total (net.)")), 'as "Total (net\\\\.)"'],
    [bars({ data: { url: "missing.csv" } }), "is not a workspace file"],
    [bars({ transform: [{ filter: "datum.Day ==" }] }), "is invalid"],
    [bars({ transform: [{ filter: "false" }] }), "It draws nothing"],
    [bars({ data: { sequence: { start: 0, stop: 1e9 } } }), "at most 100,000 steps"],
    [bars({ transform: [{ calculate: "1", as: "one" }], ...x("one") }), "is drawn"],
  ];
  model.script(...cases.map(([spec]) => write("a.vl.json", spec)), { text: "Done." });
  await tab.evaluate(
    async ([model, sales]) => {
      const playground = await fumehood.openPlayground({ model });
      await (await playground.create({ files: { "sales.csv": sales } })).send("Go");
    },
    [model.options, SALES],
  );
  expect(model.requests.slice(1).map(lastText)).toEqual(
    cases.map(([, words]) => expect.stringContaining(words)),
  );
});

test("charts, SVG and Markdown are shown, and make no request and run no script", async ({
  app,
  page,
  model,
}) => {
  const requests = [];
  const { url, close } = await listen((request, response) =>
    response.end(String(requests.push(request.url))),
  );
  const script = `fetch('${url}/script'); localStorage.touched = 1`;
  const logo = `<svg viewBox="0 0 9 9" width="90" onload="${script}"><script>${script}</script><style>@import "${url}/css";</style><image href="${url}/image"/><circle r="9"/></svg>`;
  const linked = {
    data: { values: [{ a: `${url}/mark` }] },
    mark: "point",
    encoding: { href: { field: "a" } },
  };
  const report = `# Report\n![The logo](../logo.svg) ![Far](${url}/markdown) <img src="${url}/html">`;
  model.script(
    write("remote.vl.json", bars({ data: { url: `${url}/data.csv` } })),
    write("linked.vl.json", linked),
    write("logo.svg", logo),
    write("docs/report.md", report),
    { text: "Done." },
  );
  await app.start();
  await app.say("Go");
  await expect(app.chat.getByRole("heading", { name: "Report" })).toBeVisible();
  for (const name of ["logo.svg", "The logo"])
    await expect(app.chat.getByRole("img", { name })).toHaveJSProperty("naturalWidth", 90);
  expect(lastText(model.requests[1])).toContain("Charts cannot reach the network");
  await app.chat.getByRole("button", { name: "linked.vl.json" }).click();
  await expect(app.files.getByRole("img", { name: /^Chart/ })).toBeVisible();
  await expectAccessible(page);

  await page.evaluate((url) => fetch(`${url}/control`, { mode: "no-cors" }).then(() => {}), url);
  expect([requests, await page.evaluate(() => localStorage.touched)]).toEqual([
    ["/control"],
    undefined,
  ]);
  close();
});

test("a report's headings look the same in the workbench as in the chat", async ({
  app,
  model,
}) => {
  const headings = [1, 2, 3, 4].map((level) => `${"#".repeat(level)} Level ${level}`);
  model.script(write("report.md", headings.join("\n\n")), { text: "Done." });
  await app.start();
  await app.say("Go");
  await app.chat.getByRole("button", { name: "report.md", exact: true }).click();
  async function looks(pane) {
    const shown = pane.getByRole("heading", { name: /^Level/ });
    await expect(shown).toHaveCount(headings.length);
    return shown.evaluateAll((all) =>
      all.map((each) => getComputedStyle(each)).map(({ font, whiteSpace }) => [font, whiteSpace]),
    );
  }
  expect(await looks(app.files)).toEqual(await looks(app.chat));
});

test("a table's columns are wide enough for their digits", async ({ app, model }) => {
  const id = "0123456789".repeat(3);
  model.script(write("ids.csv", `id,day\n${id},2026-01-01\n`), { text: "Done." });
  await app.start();
  await app.say("Go");
  for (const name of [id, "2026-01-01"]) {
    const cell = app.chat.getByRole("cell", { name });
    const spare = await cell.evaluate((box) => {
      const text = new Range();
      text.selectNodeContents(box);
      const padding = 2 * Number.parseFloat(getComputedStyle(box).paddingLeft);
      return box.clientWidth - padding - text.getBoundingClientRect().width;
    });
    expect(spare).toBeGreaterThanOrEqual(0);
  }
});

test("a pasted picture goes to the model once, and a pasted file to the workspace", async ({
  app,
  page,
  model,
}) => {
  await app.start();
  const png = await picture(page, 40, 30);
  await app.field("Message").evaluate((box, png) => {
    const clipboardData = new DataTransfer();
    clipboardData.items.add(
      new File([Uint8Array.fromBase64(png)], "image.png", { type: "image/png" }),
    );
    clipboardData.items.add(new File(["Hello"], "notes.txt"));
    box.dispatchEvent(
      new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }),
    );
  }, png);
  await expect(app.chat.getByRole("img", { name: "image.png" })).toBeVisible();
  model.script({ text: "A square." }, { text: "Yes." });
  await app.say("What is this?");
  await expect(app.chat.getByText("A square.")).toBeVisible();
  expect(lastText(model.requests[0])).toEqual([
    { type: "text", text: expect.stringMatching(/notes\.txt.*What is this\?/s) },
    { type: "image_url", image_url: { url: `data:image/png;base64,${png}` } },
  ]);
  await expectAccessible(page);
  await app.say("Sure?");
  await expect(app.chat.getByText("Yes.")).toBeVisible();
  expect(model.requests[1].messages.slice(0, 2)).toEqual(model.requests[0].messages);
  expect(lastText(model.requests[1])).toBe("Sure?");
});

test.describe("in the library", () => {
  const send = (tab, model, attachments) =>
    tab.evaluate(
      async ([model, attachments]) => {
        window.conversation ??= await (await fumehood.openPlayground({ model })).create();
        const files = Object.entries(attachments).map(([path, data]) => [
          path,
          Uint8Array.fromBase64(data),
        ]);
        return (await conversation.send("Look", { attachments: Object.fromEntries(files) })).status;
      },
      [model, attachments],
    );

  test("a large picture is scaled down, a damaged one is named, and read_file shows one", async ({
    library: tab,
    model,
  }) => {
    model.script(call("read_file", { path: "./big.png" }), { text: "Seen." });
    await send(
      tab,
      { ...model.options, api: "responses" },
      { "big.png": await picture(tab, 4000, 100), "bad.jpg": btoa("\xFF\xD8\xFF cut short") },
    );
    const [text, image, ...rest] = model.requests[0].input[0].content;
    expect([text.text, image.type, rest]).toEqual([
      expect.stringContaining('cannot see the image "bad.jpg"'),
      "input_image",
      [],
    ]);
    const widthOf = async (url) => (await createImageBitmap(await (await fetch(url)).blob())).width;
    expect(await tab.evaluate(widthOf, image.image_url)).toBe(2000);
    expect(model.requests[1].input.at(-1).content[1]).toEqual(image);
  });

  test("pictures are left out when nothing else helps, and kept when they are not the cause", async ({
    library: tab,
    model,
  }) => {
    const fail = (status, error) => ({ status, body: { error } });
    const [tooLong, answer] = [fail(400, "maximum context length is 4000"), { text: "Yes." }];
    const png = await picture(tab, 9, 9);
    for (const [steps, sent] of [
      [
        [tooLong, tooLong, answer],
        [true, true, false],
      ],
      [
        [fail(413, "Too large"), answer],
        [true, false],
      ],
      [
        [fail(429, "Slow down, llama-vision"), answer],
        [true, true],
      ],
      [
        [fail(400, "Bad seed"), fail(400, "Bad seed"), answer],
        [true, false, true],
      ],
    ]) {
      await tab.evaluate(() => delete window.conversation);
      model.script(...steps);
      if ((await send(tab, model.options, { "a.png": png })) !== "done")
        await send(tab, model.options, {});
      const bodies = model.requests.splice(0).map((body) => JSON.stringify(body));
      expect(bodies.map((body) => body.includes("image_url"))).toEqual(sent);
    }
  });

  test("a model that refuses pictures is told their names, and is not asked with them again", async ({
    library: tab,
    model,
  }) => {
    model.script(
      { status: 400, body: { error: "invalid message format" } },
      { text: "Blind." },
      { text: "Still." },
    );
    expect(await send(tab, model.options, { "a.png": await picture(tab, 9, 9) })).toBe("done");
    expect(await send(tab, model.options, {})).toBe("done");
    expect(model.requests.map((body) => JSON.stringify(body).includes("image_url"))).toEqual([
      true,
      false,
      false,
    ]);
    expect(lastText(model.requests[1])).toContain('cannot see the image "a.png"');
  });
});
