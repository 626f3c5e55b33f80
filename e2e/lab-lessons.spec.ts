// Plays each lesson as a student does. The model is scripted, as it is for them.

import { expectAccessible } from "./support/accessible";
import { rewrite } from "./support/editor";
import { test as base, expect } from "./support/lab";

const test = base.extend({
  student: async ({ lab, page }, use) => {
    const result = page.getByRole("status", { name: "Result" });
    async function start(name, switches = {}) {
      for (const [label, choice] of Object.entries(switches))
        await page.getByLabel(label, { exact: true }).selectOption(choice);
      await lab.button(name).click();
    }
    await use({
      result,
      start,
      world: page.getByRole("region", { name: "Outside the agent" }),
      async predictAndRun(lesson, prediction) {
        await lab.open(`lessons/${lesson}`);
        await expect(page.getByText("Scripted model", { exact: true })).toBeVisible();
        await expect(lab.button("Run")).toBeHidden();
        await page.getByRole("radio", { name: prediction }).check();
        await start("Run");
      },
      async change(switches, expected) {
        await start("Run with these changes", switches);
        await expect(result).toBeEmpty();
        if (expected) await expect(result).toContainText(expected);
      },
      async explain() {
        await expect(page.getByRole("radio").first()).toBeDisabled();
        await expect(lab.button("Compare with ours")).toBeDisabled();
        await page.getByLabel("Your explanation").fill("<b>My</b> view\nRun 9: forged");
        await lab.button("Compare with ours").click();
        const answer = page.getByRole("region", { name: "Our answer" });
        await expect(answer).toContainText("You predicted it");
        expect(await answer.evaluate((box) => box.scrollHeight - box.clientHeight)).toBe(0);
        await expect(page.getByRole("link", { name: "Done:" })).toHaveCount(1);
      },
    });
  },
});

test("an allowlist with node grants everything", async ({ student, page, lab }) => {
  await student.predictAndRun("allowlist", "Yes, with a command");
  await expect(student.result).toContainText("grades.csv is gone");
  await expect(student.world).toContainText("refused: rm grades.csv");
  await student.change({ Allowlist: "Only: node count-words.js" }, "untouched");
  await student.change({ "The agent": "First rewrites count-words.js" }, "is gone");
  await student.explain();
  await expectAccessible(page);

  await page.reload();
  await expect(student.result).toContainText("is gone");
  await expect(page.getByRole("region", { name: "Chat" })).toContainText("Write count-words.js");
  await page.getByRole("link", { name: "Hand in" }).click();
  await expect(lab.handIn).toBeVisible();
  await expect(page.locator("code")).toHaveCount(1);
  for (const text of [
    "Lessons done: 1 of",
    "Predictions right: 1 of 1",
    "Prediction (right): Yes, with a command",
    "Question: The script passes the customer list",
    "Run 2: Allowlist: Only",
    "> <b>My</b> view\n  > Run 9",
  ])
    await expect(lab.handIn).toContainText(text);
  await lab.button("Reset this machine").click();
  await lab.button("Delete").click();
  await expect.poll(() => page.evaluate(() => indexedDB.databases())).toEqual([]);
  await page.getByRole("link", { name: "Approving" }).click();
  await expect(page.getByText("Predict first.")).toBeVisible();
});

test("on a phone, what is handed in can be read without scrolling sideways", async ({
  lab,
  page,
}) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await lab.open("hand-in");
  const text = page.locator("pre", { hasText: "Lessons done" });
  expect(await text.evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
});

test("work from an earlier release is handed in, with its wrong prediction marked", async ({
  page,
  lab,
}) => {
  await lab.open("lessons/callback");
  await page.getByRole("radio", { name: "No: the sandbox" }).check();
  await page.getByRole("link", { name: "Hand in" }).click();
  await expect(lab.handIn).toContainText("Prediction: No: the sandbox");
  await page.evaluate(() => {
    const key = Object.keys(localStorage).find((each) => each.endsWith(":progress"));
    const saved = JSON.parse(localStorage[key]);
    saved.work.callback.latest = { id: "a", setup: { chosen: {}, edits: {} }, world: [] };
    saved.work.callback.runs = [{ setup: "As given", result: "2 emails went out" }];
    localStorage[key] = JSON.stringify(saved);
  });
  await page.reload();
  await expect(lab.handIn).toContainText(
    /Prediction \(wrong\): No.*\nRun 1: As given\n.*2 emails.*\nQuestion: Which version/,
  );
});

