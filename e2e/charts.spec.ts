// Charts as models write them, read back from the picture that the user sees.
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
    [chart(when("Either")), /"01\/02\/2026", are read with the month first/],
    [chart(when("Month")), /It draws nothing.*"Mar", are not dates/],
    [
      chart(name, {}, { field: "Mixed", aggregate: "sum" }),
      /1 of 2 values.*"see note", are not numbers/,
    ],
    [chart(name, {}, { field: "id", aggregate: "count" }), /user\.\]/],
    [chart({ field: "Owner's name" }), /as "Owner\\\\'s name"/],
    [chart({ field: "Owner\\'s name" }), /user\.\]/, />Ann</],
    [
      chart(name, { mark: "boxplot", background: "#111" }),
      /user\.\]/,
      /^<svg style="color: #d7d9dd/,
    ],
    [
      chart(name, { title: { text: "A", color: "black" } }),
      /user\.\]/,
      /^<svg [^>]*background: white/,
    ],
  ];
  await app.start();
  await app.addFile("t.csv", TABLE);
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
});
