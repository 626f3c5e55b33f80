// Memory and compaction in the built app and library, with a scripted model.
import { expectAccessible } from "./support/accessible";
import { expect, test } from "./support/app";
import { serveEmbeddingModel } from "./support/embedding-model.js";
import { call, gate, lastText } from "./support/model-server.js";
import { makeZip } from "./support/zip.js";

const skill = (name, description) =>
  `---\nname: ${name}\ndescription: ${description}\n---\nSteps.\n`;
const dialogOf = (page) => page.getByRole("dialog", { name: "Memory" });

async function openMemory(page, section) {
  await page.getByRole("button", { name: /^Memory/ }).click();
  await dialogOf(page)
    .getByRole("button", { name: new RegExp(`^${section}`) })
    .click();
  return dialogOf(page);
}

async function choose(app, button, name, content) {
  const choosing = app.page.waitForEvent("filechooser");
  await app.button(button).click();
  await (await choosing).setFiles({ name, mimeType: "", buffer: Buffer.from(content) });
}

async function exchange(app, model, message, ...steps) {
  model.script(...steps);
  await app.say(message);
  await expect(app.chat.getByText(steps.at(-1).text, { exact: true })).toBeVisible();
  await expect(app.button("Stop")).toBeHidden();
}

test("a fact outlasts a reload, is offered, links to its source, and can be edited and deleted", async ({
  app,
  page,
  model,
}) => {
  await app.start();
  await exchange(app, model, "Hello", { text: "Hi." });
  await exchange(
    app,
    model,
    "End my reports with a table",
    call("remember", { text: "Reports end with a <b>table</b>." }),
    { text: "Noted." },
  );
  await app.button("New conversation").click();
  await page.reload();
  await exchange(app, model, "Write the sales report", { text: "Here it is." });
  expect(lastText(model.requests.at(-1))).toContain("Reports end with");
  await app.chat.getByText("Recalled 1 fact").click();
  await app.button("Edit facts").click();

  const memory = dialogOf(page);
  await expect(memory.getByText("Reports end with a <b>table</b>.")).toBeVisible();
  await memory.getByRole("button", { name: "Edit" }).click();
  await app.field("Text of the fact").fill("x".repeat(2001));
  await app.button("Save").click();
  await expect(memory.getByRole("alert")).toContainText("at most 2,000 characters");
  await app.field("Text of the fact").fill("Reports end with a chart.");
  await app.button("Save").click();
  await memory.getByRole("button", { name: "Delete" }).click();
  await expect(memory.getByText("No facts yet")).toBeVisible();
  await app.button("Undo").click();

  await app.field("Search memory").fill("reporting");
  await expect(memory.getByRole("heading", { level: 3 })).toHaveText(["Facts", "Conversations"]);
  await expectAccessible(page);
  await memory
    .getByRole("listitem")
    .filter({ hasText: "a chart" })
    .getByRole("link", { name: "Hello" })
    .click();
  await expect(page.locator("[data-linked]")).toHaveText("End my reports with a table");
});

