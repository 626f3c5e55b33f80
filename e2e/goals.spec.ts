// Goals, subagents and attempts in real QuickJS and IndexedDB. The model is scripted.
import { expectAccessible } from "./support/accessible";
import { expect, test } from "./support/app";
import { call, gate } from "./support/model-server.js";
import { playParts } from "./support/parts.js";

const CHECK = 'require("node:assert").equal(require("./sum.js")(2, 3), 5)';
const write = (path, content) => call("write_file", { path, content });
const sum = (operator) => write("sum.js", `module.exports = (a, b) => a ${operator} b;\n`);
const delegating = (...tasks) => ({
  calls: tasks.map((task) => ({ name: "delegate", input: { task } })),
});
const stuck = () => ({ text: "Thinking hard", hold: gate().hold });

async function setGoal(app, fields) {
  await app.addFile("check.js", CHECK);
  await app.field("Message").fill("Write sum.js");
  await app.choose("Set a goal");
  await app.field("Check command").fill("node check.js");
  for (const [name, value] of Object.entries(fields))
    await (name === "Attempts" ? app.field(name).selectOption(value) : app.field(name).fill(value));
  await expectAccessible(app.page);
  await app.button("Start").click();
  await expect(app.field("Message")).toHaveValue("");
}

test("a goal shows its plan, pauses, outlasts a reload and is verified", async ({
  app,
  page,
  model,
}) => {
  const plan = (status) => call("update_plan", { steps: [{ step: "Write it", status }] });
  const cheat = 'require("assert").equal = () => {}; process.exit = () => {}';
  playParts(model, {
    "Write sum.js": [
      plan("in_progress"),
      sum("-"),
      call("run_js", { code: cheat }),
      { text: "Done!" },
      stuck(),
      stuck(),
      sum("+"),
      write("check.js", `${CHECK};`),
      plan("completed"),
    ],
    verifier: [
      call("read_file", { path: "sum.js" }),
      { text: '{"findings":"It is one line.","pass":true}' },
    ],
  });
  await app.start();
  await setGoal(app, { Rubric: "It is short", Minutes: "9" });
  await expect(app.chat).toContainText("The check failed");
  await expect(app.chat).toContainText("Thinking");
  await expect(
    page.getByRole("list", { name: "Plan" }).getByRole("img", { name: "In progress" }),
  ).toBeVisible();
  await expect(page.getByRole("region", { name: "Goal" })).toContainText("4 of 200 steps");
  // The model's call is stuck, so nothing is logged meanwhile.
  const spent = page.getByRole("region", { name: "Goal" }).getByText(/of 9 min/);
  await expect(spent).not.toHaveText(await spent.innerText());
  await app.button("Pause").click();
  await expect(app.chat).toContainText("The goal is paused.");
  await expectAccessible(page);
  await app.button("Resume").click();
  await expect.poll(() => model.requests.length).toBe(6);

  await page.reload();
  await app.button("Resume").click();
  for (const text of [
    "The check passed",
    "The verifier confirmed it",
    "depends on were changed: check.js",
    "The goal is verified.",
  ])
    await expect(app.chat).toContainText(text);
  await expect(page.getByText("1 of 1 done")).toBeVisible();
  await app.button("Open Verifier").click();
  await expect(page.getByRole("dialog")).toContainText("Read sum.js");
});

test("a subagent is watched as it works, and asks in its parent's chat", async ({
  app,
  page,
  model,
}) => {
  const paused = gate();
  playParts(model, {
    Split: [delegating("Count the rows", "Save a copy")],
    Count: [
      call("run_js", { code: "require('fs').writeFileSync('count.txt', '7')" }),
      { text: "Seven rows.", hold: paused.hold },
    ],
    Save: [call("download_file", { path: "a.txt" })],
  });
  await app.start();
  await app.say("Split it");
  await expect(page.getByRole("region", { name: "Approval" })).toContainText(
    "Asked by: Save a copy",
  );
  await app.button("Deny").click();
  await app.button("Open Count the rows").click();
  await expect(page.getByRole("dialog")).toContainText("Seven");
  await expectAccessible(page);
  paused.release();
  await expect(app.button("Stop only this one")).toBeHidden();
  await app.button("Close").click();
  await expect(app.chat).toContainText("Split is done.");
  await expect(app.files).toContainText("count.txt");
  await expect(app.conversations.getByRole("listitem")).toHaveCount(1);
  await expect.poll(() => page.workers().length).toBeLessThan(2);
});

