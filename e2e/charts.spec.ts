// Charts as models write them, read back from the picture that the user sees.
import { readFileSync } from "node:fs";
import { expect, test } from "./support/app";
import { call } from "./support/model-server.js";

test.use({ timezoneId: "America/Los_Angeles", colorScheme: "dark" });

const TABLE = `Day,Year,Month,Either,Amount,Mixed,Owner's name
13/03/2024,2024,Mar,01/02/2026,1,5,Ann
01/04/2025,2025,Apr,01/03/2026,2,see note,Bo`;

const chart = (x, more = {}, y = { field: "Amount", type: "quantitative" }) => ({
  data: { url: "t.csv" },
  mark: "line",
  encoding: { x, y },
  ...more,
});
const when = (field) => ({ field, type: "temporal" });

test("dates, numbers and colours come out as meant, or the model is told", async ({
  app,
  model,
}) => {
  const format = { parse: { Day: "date:'%d/%m/%Y'" } };
  const transform = [{ calculate: "'Month ' + (month(datum.Day) + 1)", as: "Name" }];
  const name = { field: "Month" };
  const cases = [
    [chart({ field: "Year", timeUnit: "year", type: "ordinal" }), /user\.\]/, />2024<.*>2025</],
    [chart(when("Day"), { data: { url: "t.csv", format } }), /user\.\]/, /Mar 13, 2024/],
    [chart({ field: "Name" }, { transform }), /user\.\]/, />Month 3<.*>Month 4</],
    [chart(when("Either")), /invalid.*"01\/02\/2026" may have the day or the month first/],
    [
      chart(when("Either"), { data: { url: "t.csv", dateOrder: "dmy" } }),
      /user\.\]/,
      /Feb 0?1, 2026/,
    ],
    [chart(when("Month")), /It draws nothing.*"Mar", are not dates/],
    [
      chart(name, {}, { field: "Mixed", aggregate: "sum" }),
      /1 of 2 values.*"see note", are not numbers/,
    ],
    [chart(name, {}, { field: "id", aggregate: "count" }), /user\.\]/],
    [chart({ field: "Owner's name" }), /as "Owner\\\\'s name"/],
    [chart({ field: "Owner\\'s name" }), /user\.\]/, />Ann</],
    [chart(name, { mark: "boxplot", background: "#111" }), /user\.\]/, /<text [^>]*fill="#d7d9dd"/],
    [
      chart(name, { title: { text: "A", color: "black" } }),
      /user\.\]/,
      /^<svg [^>]*><rect [^>]*fill="white"/,
    ],
  ];
  await app.start();
  await app.addFile("t.csv", TABLE);
  await expectCharts(app, model, cases);

  // On a phone it stays readable, and scrolls in its card.
  await app.page.setViewportSize({ width: 320, height: 700 });
  const card = app.chat.getByRole("figure").first();
  await card.scrollIntoViewIfNeeded();
  const scale = (image) => image.width / image.getAttribute("width");
  expect(await card.locator("img[src]").evaluate(scale)).toBeGreaterThan(0.79);
  const scroller = card.locator(".chart-scroller");
  await scroller.press("ArrowRight");
  await expect.poll(() => scroller.evaluate(({ scrollLeft }) => scrollLeft)).toBeGreaterThan(0);
});

