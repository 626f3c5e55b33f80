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
