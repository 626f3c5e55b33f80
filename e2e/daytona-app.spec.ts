// Daytona in the app, against the stand-in.
import { expectAccessible } from "./support/accessible";
import { test as base, expect } from "./support/app";
import { withStandIn } from "./support/daytona/fixture";
import { call } from "./support/model-server.js";

const test = withStandIn(base);
test.use({ isolated: true });

const SERVER = `node -e "http.createServer((_, response) => response.setHeader('content-type', 'text/html').end('<h1>From afar</h1>')).listen(0)"`;

async function pick(app) {
  await app.choose("Where code runs");
  await app.field("Daytona").check();
}

test("after consent and a key, it has a preview and a terminal", async ({
  app,
  page,
  model,
  daytona,
}) => {
  const loaded = [];
  page.on(
    "request",
    (request) => /daytona|machine-/.test(request.url()) && loaded.push(request.url()),
  );
  await app.start();
  await pick(app);
  await expect(page.getByRole("dialog")).toContainText(/files leave the browser.*costs money/s);
  await page.getByLabel("I agree").check();
  await expect(app.button("Use Daytona")).toBeDisabled();
  await page.getByLabel("I agree").uncheck();
  await app.field("Daytona API key").fill("wrong");
  await expect(app.button("Use Daytona")).toBeDisabled();
  await expectAccessible(page);
  expect([loaded, daytona.requests]).toEqual([[], []]);

  await page.getByLabel("I agree").check();
  await app.button("Use Daytona").click();
  await expect(page.getByRole("alert")).toContainText("Check the API key");
  await app.field("Daytona API key").fill(daytona.apiKey);
  await app.button("Use Daytona").click();
  await expect(app.chat).toContainText("Code now runs in Daytona");
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain(daytona.apiKey);

  model.script(call("start_job", { name: "web", command: SERVER }), { text: "It is running." });
  await app.say("Serve it");
  const preview = page.getByRole("region", { name: "Preview" });
  await expect(preview.frameLocator("iframe").getByRole("heading")).toHaveText("From afar");

  await app.button("Terminal").click();
  await expect(page.locator(".xterm-rows")).toContainText("daytona$");
  await page.keyboard.type("echo typed > typed.txt; exit\n");
  await expect(app.chat.getByRole("button", { name: /typed\.txt/ })).toBeVisible();
  await expect(page.locator(".xterm-rows")).toContainText("The shell has ended.");
  expect(daytona.machines.map(({ state }) => state)).toEqual(["destroyed", "started"]);
});

test("Check Daytona reports each assumption, and leaves no machine", async ({
  app,
  page,
  daytona,
}) => {
  await app.open();
  await pick(app);
  await page.getByLabel("I agree").check();
  await app.field("Daytona API key").fill(daytona.apiKey);
  await app.button("Check Daytona").click();
  await expect(page.getByRole("status")).toHaveText("14 of 14 hold.", { timeout: 100_000 });
  expect(daytona.machines.map(({ state }) => state)).toEqual(["destroyed", "destroyed"]);
});