test("a chart is drawn from the data that it names, or the model is told", async ({
  app,
  model,
}) => {
  const bar = (data, x, y, more) =>
    chart({ field: x }, { data, mark: "bar", ...more }, { field: y, aggregate: "sum" });
  const years = (transform, x, y = "value") =>
    chart(x, { data: { url: "years.csv" }, transform }, { field: y, type: "quantitative" });
  const fold = { fold: ["2024", "2026"] };
  const number = (field) => ({ field, type: "quantitative" });
  const book = { url: "budget.xlsx" };
  const cases = [
    [
      bar({ ...book, sheet: "Orders", limit: 1 }, "Region", "Units"),
      /drawn.*typed among formulas/s,
      /Units: 37/,
    ],
    [bar({ ...book, format: { sheet: 2 }, limit: 1 }, "Region", "Units"), /user\.\]/, /Units: 37/],
    [bar(book, "Region", "Gross"), /Left out 1 row of totals.*"Total"/, /^(?!.*Total).*North/s],
    [bar({ ...book, totals: "keep" }, "Region", "Gross"), /drawn/, />Total</],
    [bar({ ...book, tab: "Orders" }, "Region", "Gross"), /invalid. data has no key "tab".*sheet/],
    [bar({ ...book, sheet: "May" }, "Region", "Gross"), /invalid.*no sheet "May"/],
    [years([fold], when("key")), /drawn/, /^(?!.*>\.0\d\d<).*>2025</s],
    [years([{ regression: "2026", on: "2024" }], number("2024"), "2026"), /drawn/],
    [years([{ regression: "2027", on: "2024" }], number("2024"), "2027"), /no field "2027"/],
    [years([fold, { timeUnit: "year", field: "key", as: "Y" }], when("Y")), /drawn/, />2025</],
    [years([fold, { filter: { and: ["datum.nope > 1"] } }], when("key")), /no field "nope"/],
    [
      years([fold, { calculate: "isValid(datum.z) ? datum.z : 1", as: "n" }], when("key"), "n"),
      /drawn/,
    ],
    [years([fold, { pivot: "key", value: "value" }], number("2024"), "2025"), /no field "2025"/],
    [
      chart(number("a"), { data: { values: "a,b\n1,2", format: { type: "csv" } } }),
      /no field "Amount"/,
    ],
    [years([{ fold: ["2024", "2025"] }], when("key")), /no field "2025"/],
    [years([fold, { filter: "datum.Value > 1" }], when("key")), /no field "Value"/],
    [
      years(
        [fold, { aggregate: [{ op: "sum", field: "value", as: "n" }], groupby: ["key"] }],
        when("key"),
      ),
      /no field "value". It has "key", "n"/,
    ],
    [
      years([fold, { pivot: "Region", value: "value", groupby: ["key"] }], when("key"), "East"),
      /no field "East".*"North"/,
    ],
  ];
  await app.start();
  await app.addFile("years.csv", "Region,2024,2026\nNorth,1,2\nSouth,3,5");
  await app.addFile("budget.xlsx", readFileSync("e2e/fixtures/tables/budget.xlsx"));
  await expectCharts(app, model, cases);
  const card = app.chat.getByRole("figure").nth(2);
  await card.scrollIntoViewIfNeeded();
  await expect(card).toContainText("Left out 1 row of totals");
});

test("a chart is checked again when only its data changes", async ({ app, model }) => {
  const write = (path, content) => call("write_file", { path, content });
  model.script(
    write("t.csv", "Month,Amount\nMay,1"),
    write("a.vl.json", JSON.stringify(chart({ field: "Month" }))),
    write("other.csv", "a\n1"),
    write("t.csv", "Month,Sum\nMay,1"),
    { text: "Made." },
  );
  await app.start();
  await app.say("Chart it");
  await expect(app.chat.getByText("Made.")).toBeVisible();
  const results = model.requests.at(-1).messages.filter(({ role }) => role === "tool");
  expect(results[2].content).not.toContain("chart");
  expect(results[3].content).toMatch(/"a.vl.json" is invalid.*no field "Amount"/);
});

/** Each case is a specification, what the model is told, and what is in the picture. */
async function expectCharts(app, model, cases) {
  const calls = cases.flatMap(
    ([spec], index) =>
      call("write_file", { path: `chart-${index}.vl.json`, content: JSON.stringify(spec) }).calls,
  );
  model.script({ calls }, { text: "Made." });
  await app.say("Chart it");
  await expect(app.chat.getByText("Made.")).toBeVisible({ timeout: 40_000 });
  const results = model.requests[1].messages.filter(({ role }) => role === "tool");
  for (const [index, [, told, drawn]] of cases.entries()) {
    expect.soft(results[index].content).toMatch(told);
    if (!drawn) continue;
    const card = app.chat.getByRole("figure").nth(index);
    await card.scrollIntoViewIfNeeded();
    const url = await card.locator("img[src]").getAttribute("src");
    expect.soft(decodeURIComponent(url.slice(url.indexOf(",") + 1))).toMatch(drawn);
  }
}
