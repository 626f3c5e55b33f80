import { readFileSync } from "node:fs";
import { expectAccessible } from "./support/accessible";
import { drive, expect, test } from "./support/app";
import { call, delta, gate, lastText, sse } from "./support/model-server.js";

const never = new Promise(() => {});
const SALES = "region,amount\nNorth,10\nSouth,5\nNorth,32\n";
const SUM = `import fs from "node:fs";
const rows: string[][] = fs.readFileSync("sales.csv", "utf8").trim().split("\\n").slice(1).map((line) => line.split(","));
const total = rows.reduce((sum, [, amount]) => sum + Number(amount), 0);
fs.writeFileSync("total.txt", total + "\\n");
console.log(total);`;

async function downloaded(page, click) {
  const [download] = await Promise.all([page.waitForEvent("download"), click()]);
  return [download.suggestedFilename(), readFileSync(await download.path(), "utf8")];
}

test("a question about a CSV is answered by code, streams in, and survives a reload", async ({
  app,
  page,
  model,
}) => {
  const { hold, release } = gate();
  model.script(call("run_js", { code: SUM, purpose: "Add up sales" }), (body) => ({
    text: `Altogether **${Number.parseInt(lastText(body), 10)}** sold.`,
    hold,
  }));
  await app.start();
  await app.addFile("sales.csv", SALES);
  await app.say("What is the total?");

  await expect(app.chat.getByText("Altogether", { exact: true })).toBeVisible();
  await expect(app.button("Stop")).toBeVisible();
  release();
  await expect(app.chat.locator("strong")).toHaveText("47");
  await expect(app.button("Stop")).toBeHidden();
  expect(model.requests[0].messages[1].content).toContain("sales.csv");

  await page.reload();
  await expect(app.chat.getByText("Altogether 47 sold.")).toBeVisible();
  await expect(page.getByText("220 tokens")).toBeVisible();
  await app.chat.getByText("Add up sales").click();
  await expect(app.chat.locator("details")).toContainText(
    /QuickJS.*Code.*readFileSync.*Output.*47.*Changes.*total\.txt.*\+47/s,
  );
  await app.files.getByRole("button", { name: "sales.csv" }).click();
  await expect(app.files.getByRole("row", { name: "North 32" })).toBeVisible();
  expect(await downloaded(page, () => app.button("Download").click())).toEqual([
    "sales.csv",
    SALES,
  ]);

  model.script(
    call("run_js", { code: 'console.log(fs.readFileSync("total.txt", "utf8"))' }),
    (body) => ({ text: `Still ${lastText(body)}` }),
  );
  await app.say("And now?");
  await expect(app.chat.getByText("Still 47")).toBeVisible();
});

test("conversations are listed, renamed and deleted", async ({ app, page, model }) => {
  model.script({ text: "One" }, { text: "Two" });
  await app.start();
  await app.say("First question");
  await expect(app.chat.getByText("One")).toBeVisible();
  await app.button("New conversation").click();
  await expect(app.chat).toBeHidden();
  await app.say("Second question");
  const links = app.listed;
  await expect(links).toHaveText(["Second question", "First question"]);

  await app.button("Rename").click();
  await page.keyboard.type("<b>Budget</b>\n");
  await expect(links).toHaveText(["<b>Budget</b>", "First question"]);
  await expect(links.first()).toBeFocused();
  await expect(links.first()).toHaveAttribute("title", /^<b>Budget<\/b>\n.*\d:\d\d/);
  await expect(app.conversations.getByText("Today")).toHaveCount(1);
  await links.last().click();
  await expect(app.chat.getByText("One")).toBeVisible();
  await app.conversations
    .getByRole("listitem")
    .last()
    .getByRole("button", { name: "Delete" })
    .click();
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await expect(links).toHaveText(["<b>Budget</b>"]);
  await page.goBack();
  await expect(page.getByRole("alert")).toContainText("may have been deleted");
  await page.reload();
  await expect(links).toHaveText(["<b>Budget</b>"]);
});

