// WebContainer in the app, against the stand-in.
import { expectAccessible } from "./support/accessible";
import { expect, test } from "./support/app";
import { call, lastText } from "./support/model-server.js";

test.use({ isolated: true });

const SERVER = `const page = () => "<h1>" + require("greeter")() + "</h1>" + require("fs").readFileSync("body.html");
require("http").createServer((_, response) => response.setHeader("content-type", "text/html").end(page())).listen(process.env.PORT);`;

test("an app is installed, served and previewed, and its errors reach the model", async ({
  app,
  page,
  model,
  standIn,
}) => {
  const loaded = [];
  page.on(
    "request",
    (request) => request.url().includes("webcontainer") && loaded.push(request.url()),
  );
  model.script(
    {
      calls: Object.entries({
        "package.json": "{}",
        "server.js": SERVER,
        "body.html": "<script>explode()</script>",
      }).map(([path, content]) => ({ name: "write_file", input: { path, content } })),
    },
    call("shell", { command: "npm install --no-audit greeter" }),
    call("start_job", { name: "web", command: "node server.js" }),
    { text: "It is running." },
    { text: "I see." },
  );
  await app.start();
  await app.choose("Where code runs");
  await page.getByLabel("WebContainer").check();
  await expect(page.getByRole("dialog")).toContainText(
    /not isolated from each other.*StackBlitz.*licence/s,
  );
  await expect(app.button("Use WebContainer")).toBeDisabled();
  await expectAccessible(page);
  expect([loaded, standIn.boots]).toEqual([[], []]);
  await page.getByLabel("I agree").check();
  await app.button("Use WebContainer").click();
  await expect(app.chat).toContainText("Code now runs in WebContainer");
  await app.say("Build it");

  const preview = page.getByRole("region", { name: "Preview" });
  await expect(preview.frameLocator("iframe").getByRole("heading")).toHaveText(
    "Hello from greeter",
  );
  await expect(app.chat).toContainText("explode is not defined");
  await expect(app.chat.getByText("It is running.")).toBeVisible();
  await app.say("Anything wrong?");
  await expect(app.chat.getByText("I see.")).toBeVisible();
  expect(model.requests.slice(3).map(lastText).join()).toContain("explode is not defined");
  await expectAccessible(page);

  await app.button("Files").click();
  await app.files.getByRole("button", { name: "body.html" }).click();
  await app.button("Source").click();
  await app.files.getByRole("textbox", { name: "body.html" }).fill("Edited by hand");
  await page.getByRole("button", { name: /^Preview/ }).click();
  await expect(async () => {
    await app.button("Reload the preview").click();
    await expect(preview.frameLocator("iframe").getByText("Edited by hand")).toBeVisible({
      timeout: 1000,
    });
  }).toPass();
  await app.button("End job").click();
  await expect(preview).toContainText(/start a server.*stopped/s);
});

test("the terminal is interactive, and what it writes is saved", async ({ app, page }) => {
  const screen = page.locator(".xterm-rows");
  await app.open();
  await app.useWebContainer();
  await app.button("Terminal").click();
  await expect(screen).toContainText("jsh>");
  await page.keyboard.type("cat > typed.txt\nfrom the keyboard\n");
  await page.keyboard.press("Control+d");
  await expect(app.chat.getByRole("button", { name: /typed\.txt 18 B/ })).toBeVisible();
  await page.keyboard.type(
    `node -e "setTimeout(() => fs.writeFileSync('quiet.txt', ''), 2000)"; cat\n`,
  );
  await expect(app.chat.getByRole("button", { name: "quiet.txt" })).toBeVisible();
  await page.keyboard.press("Control+d");
  await page.keyboard.type("exit\n");
  await expect(screen).toContainText("The shell has ended.");

  await page.reload();
  await app.button("Terminal").click();
  await expect(screen).toContainText("jsh>");
  await page.keyboard.type("cat typed.txt\n");
  await expect(screen).toContainText("from the keyboard");
});

test("a runtime that does not start offers QuickJS, in the picker and in a turn", async ({
  app,
  page,
  model,
  standIn,
}) => {
  standIn.boot = "refused";
  await app.start();
  await app.useWebContainer();
  await expect(page.getByRole("alert")).toContainText("WebContainer could not start");
  await expect(app.button("Use QuickJS")).toBeVisible();
  standIn.boot = "works";
  await app.field("StackBlitz API key").fill("wc_key");
  await app.button("Use WebContainer").click();
  await expect(app.chat).toContainText("Code now runs in WebContainer");
  expect(standIn.boots.map(({ url }) => url.includes("client_id=wc_key"))).toEqual([false, true]);

  standIn.boot = "refused";
  model.script(call("run_js", { code: "1" }), (body) => ({ text: `Told: ${lastText(body)}` }));
  await page.reload();
  await app.say("Run it");
  await expect(app.chat.getByText(/Told: .*use QuickJS/)).toBeVisible();
  await app.button("Choose another sandbox").click();
  await page.getByLabel("QuickJS", { exact: true }).check();
  await app.button("Use QuickJS").click();
  await expect(app.chat).toContainText("Code now runs in QuickJS");
});

for (const [ignoresKill, summary] of [
  [false, "13 of 13 hold."],
  [true, "11 of 13 hold."],
]) {
  test(`Check WebContainer reports each assumption: ${summary}`, async ({ app, page, standIn }) => {
    test.slow();
    await app.open();
    await app.choose("Where code runs");
    await page.getByLabel("WebContainer").check();
    await page.getByLabel("I agree").check();
    standIn.ignoresKill = ignoresKill;
    await app.button("Check WebContainer").click();
    await expect(page.getByRole("status")).toHaveText(summary, { timeout: 120_000 });
    const failed = page
      .getByRole("listitem")
      .filter({ has: page.getByRole("img", { name: "Fails" }) });
    await expect(failed).toHaveText(ignoresKill ? [/Stopping a command/, /busy loop/] : []);
  });
}

test("consent that is taken back stops the runtime from loading", async ({
  app,
  page,
  standIn,
}) => {
  await app.open();
  await app.useWebContainer();
  await expect(app.chat).toContainText("Code now runs in WebContainer");
  await app.choose("Where code runs");
  await page.getByLabel("I agree").uncheck();
  await page.reload();
  await app.button("Terminal").click();
  await expect(app.chat).toContainText("needs the user to agree");
  expect(standIn.boots).toHaveLength(1);
});
