import { existsSync, readdirSync, readFileSync } from "node:fs";
import { expectAccessible } from "./support/accessible";
import { expect, test } from "./support/app";
import { downloadFrom } from "./support/download";
import { call, gate } from "./support/model-server.js";

const isPython = (name) => existsSync(`evals/${name}/solution.py`);
const NAMES = readdirSync("evals").filter((name) => !isPython(name));
const PYTHON_NAMES = readdirSync("evals").filter(isPython);
const read = (name, file) => readFileSync(`evals/${name}/${file}`, "utf8").trim();
const done = { text: "Done, and it works." };

const runCases = (library, model, options) =>
  library.evaluate(
    async ([model, options]) => (await fumehood.openPlayground({ model })).evals.run(options),
    [model.options, options],
  );

test("each built-in check fails at the start, and passes after its solution", async ({
  library,
  model,
}) => {
  function step({ model, messages }) {
    const { role, content } = messages.at(-1);
    if (model === "idle" || role !== "user") return done;
    const name = NAMES.find((each) => content.includes(read(each, "task.md")));
    return call("run_js", { code: read(name, "solution.mjs") });
  }
  model.script(...Array(3 * NAMES.length).fill(step));
  const variants = [{ model: "idle" }, { model: "solver" }];
  const trials = await runCases(library, model, { cases: NAMES, variants });

  expect(NAMES).toHaveLength(15);
  expect(trials).toMatchObject(
    NAMES.flatMap((name) => [
      { case: name, status: "failed", reason: expect.stringMatching(/AssertionError|ENOENT/) },
      { case: name, status: "passed", reason: "", restored: [] },
    ]),
  );
  expect(JSON.stringify(model.requests)).not.toContain("check.mjs");
});

for (const [name, ...slips] of [
  ["mend-budget", ['{ formula: "=B5*C5" }', "2280"], [": 30", ": 24"]],
  ["contract-price", ["100 - 8", "100 - 12"]],
  ["word-report", ["  image,\n", ""], ["sum(rows))", "rows[0].Visits)"]],
  ["join-databases", [" and not is_test", ""]],
  ["make-thumbnails", [".resize", ".rotate(180).resize"], [".resize", ".flatten().resize"]],
])
  test(`the check of ${name} fails work that is nearly right`, async ({ library, model }) => {
    for (const slip of slips) {
      model.script(call("run_js", { code: read(name, "solution.mjs").replace(...slip) }), done);
      expect(await runCases(library, model, { cases: [name] })).toMatchObject([
        { status: "failed", reason: expect.stringContaining("AssertionError") },
      ]);
    }
  });

test("each Python check passes only after its whole solution", async ({ library, model }) => {
  test.slow();
  const slips = {
    "fix-schedule": ["max(merged[-1][1], end)", "end"],
    "mend-expenses": ['"-" + text[1:-1]', "text[1:-1]"],
  };
  function step({ model, messages }) {
    const { role, content } = messages.at(-1);
    if (model === "idle" || role !== "user") return done;
    const name = PYTHON_NAMES.find((each) => content.includes(read(each, "task.md")));
    const code = read(name, "solution.py");
    return call("run_python", { code: model === "slips" ? code.replace(...slips[name]) : code });
  }
  model.script(...Array(5 * PYTHON_NAMES.length).fill(step));
  const variants = [{ model: "idle" }, { model: "slips" }, { model: "solver" }];
  const trials = await library.evaluate(
    async ([model, options]) =>
      (await fumehood.openPlayground({ model, python: fumehood.python() })).evals.run(options),
    [model.options, { cases: PYTHON_NAMES, variants }],
  );

  expect(PYTHON_NAMES).toEqual(Object.keys(slips));
  expect(trials).toMatchObject(
    PYTHON_NAMES.flatMap((name) => [
      { case: name, status: "failed", reason: expect.stringContaining("FAILED") },
      { case: name, status: "failed", reason: expect.stringContaining("AssertionError") },
      { case: name, status: "passed", reason: "", restored: [] },
    ]),
  );
  expect(JSON.stringify(model.requests)).not.toContain("check.py");
});