test("the list works by key and from the palette, in a low window", async ({ app, page }) => {
  const { keyboard } = page;
  const command = async (name) => {
    await keyboard.press("ControlOrMeta+K");
    await page.getByRole("combobox").fill(name);
    await keyboard.press("Enter");
  };
  await page.setViewportSize({ width: 1200, height: 390 });
  await app.open();
  const links = app.listed;
  for (let count = 1; count <= 7; count++) {
    await app.button("New conversation").click();
    await expect(app.field("Message")).toBeFocused();
    await app.button("an empty workspace").click();
    await expect(links).toHaveCount(count);
  }
  expect((await app.conversations.getByRole("list").boundingBox()).height).toBeGreaterThan(150);
  await expect(links.last()).not.toBeInViewport();
  await page.goto(await links.last().evaluate(({ href }) => href));
  await expect(links.last()).toBeInViewport();

  await command("rename this");
  await keyboard.type("Oldest\n");
  await expect(page).toHaveTitle(/^Oldest/);
  await expect(app.field("Message")).toBeFocused();
  await command("delete this");
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await expect(links).toHaveText(Array(6).fill("Untitled"));
  await expect(app.field("Message")).toBeFocused();

  await links.first().press("F2");
  await keyboard.type("Newest\n");
  await expect(links.first()).toHaveText("Newest");
  await keyboard.press("Delete");
  await app.button("Cancel").press("Enter");
  await expect(links.first()).toBeFocused();
  await keyboard.press("Delete");
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).press("Enter");
  await expect(links).toHaveText(Array(5).fill("Untitled"));
  await expect(links.first()).toBeFocused();

  // The second time, the dialog's code is there at once.
  for (const _ of [1, 2]) {
    await app.choose("Evals");
    await app.button("Close").press("Escape");
    await expect(app.button("More pages")).toBeFocused();
  }
});

test("a message and a file wait while the first model is set up", async ({ app, page, model }) => {
  model.script({ text: "It is 47." });
  await app.open();
  await app.field("Message").fill("What is the total?");
  await app.addFile("sales.csv", SALES);
  await expect(app.files).toContainText("sales.csv");
  await expect(page.getByRole("button", { name: /Processors|Evals|Embed|Agents/ })).toHaveCount(0);
  await app.button("Send").click();
  await app.button("Close").press("Escape");
  await expect(app.field("Message")).toHaveValue("What is the total?");

  await app.button("Send").click();
  await expect(page.getByRole("dialog")).toContainText("Saving sends your message.");
  await app.field("Base URL").fill(model.options.baseURL);
  await app.field("Model").fill(model.options.name);
  await app.button("Save").click();
  await expect(app.chat.getByText("It is 47.")).toBeVisible();
  await expect(app.field("Message")).toHaveValue("");
  expect(model.requests).toHaveLength(1);
  expect(JSON.stringify(model.requests[0].messages)).toMatch(/sales\.csv.*What is the total/);
});

test("Stop ends an endless run, and a message during a turn steers it", async ({ app, model }) => {
  model.script(call("run_js", { code: 'console.log("spinning"); for (;;) {}' }));
  await app.start();
  await app.say("Spin");
  await app.chat.getByText("Run code").click();
  await expect(app.chat.getByText("spinning", { exact: true })).toBeVisible();
  await app.button("Stop").click();
  await expect(app.chat.getByText("You stopped this turn.")).toBeVisible();

  const { hold, release } = gate();
  model.script({ text: "Working on", hold }, (body) => ({ text: `Heard ${lastText(body)}` }));
  await app.button("Continue").click();
  await expect(app.chat.getByText("Working")).toBeVisible();
  await app.say("in French");
  await expect(app.chat.getByText("in French")).toBeVisible();
  release();
  await expect(app.chat.getByText("Heard in French")).toBeVisible();
});

test("a failure is explained and can be retried, and waiting to retry can be stopped", async ({
  app,
  page,
  model,
}) => {
  model.script(
    { status: 401 },
    { status: 429, headers: { "retry-after": "40" } },
    { text: "At last" },
  );
  await app.start();
  await app.say("Hello");
  await expect(page.getByRole("alert")).toContainText("key is missing or wrong (401)");
  await app.button("Retry").click();
  await expect(app.chat).toContainText(/rate limit.*Trying again in \d+ s/);
  await app.button("Stop").click();
  await app.button("Continue").click();
  await expect(app.chat.getByText("At last")).toBeVisible();
});

