// Choosing models in the app, and what it makes of them. The models are scripted.
import { expect, test } from "./support/app";
import { call, lastText, startModel } from "./support/model-server.js";

const modelButton = (app) => app.button("Model settings");

test("each conversation keeps its model, also when another is asked again", async ({
  app,
  page,
  model,
}) => {
  const other = await startModel();
  model.script({ text: "One" }, { text: "Still the first" }, { text: "A new one" });
  other.script({ text: "Second opinion" }, { text: "Still the second" }, { text: "Switched" });
  await app.open();
  await app.connect("first-key");
  await app.say("Hello");
  await expect(app.chat.getByText("One", { exact: true })).toBeVisible();
  const first = page.url();

  await app.chat.getByRole("button", { name: "More" }).last().click();
  await page.getByText("Ask again with another model…").click();
  await app.field("Base URL").fill(other.options.baseURL);
  await app.field("API key").fill("second-key");
  await app.field("Model").fill("scripted-b");
  await app.button("Save").dblclick();
  await expect(app.chat.getByText("Second opinion")).toBeVisible();
  await expect(app.listed).toHaveCount(2);
  await page.reload();
  await expect(modelButton(app)).toHaveText("scripted-b");
  await app.say("And?");
  await expect(app.chat.getByText("Still the second")).toBeVisible();

  await page.goto(first);
  await expect(modelButton(app)).toHaveText("scripted-a");
  await app.say("And?");
  await expect(app.chat.getByText("Still the first")).toBeVisible();
  await app.open();
  await app.say("New");
  await expect(app.chat.getByText("A new one")).toBeVisible();

  await modelButton(app).click();
  await page.getByRole("button", { name: /^Use scripted-b/ }).click();
  await page.reload();
  await app.say("Switch");
  await expect(app.chat.getByText("Switched")).toBeVisible();
  await page.goto(first);
  await expect(modelButton(app)).toHaveText("scripted-a");
  expect(JSON.stringify([other.headers, other.asked])).not.toContain("first-key");
  expect(JSON.stringify([model.headers, model.asked])).not.toContain("second-key");

  await modelButton(app).click();
  await page.getByRole("button", { name: /^Remove scripted-b/ }).click();
  await expect(page.getByRole("button", { name: /^Use scripted/ })).toHaveCount(1);
  other.close();
});

test("settings reach a Messages server whose CORS refuses Anthropic's headers, and a turn shows its cost", async ({
  app,
  page,
  model,
}) => {
  const pricing = { prompt: "0.0001", completion: "0.001", input_cache_write: "0.0002" };
  model.about["/v1/models"] = { data: [{ id: "scripted-a", context_length: 50_000, pricing }] };
  model.script({ text: "Hi", usage: { input_tokens: 100, cache_creation_input_tokens: 2000 } });
  await app.start();
  await modelButton(app).click();
  await page.getByText("Limits and advanced").click();
  await app.field("Protocol").selectOption("Messages");
  await app.field("Tokens per reply").fill("900");
  await app.field("Effort").selectOption("High");
  await app.field("Temperature").fill("0");
  await app.button("Save").click();
  await app.say("Go");

  await expect(app.chat.getByText("scripted-a · $0.42")).toBeVisible();
  expect(model.requests).toMatchObject([
    { max_tokens: 900, temperature: 0, output_config: { effort: "high" } },
  ]);
  await page.reload();
  await page.getByRole("button", { name: /^Context/ }).click();
  await expect(page.getByText(/of 50,000 tokens/)).toBeVisible();
});

test("a small model on Ollama is told a table's columns, and asks about it in SQL", async ({
  app,
  page,
  model,
}) => {
  model.about = {
    "/v1/models": { data: [{ id: "scripted-a:latest", owned_by: "library" }] },
    "/api/ps": { models: [{ name: "scripted-a:latest", context_length: 4096 }] },
    "/api/show": { capabilities: ["tools"], model_info: { "general.parameter_count": 3e9 } },
  };
  const ask = (sql) => call("query_table", { sql });
  model.script(
    { text: "It is probably 12." },
    ask("SELECT SUM(amount) FROM sales_2026"),
    ask("SELECT SUM(Net_amount) AS total FROM sales_2026 WHERE Region = 'North'"),
    (body) => ({ text: lastText(body) }),
  );
  await app.start();
  await app.addFile("sales 2026.csv", "Region;Net amount\nNorth;1,5\nSouth;4\nNorth;2,25\n");
  await app.say("What did the North sell?");

  await expect(app.chat.locator(".reply")).toContainText("total: 3.75");
  await expect(app.chat).toContainText("The model answered without reading sales 2026.csv.");
  await expect(app.chat).toContainText("OLLAMA_CONTEXT_LENGTH");
  await expect(page.getByText("probably 12")).toHaveCount(0);
  expect(lastText(model.requests[0])).toMatch(/Region TEXT -- 'North', 'South'.*North sell\?$/s);
  expect(lastText(model.requests[2])).toContain("sales_2026 has Region, Net_amount");

  model.script({ text: "1. Still 3.75." }, { text: "It is 17." }, { text: "It is 18." });
  await app.say("Once more?");
  await expect(app.chat.getByText("Still 3.75.")).toBeVisible();
  await app.say("And the South?");
  await expect(app.chat.getByText("It is 18.")).toBeVisible();
  await expect(app.chat).toContainText("a number that it had not looked up");
  expect(lastText(model.requests.at(-1))).toContain("call query_table now");
});

test("how to load a table is said once, and a search gives only excerpts of it", async ({
  app,
  model,
}) => {
  const profile = call("read_table", { path: "a.csv" });
  model.script(profile, profile, { text: "Seen" });
  await app.start();
  const names = Array.from({ length: 40 }, (_, n) => `rainfall ${n}`);
  await app.addFile("a.csv", `${names}\n${names.map((_, n) => n)}\n`);
  await app.say("Look");
  await expect(app.chat.getByText("Seen")).toBeVisible();
  const [first, second] = model.requests.slice(1).map(lastText);
  expect(first).toContain("readTable");
  expect(second).toBe(first.slice(0, first.indexOf("\nIn run_js")));

  model.script(call("search_conversations", { query: "rainfall" }), { text: "Found" });
  await app.open();
  await app.say("Search");
  await expect(app.chat.getByText("Found")).toBeVisible();
  expect(lastText(model.requests.at(-1))).toMatch(/^.{100,1200}$/s);
  expect(lastText(model.requests.at(-1))).toContain("rainfall");
});
