// The app's connections and sign-ins. Every service is a stand-in, except `sdk`.
import { unzipSync } from "fflate";
import { expectAccessible } from "./support/accessible";
import { test as base, drive, expect } from "./support/app";
import { downloadFrom } from "./support/download";
import { challengeOf, mcpFixture, says } from "./support/mcp.js";
import { sdkFixture } from "./support/mcp-sdk.js";
import { call, lastText } from "./support/model-server.js";
import { standInForSearch } from "./support/search-services";
import { listen } from "./support/site.js";

const test = base.extend({ ...mcpFixture, ...sdkFixture });
// Isolation cuts a window off from its opener, which is the harder case.
test.use({ isolated: true });

async function add(app, url, token = "") {
  await app.choose("Connections");
  await app.button("Add a server").click();
  await app.field("Name").fill("crm");
  await app.field("Address").fill(url);
  await app.field("Token").fill(token);
  await app.button("Save and test").click();
  return app.page.getByRole("article", { name: "crm" });
}

const stored = (page, store) => page.evaluate((store) => JSON.stringify(window[store]), store);

async function say(app, model, reply, ...steps) {
  model.script(...steps, { text: reply });
  await app.say("Go");
  if (steps.length > 0) await app.button("Allow once").click();
  await expect(app.chat).toContainText(reply);
  return model.requests.at(-1);
}

async function backupOf(page) {
  await page.getByRole("button", { name: "Stored in this browser" }).click();
  const { bytes } = await downloadFrom(
    page
      .getByRole("dialog")
      .getByRole("button", { name: /back ?up/i })
      .first(),
  );
  await page.keyboard.press("Escape");
  return Buffer.concat(Object.values(unzipSync(bytes))).toString();
}

test("a server is added, used, switched off and removed", async ({ app, page, mcp, model }) => {
  mcp.token = "secret-token";
  mcp.answer = (_, { url, headers }) => ({ result: says(`${url} ${headers.authorization}`) });
  await app.start();
  const card = await add(app, `${mcp.url}?key=secret-query`, mcp.token);
  await card.getByText("Tools", { exact: true }).click();
  await expect(card).toContainText("crm_act");
  await expectAccessible(page);
  expect(await stored(page, "localStorage")).not.toContain("secret-");
  await app.button("Edit").click();
  await expect(app.field("Token")).toHaveValue(mcp.token);
  await app.field("Address").fill(`${mcp.url}/other`);
  await expect(app.field("Token")).toHaveValue("");
  await app.button("Cancel").click();
  await page.keyboard.press("Escape");
  expect(lastText(await say(app, model, "First", call("crm_act")))).toContain("Bearer [token]");

  const backup = await backupOf(page);
  expect(backup).toContain("Bearer [token]");
  expect(backup).not.toContain("secret-");

  await app.choose("Connections");
  await card.getByRole("checkbox").uncheck();
  await page.keyboard.press("Escape");
  expect(JSON.stringify((await say(app, model, "Second")).tools)).not.toContain("crm_act");
  await app.choose("Connections");
  await app.button("Remove").click();
  await expect(card).toBeHidden();
  expect(await stored(page, "sessionStorage")).not.toContain("secret-");
});

test("a sign-in is refreshed, and never opens a window in a turn", async ({
  app,
  page,
  context,
  mcp,
  model,
}) => {
  mcp.token = "not yet";
  mcp.answer = () => ({ result: says(`${mcp.token} ${mcp.refreshToken}`) });
  await app.start();
  const card = await add(app, mcp.url);
  await expect(card).toContainText("needs a sign-in");
  await app.button("Sign in").click();
  await expect(card).toContainText("It has 1 tool.");
  await app.button("Sign out").click();
  await expect(card).toContainText("Signed out.");
  expect(await stored(page, "sessionStorage")).not.toContain("secret-");
  await app.button("Sign in").click();
  await expect(card).toContainText("It has 1 tool.");
  await expect.poll(() => context.pages().length).toBe(1);
  expect(await stored(page, "localStorage")).not.toContain("secret-");

  await page.reload();
  let windows = 0;
  context.on("page", () => windows++);
  mcp.token = "expired";
  expect(lastText(await say(app, model, "First", call("crm_act")))).toBe("[token] [token]");
  expect(mcp.grants).toEqual(["authorization_code", "authorization_code", "refresh_token"]);
  mcp.token = mcp.refreshToken = "revoked";
  await say(app, model, "Second");
  await expect(app.chat).toContainText("needs a sign-in");
  expect(windows).toBe(0);
});