test("a stalled stream keeps its words, says so, and the next message works", async ({
  app,
  page,
  model,
}) => {
  await page.clock.install();
  model.script({ raw: sse(delta({ content: "Half a thought" })), end: "hang" }, { text: "Whole" });
  await app.start();
  await app.say("Hello");
  await expect(app.chat.getByText("Half a thought")).toBeVisible();
  await page.clock.runFor("02:05");
  await expect(page.getByRole("alert")).toContainText("stalled");
  await expect(app.chat.getByText("Half a thought")).toBeVisible();
  await app.say("Again");
  await expect(app.chat.getByText("Whole")).toBeVisible();
});

test("the words of a cut stream stay when no retry succeeds", async ({ app, model }) => {
  // A browser drops bytes that it has not read when the cut comes, so the cut waits for them.
  const hold = app.chat.getByText("Half a thought").waitFor();
  model.script(
    { raw: sse(delta({ content: "Half a thought" })), hold, end: "cut" },
    { status: 400 },
  );
  await app.start();
  await app.say("Hello");
  await expect(app.button("Retry")).toBeVisible();
  await expect(app.chat.getByText("Half a thought")).toBeVisible();
});

test("Markdown that would freeze the page is shown as plain text", async ({ app, model }) => {
  const text = `${"- ".repeat(4000)}x`;
  model.script({ raw: sse(delta({ content: text }, "stop")) });
  await app.start();
  await app.say("Hello");
  await expect(app.chat.locator(".reply")).toHaveText(text);
});

test("going offline before the settings load keeps the page and the draft", async ({
  app,
  page,
  context,
}) => {
  await app.open();
  await app.field("Message").fill("My draft");
  await context.setOffline(true);
  await app.button("Model settings").click();
  await expect(page.getByRole("dialog")).toContainText("did not load");
  await expect(app.field("Message")).toHaveValue("My draft");
});

test("a reload during a turn offers to resume it", async ({ app, page, model }) => {
  model.script(
    call("write_file", { path: "a.txt", content: "kept" }),
    { text: "Never finished", hold: never },
    { text: "Finished" },
  );
  await app.start();
  await app.say("Write it");
  await expect(app.chat.getByText("Never")).toBeVisible();
  await page.reload();
  await app.button("Resume").click();
  await expect(app.chat.getByText("Finished", { exact: true })).toBeVisible();
  expect(model.requests[2]).toEqual(model.requests[1]);
  await expect(app.files).toContainText("kept");
});

test("an approval shows the exact input, and always can be taken back", async ({
  app,
  page,
  model,
}) => {
  const fromCode = call("run_js", {
    code: 'console.log(await host.download_file({ path: "a.txt" }))',
  });
  const echo = (body) => ({ text: `Result: ${lastText(body)}` });
  model.script(
    call("download_file", { path: "a\u202etxt.exe" }),
    echo,
    fromCode,
    echo,
    fromCode,
    { text: "Unasked" },
    fromCode,
  );
  await app.start();
  await app.addFile("a.txt", "hello");
  const approval = page.getByRole("region", { name: "Approval" });

  await app.say("One");
  await expect(approval).toContainText("pathaU+202Etxt.exe");
  await app.button("Deny").click();
  await expect(app.chat.getByText(/Result: .*denied/)).toBeVisible();

  await app.say("Two");
  await expect(approval).toContainText("The agent's code wants to use download_file");
  expect(await downloaded(page, () => app.button("Always allow").click())).toEqual([
    "a.txt",
    "hello",
  ]);
  await expect(app.chat.getByText(/Result: The browser was given/)).toBeVisible();

  await page.reload();
  await app.say("Three");
  await expect(app.chat.getByText("Unasked")).toBeVisible();
  await app.button("Permissions").click();
  await app.button("Revoke download_file").click();
  await expect(app.button("Revoke download_file")).toBeHidden();
  await app.button("Close").click();
  await app.say("Four");
  await expect(approval).toBeVisible();
  await app.button("New conversation").click();
  await expect(app.conversations.getByRole("img", { name: "Needs your approval" })).toBeVisible();
});

