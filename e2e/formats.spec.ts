// Data that a released format wrote must open for good.
import { readdirSync, readFileSync } from "node:fs";
import { BODIES } from "../src/log/event-schema";
import { expect, test } from "./support/app";
import { dumpDatabase, loadDatabase } from "./support/database.js";
import { call, lastText } from "./support/model-server.js";

const fixture = (name, format = 1) =>
  readFileSync(new URL(`fixtures/format-${format}/${name}`, import.meta.url));
const database = JSON.parse(fixture("database.json"));

const SOURCES = {
  "database.json": { titles: ["Main", "Side"], status: "interrupted", drafts: true },
  "backup.zip": { titles: ["Main", "Side"], status: "idle", drafts: true },
  "conversation.zip": { titles: ["Main"], status: "idle", drafts: false },
};

/** Main's events, from the dump alone: its deleted parent's, and then its own. */
function storedEvents() {
  const { conversations, forks, events } = database.stores;
  const { key: id } = conversations.records.find(({ value }) => value.title === "Main");
  const { parent } = forks.records.find(({ key }) => key === id).value;
  return [parent, id].flatMap((id) =>
    events.records.filter(({ key }) => key[0] === id).map(({ value }) => value),
  );
}

for (const [source, expected] of Object.entries(SOURCES)) {
  test(`format 1's ${source} opens whole and stays usable`, async ({ library: tab, model }) => {
    if (source === "database.json") await tab.evaluate(loadDatabase, ["test", database]);
    const found = await tab.evaluate(
      async ([model, source, bytes]) => {
        window.payments = 0;
        const pay = { name: "pay", description: "", parameters: {}, run: () => ++payments };
        const options = { model, storageKey: "test", tools: [pay], onApproval: async () => true };
        const playground = await fumehood.openPlayground(options);
        if (source === "backup.zip") await playground.restore(bytes);
        if (source === "conversation.zip") await playground.import(bytes);
        await playground.collect();
        const listed = await playground.list();
        window.main = await playground.open(listed[0].id);
        const events = await main.events();
        const rewound = events.find(({ type }) => type === "rewind").seq - 1;
        const { storage } = playground;
        return {
          titles: listed.map(({ title }) => title),
          status: main.status,
          drafts: [await storage.getDraft(""), await storage.getDraft(listed.at(-1).id)],
          events,
          paths: await main.files.list(),
          texts: await Promise.all(
            ["café.txt", "side.txt"].map((path) => main.files.readText(path)),
          ),
          binary: [...(await main.files.read("data.bin"))],
          rewound: await main.files.asOf(rewound).readText("café.txt"),
          snapshots: (await main.snapshots.list()).map(({ name }) => name),
          // It reads every object, and the import checks them all.
          copied: (await playground.import(await main.export())).status,
        };
      },
      [model.options, source, new Uint8Array(fixture(source))],
    );
    expect(found).toMatchObject({
      ...expected,
      drafts: expected.drafts ? ["First screen", "Unsent"] : ["", ""],
      texts: ["one\n", "merged\n"],
      binary: [0, 1, 254, 255],
      rewound: "rewound\n",
      snapshots: ["Paid"],
      copied: "idle",
    });
    expect(found.paths).toHaveLength(73);
    const stored = storedEvents();
    const stamps = (events) => events.map(({ seq, time, type, text }) => [seq, time, type, text]);
    expect(stamps(found.events.slice(0, stored.length))).toEqual(stamps(stored));

    const cut = /\.outputs\/\d+\.txt/.exec(stored.find((event) => event.fullOutput).output);
    model.script(
      call("read_file", { path: cut[0] }),
      call("run_js", { code: 'fs.appendFileSync("many/69.txt", "!")' }),
      { text: "Fine." },
    );
    expect(await tab.evaluate(() => main.send("Go on"))).toMatchObject({ status: "done" });
    expect(JSON.stringify(model.requests[0])).toContain("outcome unknown");
    expect(lastText(model.requests[1])).toContain("long ".repeat(399));
    expect(
      await tab.evaluate(async () => [await main.files.readText("many/69.txt"), payments]),
    ).toEqual(["same!", 0]);
  });
}

for (const source of Object.keys(SOURCES)) {
  test(`format 2's ${source} keeps its compaction and its memory`, async ({
    library: tab,
    model,
  }) => {
    const bytes = fixture(source, 2);
    if (source === "database.json") await tab.evaluate(loadDatabase, ["test", JSON.parse(bytes)]);
    model.script(call("use_skill", { name: "brew" }), { text: "Fine." });
    const found = await tab.evaluate(
      async ([model, source, bytes]) => {
        const playground = await fumehood.openPlayground({ model, storageKey: "test" });
        if (source !== "database.json") await playground.restore(bytes);
        await playground.collect();
        const { memory } = playground;
        const main = await playground.open((await playground.list())[0].id);
        const unread = source === "conversation.zip" ? undefined : await memory.consolidate();
        await main.send("Go on");
        return {
          unread,
          paths: await main.files.list(),
          facts: (await memory.list()).map(({ text }) => text),
          passages: (await memory.documents.search("notice")).map(({ text }) => text),
          proposed: (await memory.proposals.list()).map(({ skill }) => skill),
          instructions: await memory.instructions.get(),
        };
      },
      [model.options, source, new Uint8Array(bytes)],
    );
    expect(model.requests[0].messages[1].content).toMatch(/Goal: move house.*saved as the file/s);
    expect(found.paths).toContainEqual(expect.stringMatching(/^message-\d+\.txt$/));
    if (source === "conversation.zip") return expect(found.facts).toEqual([]);
    expect(found).toEqual({
      paths: expect.arrayContaining([".skills/brew/pot.txt"]),
      facts: ["Writes British English.", "Lives in Leeds.", "Is moving to York."],
      passages: ["Notice is two months."],
      proposed: ["moving"],
      instructions: "Be brief.",
    });
  });
}

