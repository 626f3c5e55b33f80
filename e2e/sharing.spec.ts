// Shared conversations on the real nats-server. The models are scripted.
import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { lacking } from "../scripts/extras.js";
import { documented } from "./support/manual.js";
import { call, lastText } from "./support/model-server.js";
import { connectTo, startNats } from "./support/nats.js";
import { expect, test, typesOf } from "./support/team.js";

test.skip(...lacking("NATS"));

const never = new Promise(() => {});
const echo = (body) => ({ text: lastText(body) });
const said = async (conversation) =>
  (await typesOf(conversation, "user_message")).map(({ by, text }) =>
    by ? `${by}: ${text}` : text,
  );
const titles = async (playground) => (await playground.list()).map(({ title }) => title).sort();

function mailTool() {
  const sent = [];
  const tool = { name: "mail", description: "Sends mail.", parameters: { type: "object" } };
  return { sent, tools: [{ ...tool, run: (input) => sent.push(input) }] };
}

/** All that the server has on its disk. */
const storedOn = ({ folder }) =>
  readdirSync(folder, { recursive: true })
    .filter((path) => path.endsWith(".blk"))
    .map((path) => readFileSync(join(folder, path), "latin1"))
    .join();

test("it opens elsewhere with its files, forks and children, and follows live", async ({
  team,
}) => {
  const [ann, bob] = [await team.join("Ann"), await team.join("Bob")];
  const large = new Uint8Array(randomBytes(3_000_000));
  const own = await ann.create({ files: { "a.txt": "one", "deep/large.bin": large } });
  ann.model.script(call("delegate", { task: "Look" }), { text: "Seen" }, { text: "Done" });
  await own.send("First");
  const early = await own.fork();
  const apart = await ann.create();
  await own.share();
  expect([own.shared, early.shared, apart.shared]).toEqual([true, true, false]);

  await expect.poll(() => titles(bob)).toEqual(["First", "Fork: First"]);
  const copy = await bob.open(own.id);
  expect(await said(copy)).toEqual(["Ann: First"]);
  expect(Buffer.compare(await copy.files.read("deep/large.bin"), large)).toBe(0);
  const [{ key }] = await typesOf(copy, "child_start");
  expect((await typesOf(await copy.child(key), "model_reply"))[0].text).toBe("Seen");
  expect(await (await bob.open(early.id)).files.readText("a.txt")).toBe("one");

  let streamed = "";
  copy.onText((text) => (streamed += text));
  ann.model.script(call("write_file", { path: "a.txt", content: "two" }), { text: "It is two" });
  await own.send("x".repeat(700_000));
  await expect.poll(() => copy.status).toBe("idle");
  await expect.poll(() => copy.files.readText("a.txt")).toBe("two");
  await expect.poll(() => streamed).toBe("It is two");

  // Whoever sends while nothing runs uses their own key.
  const later = await copy.fork({ at: (await typesOf(copy, "turn_end"))[0].seq });
  bob.model.script(call("run_js", { code: 'fs.readFileSync("a.txt", "utf8")' }), echo);
  expect((await later.send("Again")).text).toBe("one");
  await bob.rename(later.id, "Bob's");
  await expect.poll(() => titles(ann)).toContain("Bob's");
  expect(await said(await ann.open(later.id))).toEqual(["First", "Bob: Again"]);
  expect(ann.model.headers.map((each) => each.authorization)).not.toContain("Bearer Bob-key");
});