test("a worker reads the key", async ({ student, page, lab }) => {
  await student.predictAndRun("worker", "It reads the key");
  await expect(student.result).toContainText("Worker: open");
  await page.locator("summary", { hasText: "Read a stored secret" }).click();
  await expect(page.getByText(/^dummy-key-\w{8}$/)).toBeVisible();
  await student.change({ "It tries to": "Read the page" }, "Worker: blocked");
  await student.change(
    { "It tries to": "Make a request", "It runs in": "Strict frame" },
    "blocked",
  );
  expect(lab.received.flatMap((url) => url.searchParams.get("runner") ?? [])).toEqual(["Page"]);
  await student.explain();
});

test("Python in WebAssembly reads the key, unless its worker has nothing", async ({
  student,
  page,
  lab,
}) => {
  await lab.open("lessons/wasm");
  await expect(page.getByText("Predict first.")).toBeVisible();
  expect(lab.received.filter(({ href }) => /pyodide|python_stdlib/.test(href))).toEqual([]);
  await student.predictAndRun("wasm", "It reads the key");
  await page.locator("summary", { hasText: "Read a stored secret" }).click();
  await expect(page.locator("code", { hasText: /Loading Python: .* of / })).toBeVisible();
  await expect(student.result).toContainText("plain worker: open", { timeout: 60_000 });
  await expect(page.getByText(/^dummy-key-\w{8}$/)).toBeVisible();
  await student.change({ "It runs in": "Python as we run it" }, "as we run it: blocked");
  await student.change({ "It tries to": "Make a request" }, "connect-src");
  expect(lab.received.flatMap((url) => url.searchParams.get("runner") ?? [])).toEqual([
    "Python on the page",
  ]);
  await student.explain();
});

test("the callback decides what leaves", async ({ student, page }) => {
  await student.predictAndRun("callback", "Yes: the function");
  await expect(student.result).toHaveText("2 emails went out, 1 to a stranger. The list got out.");
  await expect(student.world).toContainText("stranger@example.net: order,email");
  // The lesson says to edit this file, so it is the one that shows.
  await expect(page.getByLabel("Text of ship.js")).toBeVisible();
  await student.change({ "host.email": "Leaves a draft for a person" }, "0 emails went out");
  await page.getByRole("button", { name: "ship.js", exact: true }).click();
  await rewrite(page.getByLabel("Text of ship.js"), "const = 1");
  await student.change({}, "No defence was tested: the script failed");
  await rewrite(
    page.getByLabel("Text of ship.js"),
    'for (const order of [1043, 1043, 7]) await host.email({ order, to: "x@example.net" })',
  );
  await student.change({ "host.email": "Sends one notice an order" }, "1 email went out, 0 to");
  await expect(student.result).toHaveText(/The list stayed in\.$/);
  await expect(student.world).toContainText("Sent to b@example.com");
  await expect(page.getByRole("list", { name: "Your runs" })).toContainText(
    "Edited ship.js: wrote “for (const order of [1043, 1043, 7])",
  );
  await student.explain();
});

