// Export and import, against a scripted model that refuses an invalid history.
import fc from "fast-check";
import { strToU8, zipSync } from "fflate";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { edited, MANIFEST, textOf, unpack } from "../../../e2e/support/archive.js";
import { call, startModel } from "../../../e2e/support/model-server.js";
import { OpenPlayground } from "../../playground/playground";
import { quickjs } from "../../sandbox/quickjs";

const KEY = "sk-never-in-an-archive";

let model: Awaited<ReturnType<typeof startModel>>;
let here: OpenPlayground;
let there: OpenPlayground;
let sendMail: ReturnType<typeof vi.fn>;
let ask: ReturnType<typeof vi.fn>;

function start(options = {}) {
  const mail = { name: "send_mail", description: "", parameters: {}, run: sendMail };
  const baseURL = `${model.options.baseURL}?key=${KEY}`;
  return OpenPlayground.start(
    { model: { ...model.options, baseURL, apiKey: KEY }, tools: [mail], ...options },
    ask,
  );
}
beforeEach(async () => {
  model = await startModel();
  sendMail = vi.fn(() => "Sent. ".repeat(5000));
  ask = vi.fn(async () => ({ decision: "always" }));
  [here, there] = [await start(), await start()];
});
afterEach(() => model.close());

const plain = (value) => JSON.parse(JSON.stringify(value));
const allFiles = async (files) =>
  Promise.all((await files.list()).map(async (path) => [path, await files.read(path)]));

async function worked(files = { "a.txt": "0", "b/c.bin": new Uint8Array([0, 255]) }) {
  const conversation = await here.create({ files });
  model.script(call("write_file", { path: "a.txt", content: "1" }), call("send_mail"), {
    text: "Done.",
  });
  await conversation.send("First");
  return conversation;
}

async function expectUsable(conversation) {
  expect(conversation.status).toBe("idle");
  model.script({ text: "Fine." });
  expect(await conversation.send("Next")).toMatchObject({ status: "done", text: "Fine." });
}

