// Forks, rewinds, snapshots, the timeline and drafts, as a person uses them. The model is scripted.
import { expectAccessible } from "./support/accessible";
import { drive, expect, test } from "./support/app";
import { call, lastText } from "./support/model-server.js";

const write = (path, content) => call("write_file", { path, content });
const page3 = (title, colour, footer) => `${title}\r\n\r\n${colour}\r\n\r\n${footer}\r\n`;

async function turn(app, model, message, answer, ...steps) {
  model.script(...steps, { text: answer });
  await app.say(message);
  await expect(app.chat.getByText(answer)).toBeVisible();
  await expect(app.button("Stop")).toBeHidden();
}

/** Two turns, each with its own version of page.txt. */
async function twoTurns(app, model) {
  await app.start();
  await turn(app, model, "Draft", "Drafted.", write("page.txt", page3("Sales", "blue", "v1")));
  await turn(
    app,
    model,
    "Go green",
    "Green now.",
    write("page.txt", page3("Totals", "green", "v1")),
  );
}

async function editSecond(app, model) {
  await app.button("Edit").last().click();
  await app.field("New wording").fill("Go red");
  model.script(write("page.txt", page3("Sales", "red", "v2")), write("notes.txt", "n"), {
    text: "Red now.",
  });
  await app.page.keyboard.press("Enter");
  await expect(app.chat.getByText("Red now.")).toBeVisible();
}

const editor = (app) => app.files.getByRole("textbox");
const timeline = (app) => app.page.getByRole("dialog", { name: "Timeline" });
const point = (app, name) => timeline(app).getByRole("option", { name });

test("editing a message, or asking again, makes a fork and leaves the original", async ({
  app,
  page,
  model,
}) => {
  await twoTurns(app, model);
  await editSecond(app, model);
  expect(lastText(model.requests[4])).toMatch(/is a fork.*Go red$/s);
  await expect(app.chat).not.toContainText("green");

  model.script({ text: "Once more." });
  await app.button("Ask again").last().click();
  await expect(app.chat).toContainText("Once more.");
  await expect(app.chat).not.toContainText("Red now.");
  await expect(editor(app)).toContainText("blue");

  await app.button("More").last().click();
  await app.button("Ask again with another model…").click();
  await app.field("Model").fill("scripted-b");
  model.script((body) => ({ text: `From ${body.model}.` }));
  await app.button("Save").click();
  await expect(app.chat).toContainText("From scripted-b.");

  await page.reload();
  await expect(app.listed).toHaveText([
    "Fork 3: Go red",
    "Fork 2: Go red",
    "Fork: Go red",
    "Draft",
  ]);
  await app.conversations.getByRole("link", { name: "Draft", exact: true }).click();
  await expect(app.chat).toContainText("Green now.");
  await expect(editor(app)).toContainText("green");
});

test("a fork from a step has that step's files, and can continue the turn", async ({
  app,
  model,
}) => {
  await app.start();
  await turn(app, model, "Write two", "Both.", write("a.txt", "a"), write("b.txt", "b"));
  await app.chat.getByText("Write a.txt").click();
  await app.chat.locator("details").getByRole("button", { name: "Fork from here" }).click();
  await expect(app.chat).toContainText("Forked here");
  await expect(app.files).not.toContainText("b.txt");
  model.script({ text: "Went on." });
  await app.button("Continue").click();
  await expect(app.chat).toContainText("Went on.");
});

test("a rewind lists what stays done, outlasts a reload, and is undone", async ({
  app,
  page,
  model,
}) => {
  await twoTurns(app, model);
  model.script(call("download_file", { path: "page.txt" }), { text: "Downloaded." });
  await app.say("Download it");
  await app.button("Allow once").click();
  await expect(app.chat).toContainText("Downloaded.");

  await app.chat
    .locator(".user-row", { hasText: "Go green" })
    .getByRole("button", { name: "More" })
    .click();
  await app.button("Rewind to before this").click();
  await expect(app.field("Message")).toHaveValue("Go green");
  await page.reload();
  await expect(app.chat).toContainText("2 messages set aside, 1 file put back");
  await expect(app.chat.getByRole("listitem")).toContainText('download_file(path: "page.txt")');
  await expect(editor(app)).toContainText("blue");
  await expectAccessible(page);

  await app.button("Undo the rewind").click();
  await expect(app.chat).toContainText("Downloaded.");
  await expect(editor(app)).toContainText("green");
});

