// Sharing, unsharing and deleting at awkward moments, on the real nats-server. The models are scripted.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { lacking } from "../scripts/extras.js";
import { call } from "./support/model-server.js";
import { playParts } from "./support/parts.js";
import { expect, test, typesOf } from "./support/team.js";

test.skip(...lacking("NATS"));

test("unsharing with no room here leaves the files on the server", async ({ team }) => {
  const [ann, bob] = [await team.join("Ann"), await team.join("Bob")];
  const own = await ann.create();
  await own.share();
  await (await bob.open(own.id)).files.write("b.txt", "from Bob");
  await expect.poll(() => own.files.list()).toEqual(["b.txt"]);
  const { local } = ann.storage;
  const { putObjects } = local;
  local.putObjects = () => Promise.reject(new Error("No room"));
  await expect(own.unshare()).rejects.toThrow("No room");
  expect(own.shared).toBe(true);

  local.putObjects = putObjects;
  await own.unshare();
  expect([own.shared, await own.files.readText("b.txt")]).toEqual([false, "from Bob"]);
});

test("a turn whose server is disconnected starts nothing more, and its reply is kept in a fork", async ({
  team,
}) => {
  const sent = [];
  const run = () => sent.push(1);
  const tools = [{ name: "mail", description: "Mails.", parameters: { type: "object" }, run }];
  const options = { tools, permissions: { mail: "allow" } };
  const ann = await team.join("Ann", options);
  const own = await ann.create();
  await own.share();
  const reply = Promise.withResolvers();
  ann.model.script({ ...call("mail", {}), hold: reply.promise }, { text: "Sent" });
  const sending = own.send("Mail");
  await expect.poll(() => ann.model.requests).toHaveLength(1);
  ann.reconfigure({ ...options, model: ann.model.options });
  await expect.poll(() => own.shared).toBe(false);
  reply.resolve();

  expect([(await sending).error?.code, sent]).toEqual(["cut_off", []]);
  expect(await typesOf(own, "model_reply")).toEqual([]);
  const fork = (await ann.list()).find(({ shared }) => !shared);
  expect(await typesOf(await ann.open(fork.id), "model_reply")).toHaveLength(1);
});

test("deleting a shared fork keeps the children that its parent has too", async ({ team }) => {
  const ann = await team.join("Ann");
  const delegate = [call("delegate", { task: "Look" }), { text: "Seen" }, { text: "Done" }];
  const own = await ann.create();
  ann.model.script(...delegate, ...delegate);
  await own.send("First");
  const fork = await own.fork();
  await fork.share();
  await fork.send("Second");
  await ann.delete(fork.id);

  const [{ key }] = await typesOf(own, "child_start");
  expect((await typesOf(await own.child(key), "model_reply"))[0].text).toBe("Seen");
  const stored = (await ann.storage.listConversations()).map(({ id }) => id);
  expect(stored.sort()).toEqual([own.id, key].sort());
});

test("a fork that is at work when it is shared stops using memory", async ({ team }) => {
  const ann = await team.join("Ann");
  const own = await ann.create();
  const fork = await own.fork();
  const reply = Promise.withResolvers();
  ann.model.script({ ...call("run_js", { code: "1" }), hold: reply.promise }, { text: "Done" });
  const sending = fork.send("Go");
  await expect.poll(() => ann.model.requests).toHaveLength(1);
  await own.share();
  reply.resolve();
  await sending;
  const offersMemory = (request) => JSON.stringify(request).includes("search_conversations");
  expect(ann.model.requests.map(offersMemory)).toEqual([true, false]);
});

test("consolidation does not read what others said", async ({ team }) => {
  const [ann, bob] = [await team.join("Ann"), await team.join("Bob")];
  const own = await ann.create();
  ann.model.script({ text: "Noted" });
  await own.send("I live in Oslo");
  const fork = await own.fork();
  await own.share();
  await bob.open(fork.id);
  bob.model.script({ text: "Nothing." });
  await bob.memory.consolidate();
  expect(bob.model.requests).toEqual([]);
});