test("with memory off, or once deleted, a conversation cannot be found", async ({
  app,
  page,
  model,
}) => {
  await app.start();
  await app.choose("Turn memory off here");
  await expect(app.chat.getByText("Memory is off.")).toBeVisible();
  await exchange(app, model, "Private zebra", { text: "One." });
  expect(JSON.stringify(model.requests[0].tools)).not.toContain("remember");
  await app.button("New conversation").click();
  await exchange(app, model, "Public zebra", { text: "Two." });

  const memory = await openMemory(page, "Facts");
  await app.field("Search memory").fill("zebra");
  await expect(memory.getByRole("listitem")).toHaveText([/Public zebra/]);
  await app.button("Close").click();
  const row = app.conversations.getByRole("listitem").filter({ hasText: "Public zebra" });
  await row.hover();
  await row.getByRole("button", { name: "Delete" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await openMemory(page, "Facts");
  await app.field("Search memory").fill("zebra");
  await expect(memory.getByText("Nothing was found.")).toBeVisible();
});

test("a document is cited, and the citation opens it at that passage", async ({
  app,
  page,
  model,
}) => {
  await app.start();
  await openMemory(page, "Documents");
  await choose(app, "Add documents", "latin.txt", [0x63, 0xe9]);
  await expect(page.getByRole("alert")).toContainText("latin.txt is not UTF-8 text");
  const text = `${"An unrelated rule about parking.\n\n".repeat(200)}## Leave\nEveryone gets 27 days of holiday.`;
  await choose(app, "Add documents", "hand[book].md", text);
  await expect(page.getByText("Added 1 document.")).toBeVisible();
  await app.button("Close").click();

  model.script(call("search_documents", { query: "holidays" }), (body) => ({
    text: `27 days ${/^\[.*?\]\(#.*?\)/m.exec(lastText(body))[0]}`,
  }));
  await app.say("How much time off?");
  await app.chat.getByRole("button", { name: /^hand\[book\]\.md, lines/ }).click();
  await expect(page.locator("mark")).toContainText("27 days of holiday");
  await expect(page.locator("mark")).toBeInViewport();
  await expectAccessible(page);
});

test("a very long document is never laid out whole", async ({ app, page }) => {
  await app.start();
  const memory = await openMemory(page, "Documents");
  await choose(app, "Add documents", "one-line.txt", `Zebras. ${"Parking rule. ".repeat(20_000)}`);
  await memory.getByRole("button", { name: "Edit" }).click();
  await expect(memory.getByRole("alert")).toContainText("too long to edit here");
  await app.field("Search memory").fill("zebra");
  await app.button("one-line.txt, line 1").click();
  await expect(page.locator("mark")).toContainText("Zebras.");
  expect((await page.locator(".document").textContent()).length).toBeLessThan(60_000);
});

test("a proposal's diff follows an edit of what it would replace", async ({ app, page, model }) => {
  await app.start();
  const proposed = { kind: "instructions", text: "Be brief.", reason: "Asked." };
  await exchange(app, model, "Less", call("propose", proposed), { text: "Proposed." });
  await expect(app.chat.locator(".added")).toHaveText("+ Be brief.\n");
  await openMemory(page, "Instructions");
  await app.button("Write instructions").click();
  await app.field("Text of the instructions").fill("Answer in French.");
  await app.button("Save").click();
  await app.button("Close").click();
  await expect(app.chat.locator(".removed")).toHaveText("− Answer in French.\n");
});

test("skills import from a zip and run, a broken one is named, and a proposal shows its diff", async ({
  app,
  page,
  model,
}) => {
  await app.start();
  await openMemory(page, "Skills");
  const zip = makeZip([
    { name: "sums/SKILL.md", data: skill("sums", "Add numbers") },
    { name: "sums/scripts/add.js", data: "console.log(40 + 2)" },
    { name: "oops/SKILL.md", data: "Nothing here" },
  ]);
  await choose(app, "Import a zip or file", "mine.skill", zip);
  await expect(page.getByText("Imported 1 skill.")).toBeVisible();
  await expect(page.getByRole("alert")).toContainText("oops/SKILL.md");
  await expectAccessible(page);
  await app.button("Close").click();

  await exchange(
    app,
    model,
    "Add them",
    call("use_skill", { name: "sums" }),
    call("shell", { command: "node .skills/sums/scripts/add.js" }),
    call("propose", {
      kind: "skill",
      text: `${skill("sums", "Add numbers")}Check the total.`,
      reason: "It helped.",
    }),
    { text: "Done." },
  );
  expect(lastText(model.requests[2])).toContain("42");
  const proposal = app.chat.getByRole("region", { name: "A change to the skill sums" });
  await expect(proposal.locator(".added")).toHaveText("+ Check the total.\n");
  await expect(page.getByText("1 to review")).toBeVisible();
  await expectAccessible(page);
  await app.button("Accept").click();
  await expect(proposal).toBeHidden();
  await exchange(app, model, "Again", call("use_skill", { name: "sums" }), { text: "Read." });
  expect(lastText(model.requests.at(-1))).toMatch(/add\.js.*Check the total/s);
});

test("the meter shows the context filling, and compacts on request", async ({
  app,
  page,
  model,
}) => {
  await app.start();
  await exchange(app, model, "word ".repeat(20_000), { text: "Long." });
  await exchange(app, model, "Short", { text: "Brief." });
  await page.getByRole("button", { name: /^Context 2\d% full/ }).click();
  await expectAccessible(page);
  const { hold, release } = gate();
  model.script({ text: "Goal: many words.", hold });
  await app.button("Compact now").click();
  await expect(app.chat.getByText("Summarizing earlier steps")).toBeVisible();
  await app.say("Too soon");
  await expect(page.getByRole("alert")).toContainText("being compacted");
  await expect(app.field("Message")).toHaveValue("Too soon");
  release();
  await app.chat.getByText("Compacted the context").click();
  await expect(app.chat.getByText("Goal: many words.")).toBeVisible();
  await expect(app.button(/^Context [1-4]% full$/)).toBeVisible();
  await expect(app.chat.getByText("Long.")).toBeVisible();
});

test("consolidation waits to be turned on, runs when idle, and can be undone", async ({
  app,
  page,
  model,
}) => {
  await page.clock.install();
  await app.start();
  await exchange(app, model, "I keep bees", { text: "Nice." });
  await page.clock.fastForward("10:00");
  const memory = await openMemory(page, "Review");
  await expect(app.button("Consolidate now")).toBeEnabled();
  expect(model.requests).toHaveLength(1);

  model.script(call("remember", { text: "Keeps bees." }), { text: "One new fact." });
  await page.getByLabel("Consolidate when idle").check();
  await page.clock.fastForward("02:01");
  await expect(memory.locator(".added")).toHaveText("+ Keeps bees.\n");
  await expectAccessible(page);
  await app.button("Delete this record").click();
  await expect(page.getByText("can no longer be undone")).toBeVisible();
  await page.keyboard.press("Escape");
  await app.button("Undo this pass").click();
  await expect(memory.getByText("Undone.")).toBeVisible();
  await app.button("Consolidate now").click();
  await expect(memory.getByText("There was nothing new to read.")).toBeVisible();
  await app.button("Facts").click();
  await expect(memory.getByText("No facts yet")).toBeVisible();
});

const open = (page, options) =>
  page.evaluate(async (options) => {
    await loadLibrary();
    window.playground = await fumehood.openPlayground({ storageKey: "test", ...options });
  }, options);
const textsIn = (page, query) =>
  page.evaluate(async (query) => {
    const facts = await (query ? playground.memory.search(query) : playground.memory.list());
    return facts.map(({ text }) => text);
  }, query);

test("compacting an interrupted turn keeps its open call, though a message waits behind it", async ({
  library: tab,
  model,
}) => {
  await open(tab, { model: model.options });
  model.script({ text: "Hi." }, call("run_js", { code: "for (; !globalThis.never; );" }));
  const id = await tab.evaluate(async () => {
    const conversation = await playground.create();
    await conversation.send("Hello");
    const logged = (type) =>
      new Promise((resolve) => conversation.subscribe((event) => event.type === type && resolve()));
    conversation.send("Count");
    await logged("tool_start");
    conversation.send("And hurry");
    await logged("user_message");
    return conversation.id;
  });
  await tab.reload();
  await open(tab, { model: model.options });
  model.script({ text: "Goal: count." }, { text: "Done." });
  const outcome = await tab.evaluate(async (id) => {
    const conversation = await playground.open(id);
    await conversation.compact();
    return conversation.send("Well?");
  }, id);
  expect(outcome.error).toBeUndefined();
  expect(outcome).toMatchObject({ status: "done", text: "Done." });
  expect(JSON.stringify(model.requests.at(-1))).toMatch(/Goal: count.*never.*And hurry.*Well/);
});

test("a tab that dies while consolidating skips and repeats nothing, and other tabs keep up", async ({
  library: tab,
  model,
  site,
}) => {
  await open(tab, { model: model.options });
  model.script({ text: "A." }, { text: "B." });
  await tab.evaluate(async () => {
    for (const text of ["Alpha", "Beta"]) await (await playground.create()).send(text);
  });
  const doomed = await tab.context().newPage();
  await doomed.goto(site.url);
  await doomed.evaluate(
    "window.loadLibrary = async () => void (window.fumehood = await import('/lib/index.js'))",
  );
  await open(doomed, { model: model.options });
  expect(await textsIn(tab)).toEqual([]);

  const stuck = gate();
  model.script(
    call("remember", { text: "Alpha fact." }),
    { text: "Kept." },
    call("remember", { text: "Lost." }),
    () => {
      stuck.release();
      return { text: "Never ends", hold: new Promise(() => {}) };
    },
  );
  await doomed.evaluate(() => void playground.memory.consolidate());
  await stuck.hold;
  expect(
    await tab.evaluate(() => playground.memory.consolidate().catch(({ message }) => message)),
  ).toContain("Another tab");
  expect(await textsIn(tab, "alpha")).toEqual(["Alpha fact."]);
  await doomed.close();

  model.requests.length = 0;
  model.script(call("remember", { text: "Beta fact." }), { text: "Kept." });
  await tab.evaluate(() => playground.memory.consolidate());
  expect(lastText(model.requests[0]).match(/user: ".*"/g)).toEqual(['user: "Beta"']);
  expect(await textsIn(tab)).toEqual(["Alpha fact.", "Beta fact."]);
});

test("a PDF is searched by page, a Word document too, and a broken one is named", async ({
  library: tab,
  model,
}) => {
  const paper = await tab.context().newPage();
  await paper.setContent(
    '<p>Parking is free.<p style="break-before: page">Café staff get 27 days of holiday.',
  );
  const word = makeZip([
    {
      name: "word/document.xml",
      data: '<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body><w:p><w:r><w:t>Rent &amp; bills.</w:t></w:r></w:p></w:body></w:document>',
    },
  ]);
  const files = {
    "rules.pdf": await paper.pdf(),
    "lease.docx": word,
    "cut.pdf": (await paper.pdf()).subarray(0, 300),
    "blank.pdf": await tab.pdf(),
  };
  await open(tab, { model: model.options });
  const found = await tab.evaluate(
    async (files) => {
      const { documents } = playground.memory;
      const added = [];
      for (const [name, bytes] of files)
        added.push(await documents.add(name, bytes).then(() => "added", String));
      return [
        added,
        (await documents.search("holidays"))[0].text,
        (await documents.search("rent"))[0].text,
      ];
    },
    Object.entries(files).map(([name, bytes]) => [name, new Uint8Array(bytes)]),
  );
  expect(found).toEqual([
    [
      "added",
      "added",
      expect.stringContaining("cut.pdf could not be read"),
      expect.stringContaining("blank.pdf has no text"),
    ],
    expect.stringContaining("# Page 2\nCafé staff get 27 days of holiday."),
    "Rent & bills.",
  ]);
});

test.describe("search by meaning, with the real model", () => {
  const FACTS = ["Drives a Volvo to work.", "Is allergic to peanuts."];
  let hub: Awaited<ReturnType<typeof serveEmbeddingModel>>;
  test.beforeEach(async () => {
    test.slow();
    hub = await serveEmbeddingModel();
  });
  test.afterEach(() => hub.close());

  test("is an option of the library", async ({ library: tab, model }) => {
    await open(tab, { model: model.options, searchByMeaning: { baseURL: hub.baseURL } });
    await tab.evaluate(
      (facts) => Promise.all(facts.map((text) => playground.memory.add(text))),
      FACTS,
    );
    await expect.poll(() => textsIn(tab, "car"), { timeout: 60_000 }).toEqual([FACTS[0]]);
    model.script({ text: "Fine." });
    await tab.evaluate(async () => (await playground.create()).send("Which nuts can I eat?"));
    expect(lastText(model.requests[0])).toContain(FACTS[1]);
  });

  test("starts in the app only once the user agrees", async ({ page, context, site }) => {
    await hub.route(context);
    await page.goto(`${site.url}/app/`);
    const memory = await openMemory(page, "Facts");
    for (const text of FACTS) {
      await memory.getByLabel("New fact").fill(text);
      await page.keyboard.press("Enter");
      await expect(memory.getByRole("listitem").first()).toContainText(text);
    }
    await memory.getByLabel("Search memory").fill("car");
    await expect(memory.getByText("Nothing was found.")).toBeVisible();
    await memory.getByRole("button", { name: "Options" }).click();
    expect(hub.requests).toEqual([]);
    await memory.getByRole("button", { name: "Download and turn on" }).click();
    await expect(memory.getByText("It is on.")).toBeVisible({ timeout: 60_000 });
    await expectAccessible(page);
    await memory.getByLabel("Search memory").fill("car");
    await expect(memory.getByRole("listitem")).toHaveText([/Volvo/]);

    await memory.getByRole("button", { name: "Options" }).click();
    await memory.getByRole("button", { name: "Turn off and remove" }).click();
    await expect.poll(() => page.evaluate(() => caches.keys())).toEqual([]);
  });
});

test("a document or a skill of a name that is taken replaces nothing unasked", async ({
  app,
  page,
}) => {
  await app.start();
  const dialog = await openMemory(page, "Documents");
  const entries = dialog.getByRole("listitem");
  await choose(app, "Add documents", "lease.md", "Old");
  await expect(dialog.getByRole("status")).toHaveText("Added 1 document.");
  await choose(app, "Add documents", "lease.md", "Newer");
  await expect(app.button("Keep the old")).toBeFocused();
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await expect(dialog.getByRole("status")).toHaveText("Already had 1 document.");
  await choose(app, "Add documents", "lease.md", "Newer");
  await app.button("Replace").click();
  await expect(dialog.getByRole("status")).toContainText("Replaced 1 document.");
  await expect(entries).toContainText(["5 characters"]);
  await app.button("Undo").click();
  await expect(entries).toContainText(["3 characters"]);
  await choose(app, "Add documents", "lease.md", "Newer");
  await app.button("Keep both").click();
  await expect(entries).toContainText(["lease (2).md", "lease.md"]);

  await app.button("Skills").click();
  await choose(app, "Import a zip or file", "SKILL.md", skill("brew", "Tea"));
  await expect(entries).toContainText(["Tea"]);
  await choose(app, "Import a zip or file", "SKILL.md", skill("brew", "Coffee"));
  await app.button("Keep the old").click();
  await expect(dialog.getByRole("status")).toHaveText("Already had 1 skill.");
  await expect(entries).toContainText(["Tea"]);
  await choose(app, "Import a zip or file", "SKILL.md", skill("brew", "Coffee"));
  await app.button("Replace").click();
  await expect(entries).toContainText(["Coffee"]);
  await app.button("Undo").click();
  await expect(entries).toContainText(["Tea"]);
});

test("a subagent's facts, and its wish to pin one, show in the parent's chat", async ({
  app,
  page,
  model,
}) => {
  await app.start();
  await exchange(
    app,
    model,
    "Look into it",
    call("delegate", { task: "Read the notes" }),
    call("remember", { text: "Reports go to Ann.", always: true }),
    { text: "Read." },
    { text: "All done." },
  );
  await page.reload();
  await expect(app.chat).toContainText("Subagent · Remember: Reports go to Ann.");
  const proposal = app.chat.getByRole("region", { name: "Pin this fact" });
  await expectAccessible(page);
  await proposal.getByRole("button", { name: "Accept" }).click();
  await expect(proposal).toBeHidden();
  const dialog = await openMemory(page, "Facts");
  await expect(app.button("Offer it always")).toHaveAttribute("aria-pressed", "true");
  await expect(dialog).toContainText("From a subagent");
});