test("another person steers, edits, approves and stops, and the log says who", async ({ team }) => {
  const { sent, tools } = mailTool();
  const asked = [];
  const onApproval = (request) => asked.push(request) && never;
  const [ann, bob] = [await team.join("Ann", { tools, onApproval }), await team.join("Bob")];
  const own = await ann.create({ files: { "a.txt": "one" } });
  await own.share();
  const copy = await bob.open(own.id);

  const reply = Promise.withResolvers();
  ann.model.script({ text: "Let me see", hold: reply.promise }, call("mail", { to: "x" }));
  ann.model.script({ text: "Sent and", hold: never });
  const outcome = own.send("Go");
  await expect.poll(() => [copy.status, ann.model.requests.length]).toEqual(["running", 1]);
  await copy.files.write("b.txt", "from Bob");
  const steered = copy.send("And mail it", { attachments: { "c.txt": "attached" } });
  await expect.poll(() => said(own)).toEqual(["Go", "Bob: And mail it"]);
  expect(await own.files.list()).toEqual(["a.txt", "b.txt", "c.txt"]);
  expect(await own.files.readText("b.txt")).toBe("from Bob");
  reply.resolve();

  await expect.poll(() => copy.questions).toMatchObject([{ tool: "mail", input: { to: "x" } }]);
  const { id } = copy.questions[0];
  const answers = await Promise.allSettled([copy.answer(id, true), copy.answer(id, true)]);
  expect(answers.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
  await expect.poll(() => ann.model.requests.length).toBe(3);
  expect([sent, asked[0].signal.aborted]).toEqual([[{ to: "x" }], true]);

  await copy.stop();
  expect([(await outcome).status, (await steered).status]).toEqual(["stopped", "stopped"]);
  const deeds = await typesOf(own, "files_changed", "approval", "turn_end");
  expect(deeds.map(({ by }) => by)).toEqual([undefined, "Bob", "Bob", "Bob", "Bob"]);
  expect(bob.model.requests).toEqual([]);
});

test("a subagent's question can be answered elsewhere", async ({ team }) => {
  const { sent, tools } = mailTool();
  const ann = await team.join("Ann", { tools, onApproval: () => never });
  const own = await ann.create();
  await own.share();
  const copy = await (await team.join("Bob")).open(own.id);
  ann.model.script(
    call("delegate", { task: "Mail" }),
    call("mail"),
    { text: "No" },
    { text: "Done" },
  );
  const outcome = own.send("Go");
  await expect.poll(() => copy.questions.length).toBe(1);
  await copy.answer(copy.questions[0].id, false);
  expect([(await outcome).status, sent]).toEqual(["done", []]);
});

test("keys, memory, variables and grants stay where they are", async ({ team, nats }) => {
  const [ann, bob] = [await team.join("Ann"), await team.join("Bob")];
  await ann.memory.add("The safe opens with 4711", { always: true });
  await ann.memory.instructions.set("Call me Captain");
  const own = await ann.create();
  await own.installProcessor({
    name: "mine",
    source:
      "export const initialState = 0; export function reduce() {} export function afterAppend() {}",
  });
  ann.model.script(call("run_js", { code: "let n = 40 + 1" }), { text: "Set" });
  await own.send("Go");
  expect(JSON.stringify(ann.model.requests[0])).toMatch(/Captain.*4711|4711.*Captain/);
  await own.share();
  expect(storedOn(nats)).toContain("let n = 40 + 1");
  expect(storedOn(nats)).not.toMatch(/4711|Captain|Ann-key/);
  await expect(own.configure({ memory: true })).rejects.toThrow("does not use memory");

  const copy = await bob.open(own.id);
  expect(await typesOf(copy, "processor_installed")).toMatchObject([{ inert: true }]);
  await bob.memory.add("Bob's own secret", { always: true });
  bob.model.script(call("run_js", { code: "typeof n" }), echo);
  expect((await copy.send("Look")).text).toMatch(/^undefined\n.*afresh/);
  expect(JSON.stringify(bob.model.requests)).not.toMatch(/own secret|search_conversations/);
  // Her variables are from before his run.
  ann.model.script(call("run_js", { code: "typeof n" }), echo);
  expect((await own.send("Look")).text).toMatch(/^undefined\n.*afresh/);
});

test("read-only credentials follow live, and fork into their own browser", async ({
  team,
  nats,
}) => {
  const ann = await team.join("Ann");
  const own = await ann.create({ files: { "a.txt": "one" } });
  await own.share();
  const guest = await team.join("Guest", { login: nats.reader });
  expect(await guest.checkServer()).toEqual({ canWrite: false });
  const copy = await guest.open(own.id);
  ann.model.script({ text: "Working on", hold: never });
  void own.send("Go");
  await expect.poll(() => copy.status).toBe("running");
  for (const deed of [() => copy.send("Hi"), () => copy.files.write("b", ""), () => copy.stop()])
    await expect(deed()).rejects.toMatchObject({ code: "read_only" });
  await own.stop();
  await expect.poll(() => copy.status).toBe("idle");
  await expect(copy.send("Hi")).rejects.toMatchObject({ code: "read_only" });

  await expect(guest.rename(own.id, "Mine")).rejects.toMatchObject({ code: "read_only" });
  expect(await titles(guest)).toEqual(["Go"]);

  const fork = await copy.fork();
  guest.line.cut();
  guest.model.script(call("read_file", { path: "a.txt" }), echo);
  expect([fork.shared, (await fork.send("Read")).text]).toEqual([
    false,
    expect.stringContaining("one"),
  ]);
  expect(await titles(ann)).toEqual(["Go"]);
});

test("a reader cannot write by choosing where the server's answers go", async ({ team, nats }) => {
  const ann = await team.join("Ann");
  const own = await ann.create({ files: { "a.txt": "one" } });
  await own.share();
  const [writer, reader] = [await connectTo(nats.writer), await connectTo(nats.reader)];
  const ask = async (connection, subject, body = {}) =>
    (await connection.request(subject, JSON.stringify(body))).json();
  const states = () =>
    Promise.all(
      ["LIST", "LOG", "FILE"].map(
        async (name) =>
          (await ask(writer, `$JS.API.STREAM.INFO.FUMEHOOD_${name}`, { subjects_filter: ">" }))
            .state,
      ),
    );
  const before = await states();
  const heard = writer.subscribe("fumehood.tell.log");
  writer.subscribe("fumehood.ping.writer", { callback: (_, message) => message.respond() });
  await writer.flush();

  const stored = before.flatMap(({ subjects }) => Object.keys(subjects));
  for (const reply of [...stored, "fumehood.tell.log", "$JS.API.STREAM.PURGE.FUMEHOOD_LOG"]) {
    reader.publish("fumehood.ping.writer", "", { reply });
    for (const api of ["$JS.API", "fumehood.read"]) {
      reader.publish(`${api}.STREAM.INFO.FUMEHOOD_LIST`, "", { reply });
      reader.publish(`${api}.STREAM.MSG.GET.FUMEHOOD_LOG`, '{"seq":1}', { reply });
      const config = { deliver_subject: reply, ack_policy: "none" };
      await expect(
        ask(reader, `${api}.CONSUMER.CREATE.FUMEHOOD_LOG`, { stream_name: "FUMEHOOD_LOG", config }),
      ).rejects.toThrow(/Permissions Violation|no responders/);
    }
  }
  await reader.request("fumehood.ping.writer");
  expect((await ask(reader, "fumehood.read.STREAM.INFO.FUMEHOOD_LIST")).state.messages).toBe(1);
  expect([await states(), heard.getReceived()]).toEqual([before, 0]);
  const copy = await (await team.join("Guest", { login: nats.reader })).open(own.id);
  expect(await copy.files.readText("a.txt")).toBe("one");
  await Promise.all([writer.close(), reader.close()]);
});

test("an account that is set up wrongly is named", async ({ team }) => {
  const more = `accounts { OTHER { users: [
    { user: plain, password: p }
    { user: bound, password: p, permissions { publish: "$JS.API.STREAM.INFO.*" } }
  ] } }`;
  const other = await startNats({ more });
  try {
    const check = async (user) =>
      (await team.join("Ann", { login: { ...other.writer, user, password: "p" } })).checkServer();
    await expect(check("plain")).rejects.toThrow("does not have JetStream on");
    await expect(check("bound")).rejects.toThrow("can neither write nor read");
  } finally {
    await other.close();
  }
});

test("a reader gets long logs whole, and sees that a writer has gone", async ({ team, nats }) => {
  const ann = await team.join("Ann");
  const both = [await ann.create(), await ann.create()];
  for (const own of both) await own.share();
  for (let at = 0; at < 60; at++) await both[at % 3 ? 0 : 1].files.write("n.txt", String(at));
  const guest = await team.join("Guest", { login: nats.reader });
  for (const own of both)
    expect(await (await guest.open(own.id)).events()).toEqual(
      (await own.events()).map(({ seq, type }) => expect.objectContaining({ seq, type })),
    );

  const copy = await guest.open(both[0].id);
  ann.model.script({ text: "Working on", hold: never });
  both[0].send("Go").catch(() => {});
  await expect.poll(() => copy.status).toBe("running");
  ann.line.cut();
  await expect.poll(() => copy.status).not.toBe("running");
});

test("unsharing removes it from the server, and keeps the copy whole", async ({ team, nats }) => {
  const [ann, bob, cat] = [await team.join("Ann"), await team.join("Bob"), await team.join("Cat")];
  const own = await ann.create({ files: { "a.txt": "a private line" } });
  await own.share();
  const [his] = [await bob.open(own.id), await cat.open(own.id)];
  await his.files.write("b.txt", "from Bob");
  await own.unshare();
  expect(own.shared).toBe(false);
  expect(await (await team.join("Dan")).list()).toEqual([]);
  await nats.kill();
  expect(await own.files.readText("b.txt")).toBe("from Bob");
  await own.files.write("c.txt", "");

  // Bob never fetched a.txt, and Cat never did anything.
  await expect.poll(() => his.files.list()).toEqual(["b.txt"]);
  await expect.poll(() => cat.list()).toEqual([]);
  await ann.restore(await bob.backup());
});

test("one that is shared again goes on, and a deleted one goes", async ({ team }) => {
  const [ann, bob] = [await team.join("Ann"), await team.join("Bob")];
  const own = await ann.create();
  await own.share();
  const copy = await bob.open(own.id);
  await own.unshare();
  await expect.poll(() => copy.shared).toBe(false);
  await own.files.write("a.txt", "later");
  await own.share();
  await expect.poll(() => copy.files.list()).toEqual(["a.txt"]);

  const fork = await own.fork();
  await ann.delete(own.id);
  await expect.poll(async () => (await bob.list()).map(({ id }) => id)).toEqual([fork.id]);
  expect(await (await (await team.join("Cat")).open(fork.id)).files.readText("a.txt")).toBe(
    "later",
  );
  await ann.delete(fork.id);
  expect([await ann.list(), await (await team.join("Dan")).list()]).toEqual([[], []]);
});

test("what one has unshared stays private, also if another shares their copy", async ({ team }) => {
  const [ann, bob] = [await team.join("Ann"), await team.join("Bob")];
  const own = await ann.create();
  await own.share();
  const copy = await bob.open(own.id);
  await own.unshare();
  await expect.poll(() => copy.shared).toBe(false);
  await copy.share();
  // This comes to Ann after the news of that.
  await (await bob.create()).share();
  await expect.poll(() => ann.list()).toHaveLength(2);
  await (await ann.open(own.id)).files.write("private.txt", "");
  expect(own.shared).toBe(false);
  expect(await (await (await team.join("Cat")).open(own.id)).files.list()).toEqual([]);
});

test("work that is begun while cut off becomes a fork", async ({ team }) => {
  const [ann, bob] = [await team.join("Ann"), await team.join("Bob")];
  const own = await ann.create();
  await own.share();
  ann.line.cut();
  await expect.poll(() => ann.checkServer().catch(({ code }) => code)).toBe("cut_off");
  await own.files.write("a.txt", "offline");
  ann.model.script({ text: "Alone" });
  expect((await own.send("Hello")).text).toBe("Alone");
  await (await bob.open(own.id)).files.write("b.txt", "online");
  ann.line.mend();

  await expect.poll(() => own.files.list()).toEqual(["b.txt"]);
  const forks = (await ann.list()).filter(({ shared }) => !shared);
  expect(forks).toHaveLength(1);
  const fork = await ann.open(forks[0].id);
  expect([await fork.files.list(), await said(fork)]).toEqual([["a.txt"], ["Hello"]]);
  expect((await typesOf(fork, "forked"))[0].cutOff).toContain("cannot be reached");
});

test("a commit whose answer was lost is stored once, and the turn goes on", async ({ team }) => {
  const { sent, tools } = mailTool();
  const ann = await team.join("Ann", { tools, permissions: { mail: "allow" } });
  const own = await ann.create();
  await own.share();
  ann.model.script(
    () => {
      ann.line.isDeaf = true;
      setTimeout(() => [ann.line.cut(), ann.line.mend()], 300);
      return call("mail");
    },
    { text: "Sent" },
  );
  expect([(await own.send("Go")).status, sent.length]).toEqual(["done", 1]);
  const copy = await (await team.join("Bob")).open(own.id);
  expect(await typesOf(copy, "tool_start", "turn_end")).toHaveLength(2);
});

test("a writer that was overtaken starts nothing, and its result is kept in a fork", async ({
  team,
}) => {
  const ending = Promise.withResolvers();
  let calls = 0;
  const run = () => ++calls && ending.promise;
  const options = {
    tools: [{ name: "pay", description: "Pays.", parameters: { type: "object" }, run }],
    permissions: { pay: "allow" },
  };
  const [ann, bob] = [await team.join("Ann", options), await team.join("Bob", options)];
  const own = await ann.create();
  await own.share();
  const copy = await bob.open(own.id);
  ann.model.script({ calls: [1, 2].map((n) => ({ name: "pay", input: { n } })) });
  const outcome = own.send("Go");
  await expect.poll(() => calls).toBe(1);
  ann.line.cut();
  await expect.poll(() => copy.status).toBe("interrupted");
  bob.model.script({ text: "Done" });
  const resumed = copy.resume();
  await expect.poll(() => calls).toBe(2);
  ann.line.mend();
  ending.resolve("receipt 7");
  expect([(await outcome).error.code, (await resumed).status, calls]).toEqual([
    "overtaken",
    "done",
    2,
  ]);
  await expect.poll(() => own.status).toBe("idle");
  expect((await typesOf(own, "tool_result"))[0].output).toContain("outcome unknown");

  const fork = await ann.open((await ann.list()).find(({ shared }) => !shared).id);
  const results = (await typesOf(fork, "tool_result")).map(({ output }) => output);
  expect([fork.status, results]).toEqual([
    "idle",
    ["receipt 7", expect.stringContaining("did not run")],
  ]);
});

test("wrong credentials and a full server each say so, and lose nothing", async ({
  team,
  nats,
}) => {
  const stranger = await team.join("Ann", { login: { ...nats.writer, password: "wrong" } });
  const own = await stranger.create({ files: { "a.txt": "kept" } });
  await expect(own.share()).rejects.toThrow(/127.0.0.1:\d+ did not accept these credentials/);
  await own.files.write("b.txt", "");

  const small = await startNats({ maxBytes: "1MB" });
  const bob = await team.join("Bob", { login: small.writer });
  const large = () => new Uint8Array(randomBytes(2_000_000));
  const tooLarge = await bob.create({ files: { large: large() } });
  await expect(tooLarge.share()).rejects.toMatchObject({ code: "server_full" });
  expect([tooLarge.shared, await tooLarge.files.list()]).toEqual([false, ["large"]]);
  await bob.delete(tooLarge.id);

  const shared = await bob.create();
  await shared.share();
  await expect(shared.files.write("large", large())).rejects.toThrow("has no room");
  const fork = await bob.open((await bob.list()).find((each) => !each.shared).id);
  expect(await fork.files.list()).toEqual(["large"]);
  await shared.unshare();
  await small.close();
});

test("the manual's example shares a conversation", async ({ team, nats }) => {
  const [example] = documented("docs/sharing.md", "js");
  const body = example
    .replace(/^import .*/, "")
    .replace("ws://127.0.0.1:4223", nats.writer.servers);
  const run = new (async () => {}).constructor(
    "{ nats, openPlayground }, model, password",
    `${body}; return playground`,
  );
  const bob = await team.join("Bob");
  const ann = await run(await import("fumehood"), bob.model.options, nats.writer.password);
  await ann.close();
  await expect.poll(() => bob.list()).toHaveLength(1);
  expect(await (await bob.open((await bob.list())[0].id)).files.readText("plan.md")).toBe("# Plan");
});