describe("an exported conversation", () => {
  test("stands alone, with its shared and rewound events and every state of its files", async () => {
    const many = Array.from({ length: 200 }, (_, n) => [`many/${n}`, `${n}`]);
    const parent = await worked({ "a.txt": "0", ...Object.fromEntries(many) });
    const fork = await parent.fork();
    await fork.files.write("rewound.txt", "gone");
    await fork.snapshots.save("Before");
    await fork.rewind({ to: 2 });
    await here.delete(parent.id);

    const copy = await there.import(await fork.export());
    expect(copy.id).not.toBe(fork.id);
    expect(await there.list()).toEqual([{ id: copy.id, title: "Fork: First" }]);
    const events = await fork.events();
    expect(await copy.events()).toEqual(plain(events));
    expect(await there.storage.readEvents(copy.id, 0)).toEqual(plain(events));
    await there.collect();
    for (const { seq } of events)
      expect(await allFiles(copy.files.asOf(seq))).toEqual(await allFiles(fork.files.asOf(seq)));
    const { fullOutput } = events.find((event) => event.fullOutput);
    expect(await there.storage.readObject(fullOutput)).toHaveLength(30_000);
    await expectUsable(copy);
  });

  test.each([
    ["Finder", (path) => [`Talk 2/${path}`, `__MACOSX/Talk 2/._${path}`, "Talk 2/.DS_Store"]],
    ["Explorer, twice", (path) => [`Talk/Talk/${path}`, "Talk/Talk/desktop.ini"]],
    ["PowerShell", (path) => [path.replaceAll("/", "\\")]],
    ["a program that starts at ./", (path) => [`./${path}`]],
  ])("can be unpacked, and zipped again by %s", async (_, namesOf) => {
    const conversation = await worked();
    const { files } = unpack(await conversation.export());
    const entries = Object.entries(files).flatMap(([path, bytes]) =>
      namesOf(path).map((name) => [name, bytes]),
    );
    const copy = await there.import(zipSync(Object.fromEntries(entries)));
    expect(await copy.events()).toEqual(plain(await conversation.events()));
    expect(await allFiles(copy.files)).toEqual(await allFiles(conversation.files));
  });

  test("holds no key and no grant, even if the server repeats the key", async () => {
    const conversation = await worked();
    model.script({ status: 401, body: { error: { message: `Bad key ${KEY}` } } });
    await conversation.send("Again");
    for (const archive of [await conversation.export(), await here.backup()]) {
      expect(textOf(archive)).toContain("Bad key");
      expect(textOf(archive)).not.toContain(KEY);
      await there.restore(archive);
    }
    expect(await here.storage.listRules()).toMatchObject([{ tool: "send_mail", rule: "allow" }]);
    expect(await there.storage.listRules()).toEqual([]);
  });

  test("during a turn arrives closed, and inherits no approval", async () => {
    const conversation = await here.create();
    ask.mockResolvedValueOnce({ decision: "turn" });
    sendMail.mockReturnValueOnce(new Promise(() => {}));
    model.script({ calls: [...call("send_mail").calls, ...call("send_mail").calls] });
    conversation.send("Go");
    await vi.waitUntil(() => sendMail.mock.calls.length === 1);
    const copy = await there.import(await conversation.export());
    await conversation.stop();

    expect(await copy.resume()).toMatchObject({ error: { code: "interrupted" } });
    expect((await copy.events()).slice(-3)).toMatchObject([
      { output: expect.stringContaining("outcome unknown") },
      { output: expect.stringContaining("did not run") },
      { type: "turn_end" },
    ]);
    ask.mockResolvedValueOnce({ decision: "deny" });
    model.script(call("send_mail"), { text: "Denied." });
    expect(await copy.send("Once more")).toMatchObject({ status: "done" });
    expect([ask.mock.calls.length, sendMail.mock.calls.length]).toEqual([2, 1]);
  });

  test("is usable at every point in a playground that lacks its sandbox", async () => {
    const other = await start({ sandboxes: [{ ...quickjs(), name: "remote" }] });
    const original = await other.create({ files: { a: "0" }, allowedTools: ["read_file"] });
    await original.snapshots.save("Start");
    const copy = await there.import(await original.export());
    const relatives = [await copy.fork({ at: 2 }), await copy.snapshots.start("Start")];
    await expectUsable(copy);
    await copy.rewind({ to: 2 });
    for (const conversation of [copy, ...relatives]) {
      await expectUsable(conversation);
      expect(model.requests.at(-1).tools.map((tool) => tool.function.name)).toEqual(["read_file"]);
    }
  });

  test("keeps unknown fields and types, and drops images in both directions", async () => {
    const conversation = await worked();
    const { journal } = conversation;
    const withImage = { type: "custom", name: "n", data: 1, image: "cached" };
    await journal.write(() => journal.append("harness", withImage));
    const archive = await conversation.export();
    expect(textOf(archive)).not.toContain("cached");

    const later = { seq: journal.events.length + 1, time: 1, author: "user", type: "constructor" };
    const copy = await there.import(
      edited(archive, ({ events }) => {
        events[0].extra = [1];
        events.push({ ...later, image: "someone else's" });
      }),
    );
    const events = await copy.events();
    expect([events[0].extra, events.at(-1)]).toEqual([[1], later]);
    await expectUsable(copy);
  });

  test("can be cancelled at any report of progress, which leaves nothing", async () => {
    const conversation = await worked();
    const archive = await conversation.export();
    const cancelledAt = (last) => {
      const controller = new AbortController();
      let reports = 0;
      return {
        signal: controller.signal,
        onProgress: () => ++reports === last && controller.abort(),
      };
    };
    await expect(conversation.export(cancelledAt(2))).rejects.toThrow("aborted");
    const paths = Object.keys(unpack(archive).files);
    for (let last = 1; last <= paths.length + 1; last++)
      await expect(there.import(archive, cancelledAt(last))).rejects.toThrow("aborted");
    expect(await there.list()).toEqual([]);
    await there.storage.pauseCollection(async () => {});
    for (const path of paths)
      expect(await there.storage.readObject(path.replace("objects/", ""))).toBeUndefined();
  });
});