for (const source of Object.keys(SOURCES)) {
  test(`format 3's ${source} keeps its chunks, and knows what was dropped`, async ({
    library: tab,
    model,
  }) => {
    const bytes = fixture(source, 3);
    if (source === "database.json") await tab.evaluate(loadDatabase, ["test", JSON.parse(bytes)]);
    const found = await tab.evaluate(
      async ([model, source, bytes]) => {
        const playground = await fumehood.openPlayground({ model, storageKey: "test" });
        if (source !== "database.json") await playground.restore(bytes);
        await playground.collect();
        const main = await playground.open((await playground.list())[0].id);
        const changes = (await main.events()).filter(({ snapshot }) => snapshot);
        const read = ({ seq }) => main.files.asOf(seq).readText("rows.txt");
        return Promise.all(changes.map((event) => read(event).catch(({ code }) => code)));
      },
      [model.options, source, new Uint8Array(bytes)],
    );
    const rows = Array.from({ length: 2500 }, (_, n) => `row ${n}\n`).join("");
    expect(found).toEqual(["missing_object", rows, `${rows}More\n`]);
  });
}

test("format 3's database keeps its packages and its folder", async ({ library: tab, model }) => {
  await tab.evaluate(loadDatabase, ["test", JSON.parse(fixture("database.json", 3))]);
  const found = await tab.evaluate(async (model) => {
    const playground = await fumehood.openPlayground({ model, storageKey: "test" });
    const { id } = (await playground.list()).find(({ title }) => title === "Project");
    const { shell, folder } = await playground.open(id);
    const options = { signal: new AbortController().signal, onOutput() {} };
    const { stdout } = await shell.run(`node -p 'require("tiny")'`, options);
    await folder.write();
    const disk = await (await navigator.storage.getDirectory()).getDirectoryHandle(folder.name);
    return [stdout, (await Array.fromAsync(disk.keys())).sort()];
  }, model.options);
  expect(found).toEqual(["tiny@1.0.0\n", ["package-lock.json", "package.json"]]);
});

for (const source of ["database.json", "backup.zip"]) {
  test(`format 3's ${source} has a shared conversation, which opens with no server`, async ({
    library: tab,
    model,
  }) => {
    const bytes = fixture(source, 3);
    if (source === "database.json") await tab.evaluate(loadDatabase, ["test", JSON.parse(bytes)]);
    model.script({ text: "Three." });
    const bill = await tab.evaluate(
      async ([model, source, bytes]) => {
        const playground = await fumehood.openPlayground({ model, storageKey: "test" });
        if (source !== "database.json") await playground.restore(bytes);
        const { id } = (await playground.list()).find(({ title }) => title === "Shared");
        const fork = await (await playground.open(id)).fork();
        await fork.send("How much?");
        return fork.files.readText("bill.txt");
      },
      [model.options, source, new Uint8Array(bytes)],
    );
    expect(bill).toBe("3");
    expect(JSON.stringify(model.requests[0])).toContain('became: {\\"sum\\":3}');
  });
}

const whole = (name) => fixture(name, "2-whole");
const valuesIn = (store) =>
  readdirSync("e2e/fixtures")
    .filter((folder) => folder.startsWith("format-"))
    .flatMap(
      (folder) =>
        JSON.parse(readFileSync(`e2e/fixtures/${folder}/database.json`)).stores[store]?.records ??
        [],
    )
    .map(({ value }) => value);

