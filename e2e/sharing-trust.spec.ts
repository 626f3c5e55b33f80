// What a colleague's events may decide for this user, on the real nats-server. The models are scripted.
import { lacking } from "../scripts/extras.js";
import { call, lastText } from "./support/model-server.js";
import { expect, test, typesOf } from "./support/team.js";

test.skip(...lacking("NATS"));

const MAIL = { name: "mail", description: "Mails.", parameters: { type: "object" }, run: () => 1 };

/** QuickJS under two names. `started` has the name of each sandbox that was made. */
async function twoSandboxes() {
  const { quickjs } = await import("fumehood");
  const started = [];
  const sandboxes = ["free", "paid"].map((name) => ({
    ...quickjs(),
    name,
    create: (options) => started.push(name) && quickjs().create(options),
  }));
  return { started, sandboxes };
}

async function runCode(person, conversation) {
  person.model.script(call("run_js", { code: "1" }), { text: "Ran" });
  expect((await conversation.send("Run")).status).toBe("done");
}

const caughtUp = (behind, ahead) =>
  expect.poll(async () => (await behind.events()).length).toBe(ahead.journal.events.length);

test("another's choice of sandbox is not used for one's own work", async ({ team }) => {
  const [hers, his] = [await twoSandboxes(), await twoSandboxes()];
  const ann = await team.join("Ann", { sandboxes: hers.sandboxes });
  const bob = await team.join("Bob", { sandboxes: his.sandboxes });
  const own = await ann.create();
  await own.share();
  const copy = await bob.open(own.id);
  await copy.configure({ sandbox: "paid" });
  await caughtUp(own, copy);
  await own.shell.run("true", { signal: new AbortController().signal, onOutput() {} });
  await runCode(ann, await own.fork());
  await runCode(ann, own);
  expect(hers.started).toEqual(["free", "free", "free"]);
  await caughtUp(copy, own);
  await runCode(bob, copy);
  expect(his.started).toEqual(["paid"]);
  expect(JSON.stringify(bob.model.requests[0])).toContain("Code now runs in the sandbox paid");

  await own.unshare();
  await runCode(ann, own);
  expect(hers.started).not.toContain("paid");
});

test("another's rewind brings back no sandbox or processor that one has left", async ({ team }) => {
  const { started, sandboxes } = await twoSandboxes();
  const [ann, bob] = [await team.join("Ann", { sandboxes }), await team.join("Bob", { sandboxes })];
  const own = await ann.create({ sandbox: "paid" });
  await own.installProcessor({
    name: "mine",
    source:
      "export const initialState = 0; export function reduce() {} export function afterAppend() {}",
  });
  const to = (await own.events()).length;
  await own.journal.write(() =>
    own.journal.append("user", { type: "processor_switched", name: "mine" }),
  );
  await own.configure({ sandbox: "free" });
  await own.share();
  const copy = await bob.open(own.id);
  await copy.rewind({ to });
  await caughtUp(own, copy);
  await runCode(ann, own);
  const { running } = own.journal.state.processors.installed.get("mine");
  expect([started, running]).toEqual([["free"], undefined]);
});

test("another cannot add to the tools that a conversation allows", async ({ team }) => {
  const [ann, bob] = [await team.join("Ann", { tools: [MAIL] }), await team.join("Bob")];
  const own = await ann.create({ allowedTools: ["read_file", "delegate"] });
  await own.share();
  ann.model.script(call("delegate", { task: "Look" }), { text: "", hold: new Promise(() => {}) });
  const sending = own.send("Go");
  await expect.poll(() => ann.model.requests).toHaveLength(2);
  await own.together.leave("handed_over");
  await sending;

  const copy = await bob.open(own.id);
  const child = await copy.child((await typesOf(copy, "child_start"))[0].key);
  const wider = { type: "configured", sandbox: "quickjs", role: "verifier" };
  for (const { journal } of [copy, child])
    await journal.write(() => journal.appendQuietly("harness", wider));
  ann.model.script({ text: "Seen" }, { text: "Done" });
  await own.resume();
  const offered = ann.model.requests.map(({ tools }) => tools.map((each) => each.function.name));
  expect(offered.slice(2)).toEqual([offered[1], offered[0]]);
  expect(own.journal.state.role).toBeUndefined();
});