describe("a bad archive is refused with the reason, and nothing is written", () => {
  const find = (events, type) => events.find((event) => event.type === type);
  const anObject = (files) => Object.keys(files).findLast((path) => path.startsWith("objects/"));
  const tree = (make) => (parts) => {
    const file = { hash: parts.addObject("x"), size: 1 };
    parts.events[1].snapshot = parts.addObject(make(file, parts.addObject));
  };
  const named = (name) => tree((file) => ({ entries: [[name, file]] }));
  const nested = (levels, names) =>
    tree((file, add) => {
      let node = { entries: [["f", file]] };
      for (let level = 0; level < levels; level++)
        node = { entries: names.map((name) => [name, { folder: add(node) }]) };
      return node;
    });
  const faults = [
    ["format is 99", ({ manifest }) => Object.assign(manifest, { format: 99, kind: "new" })],
    ["Use restore", ({ manifest }) => Object.assign(manifest, { kind: "backup" })],
    ["exactly one", ({ manifest }) => delete manifest.logs[0].listed],
    ["forked from", ({ manifest }) => (manifest.logs[0].from = { parent: "1", at: 1 })],
    ["it is missing", ({ files }) => delete files[anObject(files)]],
    ["hash is wrong", ({ files }) => (files[anObject(files)] = strToU8("other"))],
    ["is empty", ({ events }) => events.splice(0)],
    ["event 3: its seq is 4", ({ events }) => events.splice(2, 1)],
    ['not "configured"', ({ events }) => (events[0].type = "retry")],
    ["text: ", ({ events }) => (find(events, "user_message").text = 5)],
    ["time: ", ({ events }) => (events[0].time = 1e20)],
    ["input: ", ({ events }) => delete find(events, "tool_request").input],
    ["earlier tool_request", ({ events }) => (find(events, "tool_result").request = 1)],
    ["earlier model_request", ({ events }) => (find(events, "model_reply").request = 999)],
    ["earlier event", ({ events }) => Object.assign(events[2], { type: "rewind", to: 3 })],
    ["snapshot: ", ({ events }) => Object.assign(events[2], { type: "new", snapshot: "../x" })],
    ["nests", ({ events }) => (events[0].x = JSON.parse(`${"[".repeat(600)}${"]".repeat(600)}`))],
    ...["..", ".", "", "a/b", "a\\b", "a\0", "e\u0301", "c:", "\ud83d"].map((name) => [
      "is unsafe",
      named(name),
    ]),
    ["twice", tree((file) => ({ entries: ["a", "a"].map((name) => [name, file]) }))],
    ["size of", tree((file) => ({ entries: [["a", { ...file, size: 2 }]] }))],
    ["is empty", tree((_, add) => ({ entries: [["a", { folder: add({ entries: [] }) }]] }))],
    ["count is wrong", tree(() => ({ buckets: Array(16).fill(null), count: 65 }))],
    [
      "out of place",
      tree((file, add) => ({
        buckets: Array(16).fill(add({ entries: [["a", file]] })),
        count: 65,
      })),
    ],
    ["In the snapshot", tree(() => "not a tree")],
    ["too long", nested(600, ["a"])],
    ["more than 250,000 files", nested(40, ["a", "b"])],
  ];

  function watchWrites() {
    const spies = ["putObjects", "addConversations"].map((name) => vi.spyOn(there.storage, name));
    return () => spies.flatMap((spy) => spy.mock.calls).length;
  }

  test.each(faults)("%s (%#)", async (reason, change) => {
    const archive = edited(await (await worked()).export(), change);
    const writes = watchWrites();
    await expect(there.import(archive)).rejects.toThrow(reason);
    expect(writes()).toBe(0);
  });

  test("an edited log, another zip, no zip, and one that declares too much", async () => {
    const { files } = unpack(await (await worked()).export());
    const log = files["logs/1.jsonl"].with(20, 55).with(21, 49).with(22, 55).with(23, 49);
    const huge = Buffer.from(zipSync({ [MANIFEST]: strToU8("{}") }));
    huge.writeUInt32LE(2 ** 31, huge.indexOf("PK\x01\x02") + 24);
    for (const [archive, reason] of [
      [zipSync({ ...files, "logs/1.jsonl": log }), "In logs/1.jsonl: its hash is wrong"],
      [zipSync({ a: strToU8("a") }), "not a Fumehood archive"],
      [zipSync({ a: strToU8("a"), fixture: files }), "not a Fumehood archive"],
      [strToU8("words"), "not a zip"],
      ["words", "cannot be used"],
      [huge, "more than 1 GB"],
    ])
      await expect(there.import(archive)).rejects.toThrow(reason);
  });

  test("any flipped or cut byte, unless it changes nothing", { timeout: 60_000 }, async () => {
    const conversation = await worked();
    const archive = await conversation.export();
    const same = [plain(await conversation.events()), await allFiles(conversation.files), "First"];
    const writes = watchWrites();
    const seen = new Set();
    const place = fc.noBias(fc.nat(archive.length - 1));
    const damaged = fc.oneof(
      fc.tuple(place, fc.nat(7)).map(([at, bit]) => archive.with(at, archive[at] ^ (1 << bit))),
      place.map((at) => archive.slice(0, at)),
      place.map((at) => archive.filter((_, index) => index !== at)),
    );
    const holds = fc.asyncProperty(damaged, async (bytes) => {
      const before = writes();
      const copy = await there.import(bytes).catch((error) => {
        expect(error.code).toMatch(/^(bad_zip|bad_archive|archive_too_large)$/);
        expect(writes()).toBe(before);
      });
      seen.add(Boolean(copy));
      if (!copy) return;
      const [{ title }] = await there.list();
      expect([await copy.events(), await allFiles(copy.files), title]).toEqual(same);
    });
    await fc.assert(holds, { seed: 5, numRuns: 600 });
    expect(seen.size).toBe(2);
  });
});

