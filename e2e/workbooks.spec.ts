// Workbooks in the built library and the app: readCells, writeCells, their skill and the viewer.
import { readFileSync } from "node:fs";
import { mergeTests } from "@playwright/test";
import { expectAccessible } from "./support/accessible";
import { test as appTest, expect } from "./support/app";
import { call, lastText } from "./support/model-server.js";
import { test as projectTest, testInNode } from "./support/project";

const test = mergeTests(appTest, projectTest);

const fixture = (name) => readFileSync(`e2e/fixtures/tables/${name}.xlsx`);
const exampleIn = (path) => /```js\n(.*?)```/s.exec(readFileSync(path, "utf8"))[1];

/** What each piece of code prints, in one sandbox that has budget.xlsx. */
const printed = (library, ...codes) =>
  library.evaluate(
    async ([bytes, codes]) => {
      const sandbox = await fumehood.quickjs().create();
      const said = [];
      for (const code of codes) {
        const files = said.length === 0 ? { "budget.xlsx": Uint8Array.from(bytes) } : undefined;
        const { stdout, stderr } = await sandbox.run({ code, files });
        said.push(stdout + stderr);
      }
      await sandbox.delete();
      return said;
    },
    [[...fixture("budget")], codes],
  );

test("the manual's example gives what it says", async ({ library }) => {
  const example = exampleIn("docs/workbooks.md");
  const [said] = await printed(library, example);
  expect(said).toContain(`text: '${/text: "(.*?)"/.exec(example)[1]}'`);
  expect(said).toContain("[budget.xlsx: Calculated 409 formulas.]");
});

testInNode("the skill's example runs, and values are checked", async ({ library }) => {
  const [example, values] = await printed(
    library,
    exampleIn("src/features/memory/built-in/edit-workbook/SKILL.md"),
    `for (const value of [NaN, undefined, new Date("x")])
      await writeCells("budget.xlsx", { "Orders!H1": value }).catch((error) => console.log(error.message));
    await writeCells("budget.xlsx", { "Orders!H1": new Date("2026-03-25"), "Orders!H2": new Date("2026-03-25T14:30Z") });
    console.log(Object.values(await readCells("budget.xlsx", "Orders!H:H")).map(({ value }) => value).join())`,
  );
  expect(example).toMatch(/Summary!B8 \$225,192\.42 → \$2[\d,]+\.\d\d\n/);
  expect(values).toMatch(
    /H1 is NaN.*H1 is undefined.*H1 is Invalid Date.*\n2026-03-25,2026-03-25T14:30:00\n/s,
  );
});

test("the profile and a chart calculate what a library did not", async ({ app, model }) => {
  const chart = {
    data: { url: "a.xlsx" },
    mark: "bar",
    encoding: { y: { field: "total", type: "quantitative" } },
  };
  model.script(
    call("read_table", { path: "a.xlsx" }),
    call("write_file", { path: "a.vl.json", content: JSON.stringify(chart) }),
    { text: "Done." },
  );
  await app.start();
  await app.addFile("a.xlsx", fixture("formulas-uncomputed"));
  await app.say("Go");
  await expect(app.chat.getByText("Done.")).toBeVisible();
  expect(lastText(model.requests[1])).toContain('"total": number, 10 to 12');
  expect(lastText(model.requests[2])).toMatch(/is drawn for the user\.\].*Calculated 2 formulas/s);
});

test.describe("the viewer", () => {
  test.use({ hasTouch: true });

  test("shows formats, and a formula by mouse, keyboard and touch", async ({
    app,
    page,
    model,
  }) => {
    await app.start();
    await app.addFile("budget.xlsx", fixture("budget"));
    await app.files.getByRole("button", { name: /^budget\.xlsx/ }).click();
    const cell = (name) => app.files.getByRole("cell", { name, exact: true });
    const bar = app.files.locator(".cell-bar");
    await cell("$68,153.40").click();
    await expect(bar).toHaveText("B5 =SUMIF(Orders!B:B,A5,Orders!F:F) 68153.4");
    await page.keyboard.press("ArrowRight");
    await expect(bar).toContainText("C5 =B5/$B$8");
    await cell("33.7%").tap();
    await expect(bar).toContainText("C4 =B4/$B$8");
    await expectAccessible(page);

    await app.files.getByLabel("Sheet").selectOption("Orders");
    await expect(cell("$379.62").first()).toBeVisible();
    await app.files.getByRole("region", { name: "Rows of budget.xlsx" }).press("Control+End");
    await expect(bar).toContainText("F201 =E201*(1+Assumptions!$B$2)");
    await expect(app.files.locator("td[data-chosen]")).toBeInViewport();

    const code = `import { writeCells } from "fumehood:data";
      await writeCells("budget.xlsx", { "Assumptions!B2": { formula: '=INDIRECT("C9")' } })`;
    model.script(call("run_js", { code }), { text: "Done." });
    await app.say("Go");
    await expect(cell("Not calculated").first()).toBeVisible();
    await expect(app.files.getByText("Assumptions!B2 uses INDIRECT")).toBeVisible();
  });
});
