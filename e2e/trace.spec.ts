// The model is scripted.
import { expectAccessible } from "./support/accessible";
import { expect, test } from "./support/app";
import { downloadFrom } from "./support/download";
import { call, gate } from "./support/model-server.js";

const usage = {
  prompt_tokens: 1000,
  completion_tokens: 100,
  prompt_tokens_details: { cached_tokens: 600 },
};
const region = (page, name) => page.getByRole("region", { name, exact: true });

test("a trace follows a turn and its child, and keeps prices and exports", async ({
  app,
  page,
  model,
}) => {
  await app.start();
  const { hold, release } = gate();
  model.script(
    { ...call("run_js", { code: "console.log(6 * 7)", purpose: "Multiply" }), usage },
    { status: 503, body: { error: { message: "Busy" } } },
    { ...call("delegate", { task: "Write the <b>notes</b>" }), usage },
    { ...call("write_file", { path: "notes.md", content: "42" }), usage },
    { text: "Written down", hold, usage },
    { text: "All done", usage },
  );
  await app.say("Work it out");
  await app.choose("Trace");
  const rows = page.getByRole("treeitem");
  await expect(rows).toContainText([
    /Work it out.*Running/,
    "Multiply",
    /scripted-a.*Failed/,
    "scripted-a, try 2",
    /Child: Write the <b>notes<\/b>/,
    "Write notes.md",
    /scripted-a.*Running/,
  ]);
  release();
  const totals = region(page, "Totals");
  await expect(totals).toContainText("5,000 in, 500 out; none reported for 1 of 6 calls");
  await expect(totals).toContainText("3,000 (60% of input)");
  await expect(totals).toContainText("No price for scripted-a");

  await app.button("Prices").click();
  await app.field("Input").fill("2");
  await app.button("Save prices").click();
  await expect(app.field("Output")).toBeFocused();
  await app.field("Output").fill("10");
  await app.field("Cached input").fill("0.5");
  await expectAccessible(page);
  await page.keyboard.press("Enter");
  await expect(totals).toContainText("$0.0105");

  await page.reload();
  await app.chat.getByRole("button", { name: "More" }).last().click();
  await app.button("Show the trace").click();
  await expect(totals).toContainText("$0.0105");
  const tree = page.getByRole("tree");
  for (const key of ["End", "ArrowUp"]) await tree.press(key);
  await expect(region(page, "Details")).toContainText("Written down");
  await expect(region(page, "Request")).toContainText("Write the <b>notes</b>");
  await app.button("JSON").click();
  expect(await region(page, "Request").locator("pre").textContent()).toBe(
    JSON.stringify(model.requests[4]),
  );
  await expectAccessible(page);
  for (const key of ["ArrowLeft", "ArrowLeft"]) await tree.press(key);
  await expect(rows).toHaveCount(8);

  await page.getByRole("dialog").getByRole("button", { name: "Export" }).click();
  const exported = async () => String((await downloadFrom(app.button("Download this turn"))).bytes);
  expect(JSON.parse(await exported()).resourceSpans[0].scopeSpans[0].spans).toHaveLength(11);
  expect(await exported()).not.toContain("Work it out");
  await page.getByLabel("Include message content").check();
  expect(await exported()).toContain("Work it out");
  await page.getByRole("dialog").getByRole("button", { name: "Export" }).click();

  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize({ width: 375, height: 740 });
  await tree.press("End");
  await expect(region(page, "Request")).toBeVisible();
  await expectAccessible(page);
  expect(await page.getByRole("dialog").evaluate((box) => box.scrollWidth <= box.clientWidth)).toBe(
    true,
  );
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toBeHidden();
});

test("requests with pictures, sent, scaled and refused, are exact after a reload", async ({
  app,
  page,
  model,
}) => {
  await app.start();
  const paste = async (name, side) => {
    await app.field("Message").evaluate(
      async (box, [name, side]) => {
        const canvas = new OffscreenCanvas(side, 30);
        canvas.getContext("2d").fillRect(0, 0, 9, 9);
        const clipboardData = new DataTransfer();
        clipboardData.items.add(
          new File([await canvas.convertToBlob()], name, { type: "image/png" }),
        );
        box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
      },
      [name, side],
    );
    await expect(app.chat.getByRole("img", { name })).toBeVisible();
  };
  const say = async (text, ...steps) => {
    model.script(...steps, { text: `Saw ${text}` });
    await app.say(text);
    await expect(app.chat).toContainText(`Saw ${text}`);
  };
  await paste("small.png", 40);
  await say("one", { status: 400, body: { error: { message: "No images" } } });
  await paste("wide.png", 3000);
  await say("two");
  await page.reload();
  await say("three");
  const sent = model.requests.map((body) => JSON.stringify(body));
  expect(sent.map((body) => body.match(/(?<=data:image\/)\w+/g))).toEqual([
    ["png"],
    null,
    ["jpeg"],
    ["png", "jpeg"],
  ]);

  await app.choose("Trace");
  for (const [at, [turn, row]] of [
    [0, 1],
    [0, 2],
    [1, 1],
    [2, 1],
  ].entries()) {
    await app.field("Turn").selectOption({ index: turn });
    await expect(page.getByRole("treeitem").first()).toContainText(["one", "two", "three"][turn]);
    await page.getByRole("treeitem").nth(row).click();
    expect(String((await downloadFrom(app.button("Download the request"))).bytes)).toBe(sent[at]);
  }
});

test("thousands of spans draw only the rows in sight", async ({ app, page, model }) => {
  test.slow();
  await app.start();
  // Or the results would be summarized.
  await app.button("Model settings").click();
  await page.getByText("Limits and advanced").click();
  await app.field("Context window").fill("1000000");
  await app.button("Save").click();
  const calls = Array.from({ length: 2000 }, (_, at) => ({ name: `missing_${at}`, input: {} }));
  model.script({ calls }, { text: "Gave up" });
  await app.say("Call them all");
  await expect(app.chat).toContainText("Gave up", { timeout: 120_000 });
  await app.choose("Trace");
  await expect(region(page, "Totals")).toContainText("200 in");
  await page.getByRole("tree").press("Home");
  await expect(page.getByRole("treeitem").nth(2)).toHaveAttribute("aria-setsize", "2002");
  for (const key of ["End", "ArrowUp"]) await page.getByRole("tree").press(key);
  await expect(page.getByRole("treeitem", { selected: true })).toContainText("missing_1999");
  await expect(page.getByRole("treeitem", { selected: true })).toBeInViewport();
  expect(await page.getByRole("treeitem").count()).toBeLessThan(60);
});
