// Tables in the built library and the app: "fumehood:data", read_table and the viewer.
import { readFileSync } from "node:fs";
import { mergeTests } from "@playwright/test";
import { expectAccessible } from "./support/accessible";
import { test as appTest, expect } from "./support/app";
import { call, lastText } from "./support/model-server.js";
import { test as sandboxTest } from "./support/sandbox";

const test = mergeTests(appTest, sandboxTest);

const IMPORT = 'import { readTable, writeTable } from "fumehood:data";';
const SALES =
  "Sales in March\r\n\r\nid;item;price;day\r\n007;Tea;1.234,50;25.03.2026\r\n012;Jam;;\r\n";
const SALES_ROWS = [
  { id: "007", item: "Tea", price: 1234.5, day: "2026-03-25" },
  { id: "012", item: "Jam", price: null, day: null },
];
const fixture = (name) => readFileSync(`e2e/fixtures/tables/${name}`);
const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("\n");

test.describe("fumehood:data", () => {
  test("reads and writes by import, by require and in the shell's node", async ({ runAll }) => {
    const show = "console.log(JSON.stringify(rows))";
    const results = await runAll([
      {
        code: `${IMPORT} const rows = await readTable("sales.csv"); await writeTable("out/a.xlsx", rows); ${show}`,
        files: { "sales.csv": SALES },
      },
      `const rows = await require("fumehood:data").readTable("/workspace/out/a.xlsx"); ${show}`,
      {
        command: "cd out && node ../convert.mjs",
        files: {
          "convert.mjs": `${IMPORT} const rows = await readTable("a.xlsx"); await writeTable("b.csv", rows); ${show}`,
        },
      },
    ]);
    for (const { stdout } of results) expect(JSON.parse(stdout)).toEqual(SALES_ROWS);
    expect(results.map(({ stderr }) => stderr)).toEqual([
      expect.stringMatching(/^(\[sales.csv: .*\]\n)+$/),
      "",
      "",
    ]);
    expect(results[2].files).toEqual([
      ["out/b.csv", "id,item,price,day\n007,Tea,1234.5,2026-03-25\n012,Jam,,\n"],
    ]);
  });

  test("notes are printed once a run, also past a redirection", async ({ runAll }) => {
    const code = `${IMPORT} for (const offset of [0, 1]) await readTable("a.csv", { offset });`;
    const files = { "a.csv": "item,n\nA,10\nB,20\nTotal,30\n", "a.mjs": code };
    const results = await runAll([
      { code, files },
      code,
      { command: "node a.mjs >/dev/null 2>&1" },
    ]);
    for (const { stderr } of results) {
      expect(stderr).toMatch(/^\[a.csv: Left out 1 row of totals.*line 4 \("Total"\).*\]\n$/);
    }
  });

  test("reading and then writing changes nothing, also in a later run", async ({ runAll }) => {
    const text = "Region,2025,2024,id,phone\nNorth,1,2,4111111111111111,+49 30 123456\n";
    const [, copied, guarded] = await runAll([
      { code: `${IMPORT} const rows = await readTable("a.csv")`, files: { "a.csv": text } },
      `await writeTable("b.xlsx", rows.map((row) => ({ ...row })));
       await writeTable("b.csv", await readTable("b.xlsx"));`,
      'await writeTable("c.csv", [{ a: "=A1" }])',
    ]);
    expect(Object.fromEntries(copied.files)["b.csv"]).toBe(text);
    expect(guarded.stderr).toMatch(/^\[c.csv: An apostrophe now guards 1 cell.*"=A1"/);
  });

  test("a sheet is written into a workbook that is there", async ({ library }) => {
    const { stdout, stderr } = await library.evaluate(
      async ([bytes, code]) => {
        const sandbox = await fumehood.quickjs().create();
        return sandbox.run({ code, files: { "a.xlsx": Uint8Array.from(bytes) } });
      },
      [
        [...fixture("budget.xlsx")],
        `${IMPORT} await writeTable("a.xlsx", [{ n: 1 }]).catch((error) => console.log(error.message));
        await writeTable("a.xlsx", [{ n: 1 }], { sheet: "New" });
        for (const sheet of ["Orders", "New"]) console.log((await readTable("a.xlsx", { sheet })).length);`,
      ],
    );
    expect(stderr).toContain("[a.xlsx: Its other sheets were kept");
    expect(stdout).toMatch(/Name the sheet.*\n200\n1\n$/);
  });

  test("calls at once keep their order, their rows and any column name", async ({ run }) => {
    const { stdout } = await run({
      files: { "odd.csv": '__proto__,constructor,"a""}); b"\n1,2,3\n' },
      code: `${IMPORT}
        const calls = Array.from({ length: 80 }, (_, n) => [
          writeTable("n.csv", [{ n }]), readTable("n.csv"), host.echo(n),
        ]);
        const results = await Promise.all(calls.map((each) => Promise.all(each)));
        console.log(results.every(([, rows, echo], n) => rows[0].n === n && echo === n));
        await writeTable("odd.xlsx", await readTable("odd.csv"));
        console.log(JSON.stringify(await readTable("odd.xlsx")));`,
    });
    expect(stdout).toBe('true\n[{"__proto__":1,"constructor":2,"a\\"}); b":3}]\n');
  });

  test("a mistake is an error that names it, and the next call works", async ({ run }) => {
    const { stdout, files } = await run({
      files: { "ragged.csv": "a,b\n1,2\n3,4,5\n", "days.csv": "day\n03/04/2026\n" },
      code: `${IMPORT}
        for (const attempt of [
          () => readTable("absent.csv"),
          () => readTable("ragged.csv"),
          () => readTable("days.csv", { dateorder: "dmy" }),
          () => writeTable("a.csv", [{ sum: 1 }, { sum: NaN }]),
          () => writeTable("a.csv", { sum: 1 }),
          () => import("papaparse"),
        ]) await attempt().catch((error) => console.log(error.code ?? "", error.message));
        console.log((await readTable("days.csv")).notes[0]);`,
    });
    expect(stdout.trimEnd().split("\n")).toEqual([
      expect.stringMatching(/^ENOENT .*absent\.csv/),
      expect.stringMatching(/ragged\.csv: .*3 cells in line 3/),
      expect.stringMatching(/no option "dateorder".*dateOrder/),
      expect.stringContaining('rows[1]["sum"] is NaN'),
      expect.stringContaining("must be a list"),
      expect.stringContaining("fumehood:data"),
      expect.stringMatching(/kept as text.*\{"dateOrder":"dmy"\}/),
    ]);
    expect(files).toEqual([]);
  });

  test("a table too large for the memory is refused, and its advice works", async ({ runAll }) => {
    const [refused, summed, crowded] = await runAll(
      [
        {
          code: `${IMPORT} let advice; await readTable("big.csv").catch((error) => advice = error.message)`,
          files: { "big.csv": `n,name\n${lines(300_000, (n) => `${n},name ${n}`)}` },
        },
        `const limit = Number(/limit: (\\d+)/.exec(advice)[1]);
         let sum = 0;
         for (let offset = 0, part; (part = await readTable("big.csv", { offset, limit })).length; offset += limit)
           for (const row of part) sum += row.n;
         console.log(sum);`,
        'const all = []; for (;;) all.push(await readTable("big.csv", { limit }));',
      ],
      { memoryBytes: 32 * 2 ** 20 },
    );
    expect(refused.stdout).toMatch(/300,000 rows.*memory limit is 32\.0 MB.*columns.*offset/);
    expect(summed.stdout).toBe(`${(299_999 * 300_000) / 2}\n`);
    expect(crowded).toMatchObject({ stoppedBy: "memory" });
    expect(crowded.stderr).toContain("offset and limit");
  });

  test("the libraries load for the first table, and again after a failure", async ({
    library,
    context,
    run,
  }) => {
    const hasLibraries = async (response) =>
      (await response.text()).includes("Cell types are exact");
    let [loads, isOffline] = [0, true];
    await context.route("**/*.js", async (route) => {
      const response = await route.fetch();
      if (!(await hasLibraries(response))) return route.fulfill({ response });
      loads++;
      return isOffline ? route.abort() : route.fulfill({ response });
    });
    await library.reload();
    await library.evaluate(() => loadLibrary());
    expect(await run(`${IMPORT} typeof readTable`)).toMatchObject({ stdout: "function\n" });
    expect(loads).toBe(0);

    const work = { code: `${IMPORT} (await readTable("a.csv")).length`, files: { "a.csv": SALES } };
    expect((await run(work)).stderr).toContain("did not load");
    isOffline = false;
    expect((await run(work)).stdout).toBe("2\n");
  });

  test("large workbooks need no worker beyond the page's policy", async ({ context, run }) => {
    await context.route("**/*.js", async (route) => {
      const response = await route.fetch();
      const headers = { ...response.headers(), "content-security-policy": "worker-src 'none'" };
      return route.fulfill({ response, headers });
    });
    const { stdout } = await run(`${IMPORT}
      await writeTable("a.xlsx", Array.from({ length: 20000 }, (_, n) => ({ n, text: "row " + n })));
      (await readTable("a.xlsx")).at(-1).text`);
    expect(stdout).toBe("row 19999\n");
  });
});

test.describe("read_table", () => {
  /** Opens a conversation whose sandbox is not QuickJS, unless `isDefault`. */
  const open = (library, model, files, isDefault) =>
    library.evaluate(
      async ([model, files, isDefault]) => {
        const other = { name: "other", description: "", network: false, create() {} };
        const sandboxes = isDefault ? undefined : [other];
        const playground = await fumehood.openPlayground({ model, sandboxes });
        window.conversation = await playground.create({ files });
      },
      [model.options, files, isDefault],
    );
  const echo = (body) => ({ text: lastText(body) });
  const send = (library) => library.evaluate(() => conversation.send("Go"));

  test("profiles a table with any sandbox, and gives code only where it runs", async ({
    library,
    model,
  }) => {
    for (const isDefault of [true, false]) {
      model.script(call("read_table", { path: "sales.csv", options: { decimal: "," } }), echo);
      await open(library, model, { "sales.csv": SALES }, isDefault);
      const { text } = await send(library);
      expect(text).toContain("sales.csv: 2 rows, 4 columns.");
      expect(text).toContain('"price": number, 1 empty');
      expect(text.includes('await readTable("sales.csv", {"decimal":","})')).toBe(isDefault);
    }
    model.script(call("read_table", { path: "sales.csv", shet: 2 }), echo);
    expect((await send(library)).text).toContain('There is no option "shet"');
    await expect.poll(() => library.workers().length).toBe(0);
  });

  test("Stop ends a parse", async ({ library, model }) => {
    await open(library, model, {}, false);
    await library.evaluate(() => conversation.files.write("a.csv", "a,b\n".repeat(4_000_000)));
    model.script(call("read_table", { path: "a.csv" }), echo);
    const [outcome, worker] = [send(library), await library.waitForEvent("worker")];
    const closed = worker.waitForEvent("close");
    await library.evaluate(() => conversation.stop());
    expect((await outcome).status).toBe("stopped");
    await closed;
  });
});

test.describe("the viewer", () => {
  async function view(app, name, content) {
    await app.addFile(name, content);
    await app.files.getByRole("button", { name: new RegExp(`^${name}`) }).click();
    return app.files.getByRole("table", { name });
  }
  const cells = (table, row) => table.locator(`[aria-rowindex="${row + 1}"] td`);
  const header = (table, name) => table.getByRole("button", { name, exact: true });

  test("scrolls a million rows to the last, and sorts by mouse and keyboard", async ({ app }) => {
    await app.open();
    const content = `n,rest\n${lines(1_000_000, (n) => `${n},${n % 1000 || ""}`)}`;
    const table = await view(app, "big.csv", content);
    await expect(app.files.getByText("1,000,000 rows, 2 columns")).toBeVisible({ timeout: 30_000 });
    await app.files.getByRole("region", { name: "Rows of big.csv" }).press("End");
    await expect(cells(table, 1_000_000)).toHaveText(["1000000", "999999", "999"]);
    await expect(cells(table, 1_000_000).last()).toBeInViewport({ ratio: 0.9 });
    expect(await table.getByRole("row").count()).toBeLessThan(80);

    await header(table, "rest").click();
    await expect(cells(table, 1)).toHaveText(["2", "1", "1"]);
    await app.page.keyboard.press("Enter");
    await expect(cells(table, 1)).toHaveText(["1000", "999", "999"]);
    await expect(table.locator("[aria-sort=descending]")).toHaveText("rest");
    await app.page.keyboard.press("Space");
    await expect(cells(table, 1)).toHaveText(["1", "0", ""]);
  });

  test("reaches the last of 500 columns, also with Tab", async ({ app }) => {
    await app.open();
    const row = (prefix) => lines(500, (n) => prefix + n).replaceAll("\n", ",");
    const table = await view(app, "wide.csv", `${row("c")}\n${row("<b>")}`);
    await header(table, "c0").focus();
    for (let column = 1; column <= 30; column++) {
      await expect(header(table, `c${column}`)).toBeAttached();
      await app.page.keyboard.press("Tab");
    }
    await expect(header(table, "c30")).toBeFocused();
    await table.evaluate(({ parentElement }) => parentElement.scrollTo({ left: 1e6 }));
    await expect(table.getByRole("cell", { name: "<b>499" })).toBeInViewport();
    expect(await table.getByRole("columnheader").count()).toBeLessThan(40);
  });

  test("asks for an encoding and a date order, accessibly in both themes", async ({ app }) => {
    await app.open();
    const table = await view(app, "old.csv", Buffer.from("café,day\nthé,03/04/2026\n", "latin1"));
    await expect(app.files.getByRole("alert")).toContainText("not valid UTF-8");
    await expectAccessible(app.page);
    await app.field("Encoding").selectOption("windows-1252");
    await expect(cells(table, 1)).toHaveText(["1", "thé", "03/04/2026"]);
    for (const colorScheme of ["light", "dark"]) {
      await app.page.emulateMedia({ colorScheme });
      await expectAccessible(app.page);
    }
    await app.button("Day first").click();
    await expect(cells(table, 1)).toHaveText(["1", "thé", "2026-04-03"]);
  });

  test("shows what was left out, and what a file really holds", async ({ app }) => {
    await app.open();
    const table = await view(app, "a.csv", "item,n\n'=A1,10\nB,20\nTotal,30\n");
    await expect(cells(table, 1)).toHaveText(["1", "'=A1", "10"]);
    await app.button("Keep totals").click();
    await expect(cells(table, 3)).toHaveText(["3", "Total", "30"]);
    await expect(app.files.getByText("1 note on reading")).toBeVisible();
    await expect(app.files.getByLabel("Notes on reading")).toBeHidden();
  });

  for (const name of ["kinds.xls", "kinds.ods"]) {
    test(`shows ${name}`, async ({ app }) => {
      await app.open();
      const table = await view(app, name, fixture(name));
      await expect(cells(table, 2)).toContainText(["Иван 😀", "1999-12-31", "36:00:00", "04567"]);
    });
  }

  test("a zip whose names are not UTF-8 asks for their encoding", async ({ app }) => {
    await app.open();
    const file = { name: "sjis.zip", mimeType: "application/zip", buffer: fixture("sjis.zip") };
    await app.page.getByLabel("Add files").setInputFiles(file);
    const dialog = app.page.getByRole("dialog");
    await expect(dialog).toContainText("not UTF-8");
    await dialog.getByLabel("Encoding").selectOption("Japanese");
    await expect(dialog.getByRole("status")).toHaveText("売上表.csv");
    await expectAccessible(app.page);
    await dialog.getByRole("button", { name: "Add" }).click();
    await expect(app.files.getByRole("button", { name: /^売上表\.csv/ })).toBeVisible();
  });

  test("chooses a sheet of a workbook that code wrote", async ({ app, model }) => {
    const code = `${IMPORT} await writeTable("book.xlsx", { North: [{ a: 1 }], South: [{ b: "=A1" }] })`;
    model.script(call("run_js", { code }), { text: "Written." });
    await app.start();
    await app.say("Go");
    await app.files.getByRole("button", { name: /^book\.xlsx/ }).click();
    const table = app.files.getByRole("table", { name: "book.xlsx" });
    await expect(cells(table, 1)).toHaveText(["2", "1"]);
    await app.files.getByLabel("Sheet").selectOption("South");
    await expect(cells(table, 1)).toHaveText(["2", "=A1"]);
  });
});