test("with no Python, a Python case is an error that costs nothing", async ({ library, model }) => {
  expect(await runCases(library, model, { cases: ["fix-schedule"] })).toMatchObject([
    { status: "error", reason: expect.stringContaining("needs Python") },
  ]);
  expect(model.requests).toEqual([]);
});

test("read_file shows what contract-price asks about", async ({ library, model }) => {
  const reads = ["contract.pdf", "amendment.docx"].map((path) => call("read_file", { path }));
  model.script(...reads, done);
  await runCases(library, model, { cases: ["contract-price"] });
  expect(JSON.stringify(model.requests[2])).toMatch(/90 days.*\$45.*\$31\.50.*by 30 days.*8%/);
});

test("code that exits early does not pass a built-in check", async ({ library, model }) => {
  const content = "export const median = () => process.exit(0);";
  model.script(call("write_file", { path: "stats.mjs", content }), done);
  expect(await runCases(library, model, { cases: ["fix-median"] })).toMatchObject([
    { status: "failed" },
  ]);
});

test("a conversation becomes a case, whose results compare variants and outlast a reload", async ({
  app,
  page,
  model,
}) => {
  await app.start();
  await app.addFile("check.js", 'assert.equal(fs.readFileSync("out.txt", "utf8"), "42");');
  model.script(done);
  await app.say("Write the answer");
  await expect(app.chat).toContainText(done.text);
  await app.listed.first().hover();
  await app.choose("Save as a case");
  await app.button("Save").click();
  await expect(page.getByRole("alert")).toContainText("a check command or a rubric");
  await expect(page.getByRole("alert")).toBeInViewport();
  await app.field("Check command").fill("node check.js");
  await expect(page.getByRole("checkbox", { name: "check.js" })).toBeChecked();
  await expectAccessible(page);
  await app.button("Save").click();

  const dialog = page.getByRole("dialog", { name: "Evals" });
  await app.button("Add a variant").click();
  await app.field("Model").last().fill("cheat");
  await expect(dialog).toContainText("This spends tokens: 2 trials");
  const step = ({ model, messages }) =>
    messages.at(-1).role !== "user"
      ? { text: "<b>Done</b>" }
      : call("write_file", { path: model === "cheat" ? "check.js" : "out.txt", content: "42" });
  model.script(step, step, step, step);
  await app.button("Run").press("Enter");
  await expect(dialog.getByRole("status")).toContainText("2 of 2 trials");

  await page.reload();
  await app.choose("Evals");
  const cells = dialog.getByRole("row", { name: "Write the answer" }).getByRole("button");
  await expect(cells).toHaveText([
    "100% (1 of 1) 2 steps, 220 tokens",
    "0% (0 of 1) 2 steps, 220 tokens",
  ]);
  await cells.last().press("Enter");
  const details = dialog.getByRole("region", { name: "Write the answer, variant 2" });
  await expect(details).toBeFocused();
  await expect(details).toContainText(/ENOENT.*Put back before the check: check.js.*<b>Done<\/b>/s);
  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize({ width: 390, height: 800 });
  await expectAccessible(page);
  await app.button("Back to the table").press("Enter");
  await expect(cells.last()).toBeFocused();
  const { bytes } = await downloadFrom(app.button("Download CSV"));
  expect(String(bytes)).toContain("Write the answer,2,cheat,,1,failed,2,200,20,0,");

  const held = { ...done, hold: gate().hold };
  model.script(held, held);
  await app.button("Run").dblclick();
  await expect(dialog.getByRole("status")).toContainText("0 of 2 trials");
  await dialog.getByRole("button", { name: "Stop" }).click();
  await expect(app.button("Run")).toBeFocused();
  await expect(cells).toHaveText([/^100%/, /^0%/]);

  await app.button("Delete Write the answer").click();
  await app.button("Delete for good").press("Enter");
  await expect(dialog.getByRole("list", { name: "Your cases" })).toBeHidden();
});