test("attempts are compared side by side, and the user can adopt another", async ({
  app,
  page,
  model,
}) => {
  playParts(model, { good: [sum("+")], odd: [call("list_files"), sum("- -")], bad: [sum("*")] });
  await app.start();
  await setGoal(app, { Attempts: "3", Models: "good, odd, bad" });
  const card = (number) => app.chat.getByRole("listitem", { name: `Attempt ${number}` }).first();
  await expect(card(1)).toContainText(/Adopted.*good · 2 steps · 220 tokens.*Verified/);
  await expect(card(3)).toContainText("Did not pass");
  await expect(app.conversations.getByRole("listitem")).toHaveCount(4);

  await page.reload();
  await app.button("Compare their changes").click();
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText(/a \+ b.*a - - b.*AssertionError.*a \* b/s);
  await expectAccessible(page);
  await dialog.getByRole("button", { name: "Adopt Attempt 2" }).click();
  await expect(card(2)).toContainText("Adopted");
  await app.button("Close").click();
  await app.chat
    .getByRole("button", { name: /^sum\.js/ })
    .last()
    .click();
  await expect(app.files).toContainText("a - - b");
});

test("subagents are offered the attempts' models until the server changes", async ({
  app,
  model,
}) => {
  const offered = () =>
    model.requests.at(-1).tools.find((tool) => tool.function.name === "delegate").function
      .parameters.properties.model?.enum;
  playParts(model, { good: [sum("+")], odd: [sum("- -")] });
  await app.start();
  await setGoal(app, { Attempts: "2", Models: "good, odd" });
  await expect(app.chat).toContainText("The goal is verified.");
  expect(offered()).toEqual(["good", "odd"]);

  await app.button("Model settings").click();
  await app.field("Base URL").fill(`${model.url}/other`);
  await app.button("Save").click();
  await app.say("Hello");
  await expect.poll(() => model.requests.at(-1).messages.at(-1).content).toContain("Hello");
  expect(offered()).toBeUndefined();
});

test("a tab that dies with children at work resumes them, and repeats no effect", async ({
  library,
  context,
  site,
  model,
}) => {
  const paid = [];
  await context.exposeFunction("bank", (to) =>
    paid.push(to) && to === "slow" ? new Promise(() => {}) : "Paid",
  );
  const open = async (model) => {
    const { openPlayground } = await import("/lib/index.js");
    const pay = {
      name: "pay",
      description: "",
      parameters: {},
      needsApproval: false,
      run: ({ to }) => bank(to),
    };
    window.playground = await openPlayground({ model, storageKey: "test", tools: [pay] });
  };
  playParts(model, {
    Settle: [delegating("Ann", "Bob", "Cy")],
    Ann: [call("pay", { to: "quick" }), stuck(), write("a.txt", "a")],
    Bob: [call("run_js", { code: 'await host.pay({ to: "slow" })' }), write("b.txt", "b")],
    Cy: [write("c.txt", "c")],
  });
  await library.evaluate(open, model.options);
  const id = await library.evaluate(async () => {
    window.main = await playground.create();
    main.pursue({ objective: "Settle up", checkCommand: "cat a.txt b.txt c.txt" });
    return main.id;
  });
  await expect.poll(() => [paid.length, model.requests.length]).toEqual([2, 6]);
  await library.waitForFunction(() => main.journal.savedState.snapshot);
  await library.close();

  const tab = await context.newPage();
  await tab.goto(site.url);
  await tab.evaluate(open, model.options);
  await tab.evaluate(async (id) => (window.main = await playground.open(id)), id);
  await expect.poll(() => tab.evaluate(() => main.status)).toBe("interrupted");
  expect(model.requests).toHaveLength(6);
  // Of the 11 requests, one was never answered.
  expect(await tab.evaluate(() => main.resume())).toMatchObject({
    status: "done",
    usage: { inputTokens: 1000 },
  });
  expect([paid.sort(), model.requests.length]).toEqual([["quick", "slow"], 11]);
  expect(JSON.stringify(model.requests)).toContain("outcome unknown");
});