test("dropped files are added, a namesake is kept beside, and a huge one is refused by name", async ({
  app,
  page,
}) => {
  await app.open();
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    const files = {
      "a.csv": ["1", "1", "2"],
      "huge.bin": [new Uint8Array(100 * 2 ** 20 + 1)],
      "b.csv": ["3"],
    };
    for (const [name, versions] of Object.entries(files)) {
      for (const content of versions) transfer.items.add(new File([content], name));
    }
    return transfer;
  });
  await page.getByRole("main").dispatchEvent("drop", { dataTransfer });
  await expect(page.getByRole("alert")).toContainText(
    "huge.bin is 101 MB. A file may be at most 100 MB.",
  );
  const tree = app.files.getByRole("list").first();
  await expect(tree.getByRole("listitem")).toHaveText([/a \(2\)\.csv/, /a\.csv/, /b\.csv/]);
  await expect(app.listed).toHaveCount(1);
});

test("a model's Markdown runs no script and loads nothing", async ({ app, page, model, site }) => {
  const leak = `${site.url}/app/leak`;
  const requested = [];
  page.on("request", (request) => request.url().includes("leak") && requested.push(request.url()));
  const text = [
    `![inline](${leak}) ![reference][r] [run](javascript:window.ran=1) [bad](%E0%A4%A)`,
    `[r]: ${leak}`,
    `<img src="${leak}" onerror="window.ran=1"><script>window.ran=1</script>`,
    `<video poster="${leak}"></video><style>*{background:url(${leak})}</style><iframe src="${leak}"></iframe>`,
    "**The end**",
  ].join("\n\n");
  model.script({ text, reasoning: text });
  await app.start();
  await app.say("Hello");
  await expect(app.chat.locator("strong")).toHaveText("The end");
  await app.chat.getByText("Reasoning").click();
  await expect(app.chat.locator("strong")).toHaveCount(2);
  await app.chat.getByText("bad", { exact: true }).last().click();

  await expect(
    app.chat.locator("img, video, iframe, script, style, a[href^=javascript]"),
  ).toHaveCount(0);
  await expect(app.chat).toContainText("<script>window.ran=1</script>");
  expect([requested, await page.evaluate(() => window.ran)]).toEqual([[], undefined]);
});

test("a phone shows one pane at a time, and nothing is wider than it", async ({
  app,
  page,
  model,
}) => {
  await page.setViewportSize({ width: 360, height: 700 });
  const long = "x".repeat(300);
  model.script(call("write_file", { path: `${long}.txt`, content: long }), {
    text: `${long}\n\n\`\`\`\n${long}\n\`\`\``,
  });
  await app.start();
  await app.say(long);
  await app.chat.getByText(/^Write x/).click();
  await expect(app.chat.locator(".reply pre")).toBeVisible();
  await expect(app.files).toBeHidden();
  expect(await app.chat.evaluate((chat) => [chat.scrollWidth, document.body.scrollWidth])).toEqual([
    360, 360,
  ]);

  await app.chat.getByRole("button", { name: /\.txt/ }).click();
  await expect(app.button("Download")).toBeInViewport();
  const workbench = await page.getByRole("region", { name: "Workbench" }).boundingBox();
  expect(workbench).toEqual({ x: 0, y: 48, width: 360, height: 652 });
  await expect(app.chat).toBeHidden();
  await app.button("Conversations").click();
  await app.button("New conversation").click();
  await expect(page.getByRole("button", { name: "Analyse a spreadsheet" })).toBeVisible();
});

test.describe("with a finger", () => {
  test.use({ hasTouch: true });

  test("a block of code shows its Copy button", async ({ app, model }) => {
    model.script({ text: "```js\nlet a;\n```" });
    await app.start();
    await app.say("Hello");
    await expect(app.chat.locator(".code-block .copy")).toHaveCSS("opacity", "1");
  });

  test("the header and the message box fit, and their buttons can be hit", async ({
    app,
    page,
    model,
  }) => {
    const misfits = () =>
      page.locator(".page-header, .composer-bar, .workbench > header").evaluateAll((bars) =>
        bars.flatMap((bar) =>
          [...bar.querySelectorAll("button, .icon-button")].flatMap((button) => {
            const { width, height, right } = button.getBoundingClientRect();
            const edge = Math.min(innerWidth, bar.getBoundingClientRect().right);
            const fits = width >= 32 && height >= 36 && right <= edge;
            return width === 0 || fits
              ? []
              : `${button.ariaLabel ?? button.textContent} ${width}×${height}`;
          }),
        ),
      );
    model.script({ text: "One" }, { text: "Two", hold: new Promise(() => {}) });
    await app.start();
    await app.say("Hello");
    await expect(app.chat).toContainText("One");
    await app.say("Again");
    await expect(app.button("Stop")).toBeVisible();
    await app.button("Widen").click();
    for (const width of [1101, 761, 320]) {
      await page.setViewportSize({ width, height: 700 });
      await expect.poll(misfits).toEqual([]);
      expect((await page.getByRole("heading", { level: 1 }).boundingBox()).width).toBeGreaterThan(
        60,
      );
    }
    await app.button("Workbench").click();
    await expect.poll(misfits).toEqual([]);
  });
});