test("the timeline draws the family, scrubs, compares, and merges with a conflict", async ({
  app,
  page,
  model,
}) => {
  await twoTurns(app, model);
  await editSecond(app, model);
  await app.button("Timeline").click();
  await expect(timeline(app).getByRole("option")).toHaveText([
    "Draft",
    "Draft",
    "Write page.txt",
    "Drafted.",
    "Fork: Go red",
    "Go red",
    "Write page.txt",
    "Write notes.txt",
    "Red now.Now",
    "Go green",
    "Write page.txt",
    "Green now.",
  ]);

  await timeline(app)
    .getByRole("button", { name: /^page\.txt/ })
    .click();
  const shown = page.getByRole("region", { name: "page.txt at this point" });
  await expect(shown).toContainText("red");
  await app.field("Step").fill("3");
  await expect(shown).toContainText("blue");
  await page.keyboard.press("Home");
  await expect(timeline(app)).toContainText("There was no page.txt at this point.");
  await page.keyboard.press("End");
  await expectAccessible(page);

  await app.button("Compare with another point").click();
  await timeline(app).getByRole("listbox").press("End");
  const rows = page.getByRole("table", { name: /^page\.txt/ }).getByRole("row");
  await expect(rows.nth(2).getByRole("cell")).toHaveText(["3", "red", "3", "green"]);
  await expectAccessible(page);

  await app.button("Merge…").click();
  await expect(app.button("Merge")).toBeDisabled();
  await app.button("Use this, from Fork: Go red").click();
  await app.button("Write my own").click();
  await expect(app.field("Merged lines")).toHaveValue("red\n");
  await app.field("Merged lines").fill("red\nand green");
  await expectAccessible(page);
  await app.button("Merge").click();

  await expect(app.chat).toContainText("Merged from “Fork: Go red”");
  await expect(app.chat).toContainText("Green now.");
  model.script(
    call("read_file", { path: "notes.txt" }),
    call("run_js", { code: 'JSON.stringify(require("fs").readFileSync("page.txt", "utf8"))' }),
  );
  await turn(app, model, "Check", "Checked.");
  expect(lastText(model.requests.at(-1))).toContain(
    JSON.stringify(page3("Totals", "red\r\nand green", "v2")),
  );
});

test("two forks that change different lines are both merged back", async ({ app, page, model }) => {
  await app.start();
  await turn(app, model, "Draft", "Drafted.", write("page.txt", page3("Sales", "blue", "v1")));
  const original = page.url();
  const ways = { Retitle: page3("Totals", "blue", "v1"), Renumber: page3("Sales", "blue", "v2") };
  const forks = [];
  for (const [message, text] of Object.entries(ways)) {
    await page.goto(original);
    await app.button("Timeline").click();
    await expect(app.field("Step")).toBeFocused();
    await timeline(app).getByRole("button", { name: "Fork from here" }).click();
    await expect(app.chat).toContainText("Forked here");
    await turn(app, model, message, `${message}: done.`, write("page.txt", text));
    forks.push([message, page.url()]);
  }
  for (const [message, url] of forks) {
    await page.goto(url);
    await expect(app.chat.getByText(message, { exact: true })).toBeVisible();
    await app.button("Compare or merge").click();
    await app.button("Merge…").click();
    await expect(page.getByRole("heading", { name: "1 file with no conflict" })).toBeVisible();
    await app.button("Merge").click();
    await expect(page).toHaveURL(original);
  }
  await app.files.getByRole("button", { name: /^page\.txt/ }).click();
  await expect(editor(app)).toContainText(/Totals.*blue.*v2/s);
});

test("a named snapshot restores one file or all, and starts a conversation", async ({
  app,
  page,
  model,
}) => {
  await twoTurns(app, model);
  await app.addFile("extra.txt", "x");
  await app.button("Timeline").click();
  await point(app, "Drafted.").click();
  await app.button("Name this snapshot").click();
  await app.field("Snapshot name").fill("<b>Blue</b>");
  await page.keyboard.press("Enter");
  await expect(point(app, "Drafted.")).toContainText("<b>Blue</b>");

  const reopen = async () => {
    await page.reload();
    await app.button("Timeline").click();
    await app.button("<b>Blue</b>").click();
  };
  await reopen();
  await app.button("Restore this file").click();
  await expect(timeline(app)).toContainText("page.txt is restored.");
  await page.keyboard.press("Escape");
  await expect(app.chat).toContainText("Restored from “<b>Blue</b>”");
  await expect(app.files).toContainText("extra.txt");

  await reopen();
  await app.button("More actions").click();
  await app.button("Restore all these files").click();
  await expect(app.files).not.toContainText("extra.txt");
  await expect(editor(app)).toContainText("blue");

  await reopen();
  await app.button("More actions").click();
  await app.button("Start a conversation with these files").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("<b>Blue</b>");
  await expect(editor(app)).toContainText("blue");
  await expect(app.chat).not.toContainText("Drafted.");
});