describe("a backup", () => {
  /** A deleted parent with two forks, one of which has a fork of its own. */
  async function budget() {
    const parent = await worked();
    const [early, late] = [await parent.fork({ at: 2 }), await parent.fork()];
    await late.files.write("late.txt", "late");
    const last = await late.fork();
    await here.delete(parent.id);
    await here.storage.setDraft(late.id, "Unsent");
    await here.storage.setDraft("", "First screen");
    return { early, late, last };
  }
  async function everything(playground) {
    await playground.collect();
    const records = await playground.storage.listConversations();
    const described = records.map(async ({ id, ...record }) => ({
      ...record,
      draft: await playground.storage.getDraft(id),
      events: plain(await playground.storage.readEvents(id, 0)),
      files: await allFiles((await playground.open(id)).files),
    }));
    return (await Promise.all(described)).sort((a, b) => a.title.localeCompare(b.title));
  }
  /** A time of last use may be a few milliseconds ahead, and a restore allows none that is. */
  const timePassed = async () => {
    const times = (await here.storage.listConversations()).map(({ updatedAt }) => updatedAt);
    await vi.waitUntil(() => Date.now() >= Math.max(...times), { interval: 1 });
  };

  test("stores shared events once, and restores forks as pointers", async () => {
    await budget();
    await timePassed();
    const backup = await here.backup();
    expect(textOf(backup).match(/"user_message"/g)).toHaveLength(1);
    expect(await there.restore(backup)).toEqual(expect.arrayContaining(await there.list()));
    expect(await everything(there)).toEqual(await everything(here));
    expect(await there.storage.listForks()).toHaveLength(3);
    expect(await there.storage.getDraft("")).toBe("First screen");
    for (const { id } of await there.list()) await expectUsable(await there.open(id));
  });

  test("adds nothing twice, and overwrites nothing", async () => {
    const { late } = await budget();
    const backup = await here.backup();
    await expectUsable(late);
    await here.rename(late.id, "Renamed");
    await here.storage.setDraft("", "Newer");
    const before = await everything(here);
    expect(await here.restore(backup)).toEqual([]);
    expect([await everything(here), await here.storage.getDraft("")]).toEqual([before, "Newer"]);
    expect(await there.restore(backup)).toHaveLength(3);
    expect(await there.restore(backup)).toEqual([]);
  });

  test.each([["early"], ["late"], ["last"], ["late", "last"], ["early", "late"]])(
    "brings back only what was deleted since (%#)",
    async (...names) => {
      const forks = await budget();
      await timePassed();
      const [backup, before] = [await here.backup(), await everything(here)];
      for (const name of names) await here.delete(forks[name].id);
      expect(await here.restore(backup)).toHaveLength(names.length);
      expect(await everything(here)).toEqual(before);
    },
  );

  test("brings back a parent whose fork holds all of its events, and two that are alike", async () => {
    const parent = await worked();
    await here.import(await parent.export());
    await parent.fork();
    const backup = await here.backup();
    await here.delete(parent.id);
    expect(await here.restore(backup)).toMatchObject([{ title: "First" }]);
    expect(await there.restore(backup)).toHaveLength(3);
  });

  test("links a parent to the forks that outlived it", async () => {
    const parent = await worked();
    const fork = await parent.fork({ at: 2 });
    await timePassed();
    const [backup, before] = [await here.backup(), await everything(here)];
    await here.delete(parent.id);
    const [{ id }] = await here.restore(backup);
    expect(await here.storage.listForks()).toEqual([{ id: fork.id, parent: id, at: 2 }]);
    expect(await everything(here)).toEqual(before);
    await expectUsable(await here.open(id));
    await expectUsable(fork);
  });

  test("says which of two copies is newer", async () => {
    const original = await worked();
    const early = await here.backup();
    const [{ id }] = await there.restore(early);
    await expectUsable(original);
    const late = await here.backup();
    expect(await here.restoreWithRecords(early)).toMatchObject({ newerHere: 1, copies: [] });

    const ahead = await there.restoreWithRecords(late);
    expect(ahead.copies).toEqual([{ title: "First", newer: "backup" }]);
    expect(ahead.added).toMatchObject([{ title: "Newer copy: First" }]);

    await there.delete(ahead.added[0].id);
    await expectUsable(await there.open(id));
    const behind = await there.restoreWithRecords(late);
    expect(behind.copies).toEqual([{ title: "First", newer: "here" }]);
    expect(behind.added).toMatchObject([{ title: "Older copy: First" }]);
  });

  test("of nothing restores nothing, and one conversation's archive restores too", async () => {
    expect(await there.restore(await here.backup())).toEqual([]);
    expect(await there.restore(await (await worked()).export())).toMatchObject([
      { title: "First" },
    ]);
  });
});