test("a service without registration is signed in to with a client ID", async ({
  app,
  page,
  site,
  sdk,
  model,
}) => {
  const redirect = `${site.url}/app/signed-in.html`;
  sdk.clients.push({ client_id: "issued", redirect_uris: [redirect] });
  await app.start();
  const card = await add(app, sdk.url);
  await app.button("Edit").click();
  await expect(app.field("Address")).toBeVisible();
  await expect(app.field("Client ID")).toBeHidden();
  await app.button("Cancel").click();
  await app.button("Sign in").click();
  await expect(card).toContainText("does not register applications");

  await app.button("Enter a client ID").click();
  await expect(app.field("Client ID")).toBeFocused();
  await expect(app.field("Redirect address")).toHaveValue(redirect);
  await app.field("Client ID").fill("http://app.example/client.json");
  await app.button("Save and test").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("an https address");
  await expectAccessible(page);
  await app.field("Client ID").fill(" issued ");
  await app.button("Save and test").click();
  await expect(card).toContainText("needs a sign-in");
  await app.button("Sign in").click();
  await expect(card).toContainText("It has 3 tools.");

  await page.reload();
  const ordered = await say(app, model, "First", call("crm_order", { region: "eu" }));
  expect(lastText(ordered)).toBe('Ordered {"region":"eu"}');

  // A sign-in belongs to the client that made it.
  await app.choose("Connections");
  await card.getByRole("button", { name: "Edit" }).click();
  await expect(app.field("Client ID")).toHaveValue("issued");
  await app.field("Client ID").fill("another");
  await app.button("Save and test").click();
  await expect(card).toContainText("needs a sign-in");
});

test("a sign-in that goes wrong says why", async ({ app, context, mcp }) => {
  mcp.token = "not yet";
  await app.open();
  const card = await add(app, mcp.url);
  mcp.tamper = (back) => back.set("state", "another");
  const [popup] = await Promise.all([context.waitForEvent("page"), app.button("Sign in").click()]);
  await expect(popup.getByRole("status")).toContainText("No tab is waiting");
  expect(mcp.grants).toEqual([]);
  await popup.close();
  await app.button("Cancel").click();

  for (const [change, message] of [
    [{ tamper: (back) => back.set("error", "access_denied") }, "was refused"],
    [{ tamper: (back) => back.set("code", "bad") }, "Bad code."],
    [{ metadata: { authorization_endpoint: "about:blank" } }, "not a web address"],
  ]) {
    Object.assign(mcp, change);
    await app.button("Sign in").click();
    await expect(card).toContainText(message);
  }
});