for (const theme of ["Light", "Dark"]) {
  test(`axe finds nothing in the ${theme.toLowerCase()} theme`, async ({ app, page, model }) => {
    const check = () => expectAccessible(page);
    await app.open();
    await app.button(`${theme} theme`).click();
    await page.reload();
    await expect(page.locator(".app")).toHaveCSS("color-scheme", theme.toLowerCase());
    await check();
    await app.button("Model settings").click();
    await expect(app.field("Model")).toBeVisible();
    await check();
    await app.button("Close").click();

    model.script(
      { status: 401 },
      { reasoning: "Hm.", ...call("run_js", { code: SUM }) },
      call("download_file", { path: "total.txt" }),
    );
    await app.connect();
    await app.addFile("sales.csv", SALES);
    await app.say("Total?");
    await app.button("Retry").click();
    await expect(app.button("Deny")).toBeVisible();
    await app.chat.getByText("Run code").click();
    await expect(app.chat.getByText("+47")).toBeVisible();
    await check();
  });
}

test("a second tab follows a turn, can stop it, and resumes it when the first closes", async ({
  app,
  page,
  context,
  site,
  model,
}) => {
  model.script(
    { text: "One" },
    { text: "Streaming now", hold: never },
    { text: "Again now", hold: never },
    { text: "Finished" },
  );
  await app.start();
  await app.say("First");
  await expect(app.chat.getByText("One")).toBeVisible();
  const other = drive(await context.newPage(), site, model);
  await other.page.goto(page.url());
  await expect(other.chat.getByText("One")).toBeVisible();

  await app.say("Second");
  await expect(other.chat.getByText("Streaming")).toBeVisible();
  await other.button("Stop").click();
  await expect(app.chat.getByText("You stopped this turn.")).toBeVisible();
  await app.button("Rename").click();
  await page.keyboard.type("Shared\n");
  await expect(other.listed).toHaveText("Shared");

  await app.button("Continue").click();
  await expect(app.chat.getByText("Again")).toBeVisible();
  await other.page.reload();
  await expect(other.button("Stop")).toBeVisible();
  await expect(other.button("Resume")).toBeHidden();
  await page.close();
  await other.button("Resume").click();
  await expect(other.chat.getByText("Finished")).toBeVisible();
});

test("a long chat draws its end, and the rest as the reader goes back", async ({
  app,
  page,
  model,
}) => {
  await app.start();
  const calls = Array.from({ length: 400 }, (_, at) => ({ name: `missing_${at}`, input: {} }));
  model.script({ calls }, { text: "Gave up" });
  await app.say("Call them all");
  await expect(app.chat.getByText("Gave up")).toBeInViewport();
  const rows = app.chat.locator(".call");
  expect(await rows.count()).toBeLessThan(125);

  const top = await rows.first().elementHandle();
  await app.chat.evaluate((chat) => chat.scrollTo(0, 0));
  await expect.poll(() => rows.count()).toBeGreaterThan(125);
  expect((await top.boundingBox()).y).toBeGreaterThan((await app.chat.boundingBox()).y);
  expect((await top.boundingBox()).y).toBeLessThan(300);
  await expect(async () => {
    await app.chat.evaluate((chat) => chat.scrollTo(0, 0));
    await expect(app.chat.getByText("Call them all")).toBeInViewport({ timeout: 100 });
  }).toPass({ intervals: [50] });
  await expect(app.button("Show earlier messages")).toBeHidden();

  await app.button("Go to the latest").click();
  await expect(app.chat.getByText("Gave up")).toBeInViewport();
  await expect.poll(() => rows.count()).toBeLessThan(125);

  await page.goto(`${page.url()}/3`);
  await page.reload();
  await expect(app.chat.getByText("Call them all")).toBeInViewport();
});