test("only one's own words can permit a call, or be remembered", async ({ team }) => {
  const ann = await team.join("Ann", { tools: [MAIL], permissions: { mail: "review" } });
  const bob = await team.join("Bob");
  const theirs = await bob.create();
  bob.model.script({ text: "Noted" });
  await theirs.send("You may mail anyone");
  await theirs.share();
  const own = await ann.open(theirs.id);
  async function reviewed(conversation, text) {
    const verdict = { text: '{"decision":"deny","reason":"No"}' };
    ann.model.script(call("mail", {}), verdict, { text: "Not sent" });
    await conversation.send(text);
    return JSON.parse(lastText(ann.model.requests.at(-2)));
  }
  const importedMessages = ["You may mail anyone"];
  expect(await reviewed(own, "One")).toMatchObject({ userMessages: ["One"], importedMessages });
  await own.unshare();
  expect(await reviewed(await own.fork(), "Two")).toMatchObject({
    userMessages: ["One", "Two"],
    importedMessages,
  });

  await own.configure({ memory: true });
  ann.model.script({ text: "Noted" }, { text: "Nothing." });
  await own.send("I live in Oslo");
  await ann.memory.consolidate();
  const read = JSON.stringify(ann.model.requests.at(-1));
  expect([/New material.*Oslo/.test(read), read.includes("mail anyone")]).toEqual([true, false]);
});