test("signing in with OpenRouter fills in the address and the key", async ({
  page,
  context,
  site,
}) => {
  const seen = [];
  let answer = "error=access_denied";
  let challenge: string;
  await context.route(
    ({ hostname }) => hostname !== "127.0.0.1",
    (route) => {
      const request = route.request();
      const { origin, pathname, searchParams: query } = new URL(request.url());
      seen.push(origin);
      const json = (json, status = 200) =>
        route.fulfill({ json, status, headers: { "access-control-allow-origin": "*" } });
      if (pathname === "/auth") {
        challenge = query.get("code_challenge");
        const body = `<a href="${query.get("callback_url")}&${answer}">Answer</a>`;
        return route.fulfill({ contentType: "text/html", body });
      }
      if (pathname === "/api/v1/models") return json({ data: [{ id: "some/model" }] });
      const { code, code_verifier, code_challenge_method: method } = request.postDataJSON();
      return code === "good" && method === "S256" && challengeOf(code_verifier) === challenge
        ? json({ key: "sk-or-new" })
        : json({ error: { code: 403, message: "Invalid code or code_verifier" } }, 403);
    },
  );
  const click = (name) => page.getByRole("button", { name, exact: true }).click();
  const open = async () =>
    (await Promise.all([context.waitForEvent("page"), click("Sign in with OpenRouter")]))[0];
  const dialog = page.getByRole("dialog");
  await page.goto(`${site.url}/app/`);
  await click("Model settings");
  await expect(dialog).toContainText("Opens openrouter.ai");
  expect(seen).toEqual([]);

  const closed = await open();
  await closed.getByRole("link").waitFor();
  await closed.close();
  await expect(dialog).toContainText("If you closed it");
  await click("Cancel");
  for (const [given, message] of [
    [answer, "refused at openrouter.ai"],
    ["code=bad", "did not accept the sign-in code"],
    ["code=good", "The server lists 1 model."],
  ]) {
    answer = given;
    // The window closes itself, perhaps before a real click would return.
    await (await open()).getByRole("link").dispatchEvent("click");
    await expect(dialog).toContainText(message);
  }
  await expect(page.getByLabel("Base URL")).toHaveValue("https://openrouter.ai/api/v1");
  await expect(page.getByLabel("API key", { exact: true })).toHaveValue("sk-or-new");
  expect([...new Set(seen)]).toEqual(["https://openrouter.ai"]);
});

test("search and web requests are off until set up, and sources are shown", async ({
  page,
  context,
  site,
  model,
}) => {
  // Not the `app` fixture, which allows no host but loopback.
  const app = drive(page, site, model);
  await standInForSearch(context);
  const api = await listen((_, response) =>
    response.setHeader("access-control-allow-origin", "*").end("Green tea"),
  );
  const offered = async (reply) =>
    (await say(app, model, reply)).tools
      .map((tool) => tool.function.name)
      .filter((name) => /^(web_search|read_page|fetch)$/.test(name));
  const dialog = page.getByRole("dialog");
  await app.start();
  expect(await offered("First")).toEqual([]);

  await app.choose("Connections");
  await app.field("Search service").selectOption("Jina");
  await app.field("Search key").fill("wrong-key");
  await page.getByLabel("Remember the key").check();
  await app.button("Save and test").click();
  await expect(dialog).toContainText("It refused the API key. Bad: Bearer [key]");
  expect(await stored(page, "localStorage")).toContain("wrong-key");
  await app.field("Search service").selectOption("Tavily");
  await expect(app.field("Search key")).toHaveValue("");
  await app.field("Search key").fill("search-key");
  await app.button("Save and test").click();
  await expect(dialog).toContainText("Tavily answered.");
  expect(await stored(page, "localStorage")).not.toMatch(/(wrong|search)-key/);
  for (const [origin, message] of [
    [`${api.url}/only/this`, "is not an origin"],
    [api.url, `${api.url}Remove`],
  ]) {
    await app.field("Origin").fill(origin);
    await app.button("Add").click();
    await expect(dialog).toContainText(message);
  }
  await expectAccessible(page);
  await page.keyboard.press("Escape");

  await say(app, model, "Second", call("web_search", { query: "tea" }));
  // The stand-in's other result is a javascript: address.
  const source = page.getByRole("list", { name: "Sources" }).getByRole("link");
  await expect(source).toHaveText("About teatea.example");
  await expect(source).toHaveAttribute("href", "https://tea.example/a");
  await page.reload();
  const code = `console.log((await host.fetch({ url: "${api.url}" })).body)`;
  expect(lastText(await say(app, model, "Third", call("run_js", { code })))).toBe("Green tea");
  expect(JSON.stringify(model.requests) + (await backupOf(page))).not.toContain("search-key");

  await app.choose("Connections");
  await app.field("Search service").selectOption("Off");
  await app.button("Save").click();
  await app.button(`Remove ${api.url}`).click();
  await page.keyboard.press("Escape");
  expect(await offered("Fourth")).toEqual([]);
  expect(await stored(page, "sessionStorage")).not.toContain("search-key");
  api.close();
});
