import { expectAccessible } from "./support/accessible";
import { drive } from "./support/app";
import { call, lastText } from "./support/model-server.js";
import { expect, test } from "./support/project";

test("the app asks once before it contacts the chosen registry, and counts the cache", async ({
  page,
  site,
  model,
  registry,
}, info) => {
  const app = drive(page, site, model);
  await app.start();
  await app.choose("Connections");
  await app.field("Another registry").fill("npm.example.com");
  await app.button("Use").click();
  await expect(page.getByRole("dialog")).toContainText("Give an http or https address");
  await app.field("Another registry").fill(registry.url);
  await app.button("Use").click();
  await page.screenshot({ path: info.outputPath("setting.png") });
  await page.keyboard.press("Escape");

  const install = (name) => call("shell", { command: `npm install ${name}` });
  model.script(install("dayjs"), install("dayjs"), install("ms"), { text: "Done." });
  await app.say("Go");
  const question = page.getByRole("dialog", {
    name: `Install packages from ${new URL(registry.url).host}?`,
  });
  await expect(question).toBeVisible();
  await expectAccessible(page);
  await page.screenshot({ path: info.outputPath("question.png") });
  await page.keyboard.press("Escape");
  await expect.poll(() => model.requests.length).toBe(2);
  expect(lastText(model.requests[1])).toContain("The user did not agree");
  await expect(question).toBeVisible();
  expect(registry.requests).toEqual([]);
  await app.button("Allow").click();
  await expect(app.chat).toContainText("Done.");
  expect(lastText(model.requests[3])).toContain("2 packages are installed");
  await expect(page.locator(".file-tree")).toHaveText(
    /^package-lock\.json\d+ Bpackage\.json\d+ B$/,
  );

  // A slow registry shows progress, and Stop ends the wait.
  registry.intercept = ({ url }) =>
    url.includes("cowsay") ? new Promise((go) => setTimeout(go, 1100)) : true;
  model.script(install("cowsay"));
  await app.say("More");
  await expect(app.chat).toContainText("Resolved 2 packages");
  await app.button("Stop").click();
  await expect(app.button("Stop")).toBeHidden();

  await page.getByRole("button", { name: /^Stored in this browser/ }).click();
  await expect(page.getByRole("dialog")).toContainText(/Packages: \d{3}\.\d kB/);
  await app.button("Clear packages").click();
  await expect(page.getByRole("dialog")).toContainText("Packages: 0 B");
});