test("what another tab writes as sharing begins is shared too, and so is a long title", async ({
  team,
}) => {
  const [ann, bob] = [await team.join("Ann"), await team.join("Bob")];
  const own = await ann.create();
  const fork = await own.fork();
  const { local } = ann.storage;
  const { lock } = local;
  const seq = (await fork.events()).length + 1;
  const late = { seq, time: 1, author: "harness", type: "sandbox_notice", text: "Late" };
  local.lock = async (id) => {
    if (id === fork.id && (await local.readEvents(id, 0)).length < seq)
      await local.append(id, [late], new Map());
    return lock(id);
  };
  await ann.rename(own.id, "x".repeat(1001));
  await own.share();
  expect(await typesOf(await bob.open(fork.id), "sandbox_notice")).toMatchObject([late]);
  expect((await bob.list()).map(({ title }) => title)).toContain("x".repeat(1000));
});

test("a follower's merge does not name the files of its own conversation", async ({ team }) => {
  const [ann, bob] = [await team.join("Ann"), await team.join("Bob")];
  const own = await ann.create();
  await own.share();
  ann.model.script({ text: "Working", hold: new Promise(() => {}) });
  void own.send("Go");
  const copy = await bob.open(own.id);
  await expect.poll(() => copy.status).toBe("running");
  await copy.merge(await bob.create({ files: { "b.txt": "his" } }));
  expect((await typesOf(own, "files_changed")).map(({ merged }) => merged)).toEqual([
    { title: "" },
  ]);
});

test("a share that fails leaves memory on", async ({ team }) => {
  const ann = await team.join("Ann");
  const own = await ann.create({ files: { "a.txt": "one" } });
  const { local } = ann.storage;
  const { readObject } = local;
  local.readObject = () => Promise.reject(new Error("Unreadable"));
  await expect(own.share()).rejects.toThrow("Unreadable");
  expect([own.shared, own.journal.savedState.usesMemory]).toEqual([false, true]);
  local.readObject = readObject;
  await own.share();
  expect([own.shared, own.journal.savedState.usesMemory]).toEqual([true, false]);
});

test("another attempt can be adopted on a device that never opened the first", async ({
  team,
  nats,
}) => {
  const ann = await team.join("Ann");
  const own = await ann.create();
  const write = (path) => call("write_file", { path, content: path });
  const edited = Promise.withResolvers();
  playParts(ann.model, {
    a: [{ ...write("a.txt"), hold: edited.promise }],
    b: [write("b.txt"), call("list_files")],
  });
  const goal = { objective: "Write", checkCommand: "true", attempts: 2, models: ["a", "b"] };
  const pursuing = own.pursue(goal);
  await expect.poll(() => ann.model.requests.length).toBeGreaterThan(0);
  await own.files.write("mine.txt", "");
  edited.resolve();
  await pursuing;
  expect(await own.files.list()).toEqual(["a.txt", "mine.txt"]);
  await own.share();

  // In a process of its own, since playgrounds in this one share a cache of folders.
  const options = JSON.stringify([ann.model.options, { ...nats.writer, name: "Bob" }]);
  const elsewhere = `import { nats, openPlayground } from "fumehood";
    const [model, login] = ${options};
    const bob = await openPlayground({ model, sync: nats(login) });
    await (await bob.open("${own.id}")).adopt(2);
    await bob.close();`;
  await promisify(execFile)(process.execPath, ["--input-type=module", "-e", elsewhere]);
  await expect.poll(() => own.files.list()).toEqual(["b.txt", "mine.txt"]);
});

test("a resumed turn shows no question until it asks again", async ({ team }) => {
  const done = Promise.withResolvers();
  const run = () => done.promise;
  const tools = [{ name: "mail", description: "Mails.", parameters: { type: "object" }, run }];
  const ann = await team.join("Ann", { tools, onApproval: () => new Promise(() => {}) });
  const own = await ann.create();
  await own.share();
  ann.model.script(call("mail", {}));
  void own.send("Mail");
  await expect.poll(() => own.questions).toHaveLength(1);
  await own.together.leave("handed_over");

  const bob = await team.join("Bob", { tools, permissions: { mail: "allow" } });
  bob.model.script({ text: "Sent" });
  const resuming = (await bob.open(own.id)).resume();
  await expect.poll(() => typesOf(own, "tool_start")).toHaveLength(1);
  const seen = [own.status, own.questions];
  done.resolve("Sent");
  await resuming;
  expect(seen).toEqual(["running", []]);
});
