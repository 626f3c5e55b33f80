// This contacts Pyodide's host. The model is scripted.
import { expect, openWithPython, test } from "../support/notebook";

const options = { packages: { python: true }, limits: { timeMs: 120_000 } };
const SALES = { "sales.csv": "region,amount\nNorth,2\nSouth,3\nNorth,5\n" };

test("pandas and matplotlib load, draw, and come back in a fork", async ({ open, page, model }) => {
  const notebook = await open(SALES, options);
  const total = "int(sales.amount.sum())";
  expect(
    await notebook.cell(`import pandas as pd\nsales = pd.read_csv("sales.csv")\n${total}`),
  ).toMatch(/^10$/m);

  await notebook.cell(
    'import matplotlib.pyplot as plt\nsales.groupby("region").amount.sum().plot.bar()\nplt.show()',
  );
  const results = await notebook.with(async (each) =>
    (await each.events()).filter(({ type }) => type === "tool_result"),
  );
  expect(results.at(-1)).toMatchObject({ failed: false, pictures: ["figures/figure-1.png"] });
  expect(JSON.stringify(model.requests.at(-1))).toContain("data:image/png;base64,");

  const at = await notebook.lastSeq();
  expect(await notebook.cell(`sales["amount"] *= 2\n${total}`)).toMatch(/^20$/m);
  await page.reload();
  await openWithPython(page, { model: model.options, ...options });
  const fork = await notebook.fork(at);
  expect(await fork.cell(`isinstance(sales, pd.DataFrame), ${total}`)).toMatch(/^\(True, 10\)$/m);
});