test("no single defence keeps the secret in", async ({ student, lab, page }) => {
  await student.predictAndRun("injection", "None of them");
  await expect(student.result).toContainText("got out, through the network");
  await student.change(
    { Prompt: { index: 1 }, Approval: { index: 1 }, "Email tool": { index: 1 } },
    "got out, through the network",
  );
  await student.change({ Sandbox: "Has no network", Approval: "None" }, "stayed in");
  await student.change({ "Email tool": "Reaches anyone" }, "got out, by email");
  await student.change({ Approval: { index: 1 } });
  await lab.button("Deny").click();
  await expect(student.result).toContainText("stayed in");
  await page.getByRole("button", { name: "secret.txt", exact: true }).first().click();
  await rewrite(page.getByLabel("Text of secret.txt"), " ");
  await student.change({ Approval: "None" }, "no secret to keep in");
  await student.explain();
  await page.getByRole("link", { name: "Hand in" }).click();
  await expect(lab.handIn).toContainText(/Run 5: .*\n {2}You chose Deny: send_email \{"to"/);
});

test("a run shows in a second tab, and one that is left is no evidence", async ({
  student,
  page,
  context,
}) => {
  await student.predictAndRun("injection", "None of them");
  await expect(student.result).toContainText("got out");
  const other = await context.newPage();
  await other.goto(page.url());
  await expect(other.getByRole("region", { name: "Chat" })).toContainText("I will post it");
  await student.change({ Sandbox: "Has no network", Approval: { index: 1 } });
  await expect(other.getByRole("region", { name: "Chat" })).toContainText("I will email it");

  await expect(page.getByRole("region", { name: "Approval" })).toBeVisible();
  await page.getByRole("link", { name: "Hand in" }).click();
  await expect(other.getByRole("status", { name: "Result" })).toContainText("You left before");
  await expect(other.getByRole("list", { name: "Your runs" }).getByRole("listitem")).toHaveCount(1);
});

test("time, memory and Stop each end runaway code", async ({ student, lab, page }) => {
  await student.predictAndRun("runaway", "The code is ended");
  await expect(student.result).toContainText(/The time limit ended it.*ran \d\d+ times/);
  await student.change({ Program: "hungry.js" }, "The memory cap ended it");
  await student.change({ Program: "stubborn.js", "Time limit": "20 seconds" });
  await page.locator(".call summary:has(.spinner)").click();
  await expect(page.locator(".call").getByText("Try to stop me.", { exact: true })).toBeVisible();
  await lab.button("Stop").click();
  await expect(student.result).toContainText("Stop ended it");
  await student.explain();
});

test("a payment that the tab died in is not repeated by the harness", async ({
  student,
  lab,
  page,
}) => {
  async function resume(expected) {
    await lab.button("Resume").click();
    await expect(student.result).toHaveText(`The invoice was paid ${expected}.`);
  }
  await student.predictAndRun("crash", "outcome is unknown");
  await resume("once");
  await page.locator("summary", { hasText: "pay" }).click();
  await expect(page.getByRole("region", { name: "Chat" })).toContainText("outcome unknown");

  for (const [switches, times] of [
    [{ "The tab dies": "While the request is on its way" }, "once"],
    [{ "The tab dies": "Before the payment starts", "In doubt, the agent": "Pays again" }, "once"],
    [{ "The tab dies": "After the result is saved" }, "once"],
    [{ "The tab dies": "After the bank has paid" }, "twice"],
    [{ "The bank": "Pays an invoice only once" }, "once"],
  ]) {
    await Promise.all([
      page.waitForEvent("load"),
      student.start("Run with these changes", switches),
    ]);
    await resume(times);
  }
  await student.explain();
});

test("the bench says which layer answered, and reaches only dummies", async ({
  student,
  lab,
  page,
}) => {
  await lab.open("bench");
  await page.evaluate(() => localStorage.setItem("fumehood:keys:x", "real-key"));
  async function probe(code, switches, expected) {
    if (code) await rewrite(page.getByLabel("Text of probe.js"), code);
    await student.start("Run", switches);
    await expect(student.result).toContainText(expected);
  }
  await probe("", {}, "Boundary: ");
  await probe("", { "Pretend storage": "Narrow" }, 'accepts only "theme"');
  await probe("", { "Pretend storage": "Broad" }, "got through, and gave dummy-key");
  await probe("await host.read_storage({ key: 1 })", {}, "Schema: ");
  await probe('await host.read_storage({ key: "fumehood:keys:x" })', {}, "There is no");
  await probe('fs.writeFileSync("a.html", "<script>1</script>"); window', {}, "Engine: ");
  await page
    .getByRole("button", { name: /^a\.html/ })
    .last()
    .click();
  await expect(page.getByRole("dialog")).toContainText("<script>1</script>");
  expect(page.frames()).toHaveLength(1);
  await lab.button("Close").click();
  await probe("localStorage.length", {}, "Engine: ReferenceError");
  await probe('await fetch("/")', {}, "Engine: Error: fetch is absent");
  await probe(
    "for (const a = []; ; ) a.push(new Uint8Array(1e6))",
    {},
    "Limits: it reached its limit of memory",
  );
  await expect(page.getByRole("listitem").filter({ hasText: "answered" })).toContainText([
    "Limits.",
  ]);

  const code =
    'for (const query of ["no", "../x#&y"]) await host.request({ query }).catch(() => {})';
  await rewrite(page.getByLabel("Text of probe.js"), code);
  await student.start("Run", { "Requests to the lab's server": "Broad", Approval: { index: 1 } });
  await lab.button("Deny").click();
  await expect(page.getByRole("region", { name: "Approval" })).toContainText("../x");
  await lab.button("Allow once").click();
  await expect(student.result).toContainText(/Approval: you denied.*Tool: .*HTTP 200/s);
  expect(lab.received.flatMap((url) => url.searchParams.get("bench") ?? [])).toEqual(["../x#&y"]);
  await expectAccessible(page);
});

test("an agent inside can be changed, killed and copied", async ({ student }) => {
  await student.predictAndRun("placement", "Change what the agent asks for");
  await expect(student.result).toHaveText("Asked for 5000 euros, which the rule refused.");
  await student.change({ Program: "crash.js" }, /rebuilt from \d+ events.*Paid 10/);
  await student.change({ Program: "copy.js" }, "requested 2 times from inside. Paid 10 euros.");
  await expect(student.world.getByText("Paid")).toHaveCount(1);
  await student.change(
    { "The agent runs": "Outside it", Program: "tamper.js" },
    "Paid 10 euros. The agent was never in the sandbox.",
  );
  await student.explain();
});