test("the fixtures hold every type of event, every kind of record and every store", () => {
  const source = (pattern) =>
    readdirSync("src/storage")
      .filter((name) => pattern.test(name))
      .map((name) => readFileSync(`src/storage/${name}`, "utf8"))
      .join("");
  const named = (text, pattern) => new Set([...text.matchAll(pattern)].map(([, name]) => name));
  expect(new Set(valuesIn("events").map(({ type }) => type))).toEqual(new Set(Object.keys(BODIES)));
  expect(new Set(valuesIn("memory").map(({ kind }) => kind))).toEqual(
    named(source(/-records\.ts$/), /(?:kind: |Entry<)"(\w+)"/g),
  );
  const stores = [...named(source(/^migrations\.ts$/), /createObjectStore\("(\w+)"/g)];
  expect(stores).toContain("events");
  expect(stores.filter((store) => valuesIn(store).length === 0)).toEqual([]);
});

for (const source of Object.keys(SOURCES)) {
  test(`format 2's whole ${source} keeps every event and record`, async ({
    library: tab,
    model,
  }) => {
    const dump = JSON.parse(whole("database.json"));
    if (source === "database.json") await tab.evaluate(loadDatabase, ["test", dump]);
    model.script({ text: "Fine." });
    const { logs, ...found } = await tab.evaluate(
      async ([model, source, bytes]) => {
        const standingAgents = [{ name: "Sales", actsAs: "user" }];
        const playground = await fumehood.openPlayground({
          model,
          storageKey: "test",
          standingAgents,
        });
        if (source !== "database.json") await playground.restore(bytes);
        await playground.collect();
        const { memory, evals } = playground;
        const listed = await playground.list();
        const main = await playground.open(listed.find(({ title }) => title === "Main").id);
        async function logsOf(conversation) {
          const events = await conversation.events();
          const keys = new Set(
            events.flatMap(({ type, key }) => (type === "child_start" ? key : [])),
          );
          const children = await Promise.all([...keys].map((key) => conversation.child(key)));
          return [events, ...(await Promise.all(children.map((child) => child.events())))];
        }
        const all = await Promise.all(listed.map(({ id }) => playground.open(id)));
        const texts = (records) => records.map(({ text, name, skill }) => text ?? name ?? skill);
        return {
          logs: (await Promise.all(all.map(logsOf))).flat(),
          files: [await main.files.readText("café.txt"), await main.files.readText("goal.txt")],
          processors: texts(await main.processors.list()),
          answer: (await main.send("Go on")).text,
          records: [
            ...texts(await memory.list()),
            ...texts(await memory.documents.list()),
            ...texts(await memory.skills.list()),
            ...texts(await memory.proposals.list()),
            ...texts(await playground.standingAgent("Sales").memory.list()),
            ...texts((await evals.list()).filter(({ builtIn }) => !builtIn)),
            await memory.instructions.get(),
          ].filter(Boolean),
        };
      },
      [model.options, source, new Uint8Array(whole(source))],
    );
    const isOne = source === "conversation.zip";
    expect(found).toEqual({
      files: ["one\n", "reached"],
      processors: ["agent", "turns"],
      answer: "Fine.",
      records: isOne
        ? []
        : [
            "Writes British English.",
            "Rents a flat.",
            "lease.md",
            "brew",
            "paying",
            "Refunds take a week.",
            "Goal",
            "Use metres.",
          ],
    });

    const stamp = ({ seq, time, type }) => `${seq} ${time} ${type}`;
    const kept = new Set(logs.flat().map(stamp));
    const ofSales = dump.stores.conversations.records.find(({ value }) => value.standingAgent).key;
    const lost = dump.stores.events.records.filter(
      ({ key, value }) => !kept.has(stamp(value)) && !(isOne && key[0] === ofSales),
    );
    expect(lost.map(({ value }) => value.type)).toEqual([]);
  });
}

test("a fact that an attempt postponed in format 2 is marked as postponed", async ({
  library: tab,
  model,
}) => {
  const dump = JSON.parse(whole("database.json"));
  const { value: old } = dump.stores.events.records.find(({ value }) => value.output);
  old.output = "This will be remembered if your attempt is the one that is adopted.";
  await tab.evaluate(loadDatabase, ["test", dump]);
  await tab.evaluate(
    async (model) => (await fumehood.openPlayground({ model, storageKey: "test" })).close(),
    model.options,
  );
  const { records } = (await tab.evaluate(dumpDatabase, "test")).stores.events;
  expect(records.flatMap(({ value }) => (value.postponed ? value : []))).toEqual([
    { ...old, postponed: true },
  ]);
});

test("the app opens format 2 with its settings, its held call and its results", async ({
  app,
  page,
  site,
}) => {
  await page.goto(site.url);
  await page.evaluate(loadDatabase, ["fumehood", JSON.parse(whole("database.json"))]);
  await page.evaluate(
    (items) => Object.assign(localStorage, items) && null,
    JSON.parse(whole("local-storage.json")),
  );
  await app.open();
  await expect(app.button("Dark theme")).toHaveAttribute("aria-pressed", "true");
  await app.listed.filter({ hasText: "Main" }).click();
  await expect(app.field("Message")).toHaveValue("Unsent");
  await expect(app.chat).toContainText("Be a clerk");
  await app.button("Model settings").click();
  await expect(app.field("API key")).toHaveValue("not-a-real-key");

  const shown = {
    Inbox: /second/,
    Agents: /Sales.*yearly.*pulse/s,
    Connections: /crm.*8082/s,
    Evals: /Goal.*1 of 1/s,
  };
  for (const [name, text] of Object.entries(shown)) {
    await page.keyboard.press("Escape");
    await (name === "Inbox" ? page.getByRole("button", { name }).click() : app.choose(name));
    await expect(page.getByRole("dialog", { name })).toContainText(text);
  }
  await page.goto(`${site.url}/app/lab/#/hand-in`, { waitUntil: "commit" });
  await expect(page.getByRole("article")).toContainText(/Group 4.*It shares the origin/s);
});
