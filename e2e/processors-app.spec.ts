// Processors and self-editing in the app, with a scripted model.

import { expectAccessible } from "./support/accessible";
import { expect, test } from "./support/app";
import { rewrite } from "./support/editor";
import { call, gate } from "./support/model-server.js";
import { on, processor } from "./support/processors.js";

const done = { text: "Done." };

test("a processor is installed, edited, paused and taken back to an earlier version", async ({
  app,
  page,
  model,
}) => {
  const dialog = page.getByRole("dialog", { name: "Processors" });
  const editor = app.field("Text of processor.ts");
  await app.start();
  model.script(done, done, done);
  await app.say("One");
  await expect(app.chat).toContainText("Done.");
  await app.choose("Processors");
  await app.button("Write your own").click();
  await app.field("Name").fill("<b>count</b>");
  await app.button("Install").click();
  await expect(dialog.getByRole("region", { name: "State" })).toContainText('"messages": 1');

  await rewrite(editor, processor("append({ type: });"));
  await app.button("Install").click();
  await expect(dialog.getByRole("alert")).toContainText("line 4");
  await rewrite(editor, on("user_message", { type: "approval" }));
  await app.button("Close").click();
  await app.choose("Processors");
  await app.button("<b>count</b> Version 1").click();
  await app.button("Install").click();
  await expect(app.button("<b>count</b> Version 2")).toBeVisible();
  await expectAccessible(page);
  await app.button("Close").click();

  await app.say("Two");
  await expect(app.chat).toContainText("“<b>count</b>” was paused. It appended an event of type");
  await app.choose("Processors");
  await app.button("<b>count</b> Paused").click();
  await app.field("Version").selectOption("Version 1");
  await app.button("Run this version").click();
  await expect(dialog.getByRole("region", { name: "State" })).toContainText('"messages": 2');
  await app.button("Switch off").click();
  await expect(app.button("<b>count</b> Off")).toBeVisible();
});

test("the user sees the agent's change and its trial, and keeps it", async ({
  app,
  page,
  model,
}) => {
  await app.start();
  const edits = [{ file: "prompt.md", old_text: "the agent in", new_text: "the pirate of" }];
  model.script(call("change_agent", { reason: "You asked for it.", edits }));
  model.script(call("list_files"), { text: "No files." }, { text: "Arr." }, done);
  await app.say("Be a pirate from now on");
  const card = page.getByRole("region", { name: "Approval" });
  await expect(card).toContainText("+You are the pirate of");
  // A change at the end of a long line must not be out of sight.
  expect(await card.locator("pre").evaluate((it) => it.scrollWidth - it.clientWidth)).toBe(0);
  await expect(card.getByRole("img", { name: "Passed" })).toHaveCount(2);
  await expect(app.button("Always allow")).toBeHidden();
  await expectAccessible(page);

  // A resume tries it again, and offers no button until one would work.
  const { hold, release } = gate();
  await page.context().route(/\/propose-/, (route) => hold.then(() => route.continue()));
  await page.reload();
  await app.button("Resume").click();
  await expect(app.chat).toContainText("Trying the change again");
  await expect(card).toBeHidden();
  release();
  await app.button("Use it from the next turn").click();
  await expect(app.chat).toContainText("Arr.");

  await app.choose("Processors");
  await app.button("Keep the running version").click();
  await page.getByLabel("Run the agent inside").click();
  await expect(app.chat).toContainText("now runs inside the sandbox");
  await app.open();
  await app.say("Hello");
  await expect(app.chat).toContainText("Done.");
  expect(model.requests.at(-1).messages[0].content).toContain("You are the pirate of");
});

test("a turn that a processor begins has the chosen model, or says that there is none", async ({
  app,
  page,
  model,
}) => {
  await app.open();
  await app.button("an empty workspace").click();
  await app.choose("Processors");
  await app.button("Write your own").click();
  await rewrite(app.field("Text of processor.ts"), on("files_changed", { type: "model_request" }));
  await app.button("Install").click();
  await expect(app.button("my-processor Version 1")).toBeVisible();
  await app.button("Close").click();
  await app.addFile("a.txt", "a");
  await expect(app.chat.getByRole("alert")).toHaveText(/^No model is chosen\./);
  await page.reload();
  await app.button("Retry").click();
  await expect(app.chat.getByText(/^No model is chosen\./)).toHaveCount(2);

  await app.connect();
  model.script({ text: "Seen." });
  await app.say("Hello");
  await expect(app.chat).toContainText("Seen.");
  await page.reload();
  await expect(app.chat).toContainText("Seen.");
  model.script(done);
  await app.addFile("b.txt", "b");
  await expect(app.chat).toContainText("Done.");
  expect(model.requests).toMatchObject([{ model: "scripted-a" }, { model: "scripted-a" }]);
});