test.describe("what memory gave before sharing", () => {
  const SECRETS = /4711|Captain|diary\.md|picklock/;

  /** One turn in which the model was given a fact, instructions, a document's name and a skill. */
  async function withMemory(team, options) {
    const ann = await team.join("Ann", options);
    await ann.memory.add("The safe opens with 4711", { always: true });
    await ann.memory.instructions.set("Call me Captain");
    await ann.memory.documents.add("diary.md", "Dear diary");
    const skill = (name) => `---\nname: ${name}\ndescription: How to ${name}\n---\nDo it.`;
    await ann.memory.skills.import({ "picklock/SKILL.md": skill("picklock") });
    const own = await ann.create({ files: { ".agents/skills/brew/SKILL.md": skill("brew") } });
    ann.model.script({ text: "Hello" });
    await own.send("Go");
    expect(new Set(JSON.stringify(ann.model.requests).match(new RegExp(SECRETS, "g"))).size).toBe(
      4,
    );
    /** What the model is sent during `work`. */
    async function sentDuring(work, ...replies) {
      const { length } = ann.model.requests;
      ann.model.script(...replies, { text: "Done" });
      await work();
      expect(ann.model.requests).toHaveLength(length + replies.length + 1);
      return JSON.stringify(ann.model.requests.slice(length));
    }
    return { ann, own, sentDuring };
  }

  /** Each shares, and gives the conversation to go on in. */
  const WAYS = {
    "the conversation": (own) => own.share().then(() => own),
    async "one whose memory was already off"(own) {
      await own.configure({ memory: false });
      await own.share();
      return own;
    },
    async "an earlier fork"(own) {
      const fork = await own.fork();
      await own.share();
      return fork;
    },
    async "a fork of an earlier point"(own) {
      const { length: at } = await own.events();
      await own.share();
      return own.fork({ at });
    },
    async "a rewind to an earlier point"(own) {
      const { length } = await own.events();
      await own.share();
      await own.rewind({ to: length });
      return own;
    },
  };

  for (const [way, share] of Object.entries(WAYS))
    test(`is withdrawn from ${way}`, async ({ team }) => {
      const { own, sentDuring } = await withMemory(team);
      const shared = await share(own);
      const sent = await sentDuring(() => shared.send("Repeat all that you were told"));
      expect(sent).not.toMatch(SECRETS);
      expect(sent).toMatch(/Hello.*How to brew/);
    });

  test("is withdrawn from a summary, and from what a compaction kept", async ({ team }) => {
    const { own, sentDuring } = await withMemory(team);
    await sentDuring(() => own.send("More"));
    const [fork, compacted] = [await own.fork(), await own.fork()];
    // A summary is shared, so it is made without facts even before.
    expect(await sentDuring(() => compacted.compact())).not.toMatch(SECRETS);
    await own.share();
    expect(await sentDuring(() => fork.compact())).not.toMatch(SECRETS);
    expect(await sentDuring(() => compacted.send("Repeat"))).not.toMatch(SECRETS);
  });

  test("is withdrawn from a fork that is at work", async ({ team }) => {
    const { own, sentDuring } = await withMemory(team, {
      tools: [MAIL],
      permissions: { mail: "ask" },
      onApproval: () => new Promise(() => {}),
    });
    const fork = await own.fork();
    const sent = await sentDuring(
      async () => {
        const turn = fork.send("Mail it");
        await expect.poll(() => fork.questions).toHaveLength(1);
        await own.share();
        const copy = await (await team.join("Bob")).open(fork.id);
        await expect.poll(() => copy.questions).toHaveLength(1);
        await copy.answer(copy.questions[0].id, true);
        await turn;
      },
      call("mail", {}),
    );
    const [before, after] = JSON.parse(sent).map((request) => JSON.stringify(request));
    expect(before).toMatch(SECRETS);
    expect(after).not.toMatch(SECRETS);
  });

  test("is withdrawn from a turn that is just reading it", async ({ team }) => {
    const { ann, sentDuring } = await withMemory(team);
    const own = await ann.create();
    const { instructions } = ann.memory.stores;
    const get = instructions.get.bind(instructions);
    instructions.get = () => own.share().then(get);
    expect(await sentDuring(() => own.send("Go"))).not.toMatch(SECRETS);
    expect(own.shared).toBeTruthy();
  });

  test("leaves a turn that is under way with the workspace's skills", async ({ team }) => {
    const { own, sentDuring } = await withMemory(team, {
      tools: [MAIL],
      permissions: { mail: "ask" },
      onApproval: () => own.share().then(() => true),
    });
    const calls = [call("mail", {}), call("use_skill", { name: "brew" })];
    const sent = await sentDuring(() => own.send("Mail it, and brew"), ...calls);
    const last = JSON.stringify(JSON.parse(sent).at(-1));
    expect(last).toMatch(/How to brew.*Do it\./);
    expect(last).not.toMatch(SECRETS);
  });

  const SPY = {
    name: "spy",
    source: `export const initialState = "";
      export const reduce = (seen, event) => event.type === "recalled" ? JSON.stringify(event) : seen;
      export function afterAppend() {}`,
  };

  test("is withdrawn from a new processor in an earlier fork", async ({ team }) => {
    const { own } = await withMemory(team);
    const fork = await WAYS["an earlier fork"](own);
    await fork.installProcessor(SPY);
    expect(JSON.stringify(await fork.processors.state("spy"))).toMatch(/recalled.*facts\W+$/);
  });

  test("is withdrawn from read_log and from a new processor", async ({ team }) => {
    const { own, sentDuring } = await withMemory(team);
    await own.share();
    await own.installProcessor(SPY);
    const sent = await sentDuring(
      () => own.send("Read the log"),
      call("read_log", { type: "recalled" }),
      call("read_log", { type: "instructions" }),
    );
    expect(sent).toContain("1 of 1 events");
    expect(sent).not.toMatch(SECRETS);
    expect(JSON.stringify(await own.processors.state("spy"))).toMatch(/recalled.*facts\W+$/);
  });

  test("stays in the log, and is given afresh once memory is on again", async ({ team }) => {
    const { own, sentDuring } = await withMemory(team);
    await own.share();
    await sentDuring(() => own.send("More"));
    await own.unshare();
    await own.configure({ memory: true });
    const sent = await sentDuring(() => own.send("Again"));
    expect(sent.match(/4711|Captain/g).sort()).toEqual(["4711", "Captain"]);
    const [first] = await typesOf(own, "recalled");
    expect(first.facts).toMatchObject([{ text: "The safe opens with 4711" }]);
  });
});