test("a fork's timeline still works once its original is deleted", async ({ app, page, model }) => {
  await twoTurns(app, model);
  await editSecond(app, model);
  const original = app.conversations.getByRole("listitem").last();
  await original.hover();
  await original.getByRole("button", { name: "Delete" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await expect(app.listed).toHaveCount(1);
  await page.reload();
  await app.button("Timeline").click();
  await expect(point(app, "A deleted conversation")).toBeVisible();
  await expect(timeline(app)).not.toContainText("green");
  await point(app, "Drafted.").click();
  await app.button("Rewind to here").click();
  await expect(editor(app)).toContainText("blue");
});

test("a tab leaves a conversation that another tab deletes, and says so", async ({
  app,
  page,
  context,
  site,
  model,
}) => {
  await app.start();
  await turn(app, model, "Draft", "Drafted.");
  const other = drive(await context.newPage(), site, model);
  await other.page.goto(page.url());
  await other.button("Delete").click();
  await other.page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await expect(page.getByRole("alert")).toContainText("deleted in another tab");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("New conversation");
  await expect(other.page.getByRole("alert")).toBeHidden();
});

test("on a phone, taking one side of every conflict names that side", async ({
  app,
  page,
  model,
}) => {
  await app.start();
  await turn(app, model, "Draft", "Drafted.", write("page.txt", page3("Sales", "blue", "v1")));
  await turn(
    app,
    model,
    "Go green",
    "Green now.",
    write("page.txt", page3("Sales", "green", "v3")),
  );
  await editSecond(app, model);
  await page.setViewportSize({ width: 390, height: 780 });
  await app.button("Timeline").click();
  await point(app, "Green now.").click();
  await app.button("Merge…").click();
  await expect(app.button("Use “Draft” throughout")).toBeVisible();
  await app.button("Use “Fork: Go red” throughout").click();
  await app.button("Merge").click();
  await expect(app.chat).toContainText("Merged from “Fork: Go red”");
  await page.setViewportSize({ width: 1280, height: 780 });
  await app.files.getByRole("button", { name: /^page\.txt/ }).click();
  await expect(editor(app)).toContainText(/red.*v2/s);
});

test("a merge's own text outlasts Escape and a reload", async ({ app, page, model }) => {
  await twoTurns(app, model);
  await editSecond(app, model);
  async function openMerge() {
    await app.button("Timeline").click();
    await point(app, "Green now.").click();
    await app.button("Merge…").click();
  }
  await openMerge();
  await app.button("Write my own").click();
  await app.field("Merged lines").fill("amber");
  await page.keyboard.press("Escape");
  await app.button("Merge…").click();
  await expect(app.field("Merged lines")).toHaveValue("amber\n");
  await page.reload();
  await openMerge();
  await expect(app.field("Merged lines")).toHaveValue("amber\n");
  await app.button("Merge").click();
  await app.files.getByRole("button", { name: /^page\.txt/ }).click();
  await expect(editor(app)).toContainText("amber");
});

test("an unsent draft is back after a reload, each in its own box, until it is sent", async ({
  app,
  page,
  model,
}) => {
  const stored = () =>
    page.evaluate(
      () =>
        new Promise((resolve) => {
          indexedDB.open("fumehood").onsuccess = ({ target }) => {
            target.result.transaction("drafts").objectStore("drafts").getAll().onsuccess = (read) =>
              resolve(read.target.result);
          };
        }),
    );
  await app.start();
  await app.field("Message").fill("Half a\nthought");
  await page.reload();
  await expect(app.field("Message")).toHaveValue("Half a\nthought");

  // Adding a file makes the conversation, and the draft goes with it.
  await app.addFile("a.txt", "a");
  await expect(app.files).toContainText("a.txt");
  await page.reload();
  await expect(app.field("Message")).toHaveValue("Half a\nthought");
  await app.button("New conversation").click();
  await expect(app.field("Message")).toHaveValue("");
  await page.goBack();

  model.script({ text: "Got it." });
  await app.button("Send").click();
  await expect(app.chat).toContainText("Got it.");
  await expect.poll(stored).toEqual([]);
});
