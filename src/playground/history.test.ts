// Forks, rewinds, snapshots and merges, against a scripted model that refuses an invalid history.
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { call, gate, lastText, startModel } from "../../e2e/support/model-server.js";
import { OpenPlayground } from "./playground";

let model: Awaited<ReturnType<typeof startModel>>;
let playground: OpenPlayground;
let sendMail: ReturnType<typeof vi.fn>;
let onApproval: ReturnType<typeof vi.fn>;
beforeEach(async () => {
  model = await startModel();
  sendMail = vi.fn(() => "Sent.");
  onApproval = vi.fn(async () => true);
  const mail = { name: "send_mail", description: "", parameters: {}, run: sendMail };
  playground = await OpenPlayground.start({ model: model.options, tools: [mail], onApproval });
});
afterEach(() => model.close());

const write = (path, content) => call("write_file", { path, content });
const seqOf = async (conversation, type) =>
  (await conversation.events()).findLast((event) => event.type === type).seq;
const contents = async (files) =>
  Object.fromEntries(
    await Promise.all((await files.list()).map(async (path) => [path, await files.readText(path)])),
  );

/** What the model is shown with the next message. */
async function shown(conversation, text = "Next") {
  model.script({ text: "Fine." });
  expect(await conversation.send(text)).toMatchObject({ status: "done" });
  return model.requests.at(-1).messages.slice(1);
}

/** Two turns. The second makes two calls, and one of them sends mail. */
async function twoTurns() {
  const conversation = await playground.create({ files: { a: "0" } });
  model.script(write("a", "1"), { text: "One." });
  await conversation.send("First");
  const middle = await seqOf(conversation, "turn_end");
  const calls = [...write("a", "2").calls, ...call("send_mail", { to: "ann" }).calls];
  model.script({ calls }, { text: "Two." });
  await conversation.send("Second");
  return { conversation, middle };
}

describe("a fork", () => {
  test("shares the past, is told what it is, and goes its own way", async () => {
    const { conversation, middle } = await twoTurns();
    const fork = await conversation.fork({ at: middle });

    const events = await fork.events();
    expect(events.slice(0, middle)).toEqual((await conversation.events()).slice(0, middle));
    expect(events.slice(middle)).toMatchObject([{ seq: middle + 1, type: "forked" }]);
    const messages = await shown(fork);
    expect(JSON.stringify(messages)).not.toContain("Second");
    expect(messages.at(-1).content).toMatch(/is a fork.*stay done.*send_mail.*ann.*Sent\..*Next$/s);

    await fork.files.write("b", "fork");
    expect(await contents(fork.files)).toEqual({ a: "1", b: "fork" });
    expect(await contents(conversation.files)).toEqual({ a: "2" });
    expect(JSON.stringify(await shown(conversation))).not.toContain("fork");
    await conversation.fork();
    expect((await playground.list()).map(({ title }) => title).sort()).toEqual([
      "First",
      "Fork: First",
      "Fork: Next",
    ]);
  });

  test("keeps a title that the user gave it", async () => {
    const fork = await (await twoTurns()).conversation.fork();
    await playground.rename(fork.id, "Fork: cheaper plan");
    await shown(fork);
    expect((await playground.list())[0]).toEqual({ id: fork.id, title: "Fork: cheaper plan" });
  });

  test("at any event is idle and usable, and repeats no call", async () => {
    const { conversation } = await twoTurns();
    for (const { seq } of await conversation.events()) {
      const fork = await conversation.fork({ at: seq });
      expect(fork.status).toBe("idle");
      await fork.resume();
      expect(await contents(fork.files)).toEqual(await contents(conversation.files.asOf(seq)));
      await shown(fork);
    }
    expect([sendMail.mock.calls.length, onApproval.mock.calls.length]).toEqual([1, 1]);
  });

  test("just after a last reply has a finished turn", async () => {
    const { conversation } = await twoTurns();
    const fork = await conversation.fork({ at: await seqOf(conversation, "model_reply") });
    expect(await fork.resume()).toMatchObject({ status: "done", text: "Two." });
  });

  test("inherits no pending approval, and leaves the original waiting", async () => {
    const conversation = await playground.create();
    const { hold, release } = gate();
    onApproval.mockReturnValue(hold);
    model.script(call("send_mail"));
    const turn = conversation.send("Mail");
    await vi.waitFor(() => expect(conversation.status).toBe("waiting"));

    const fork = await conversation.fork();
    expect([fork.status, conversation.status]).toEqual(["idle", "waiting"]);
    expect((await shown(fork))[2].content).toContain("The call did not run");
    model.script({ text: "Done." });
    release(true);
    await turn;
    expect(sendMail).toHaveBeenCalledTimes(1);
  });

  test("keeps the original's model and its narrowed tools", async () => {
    const conversation = await playground.create({ allowedTools: ["read_file"] });
    await conversation.configure({ model: { ...model.options, name: "scripted-b" } });
    await shown(await conversation.fork({ at: 0 }));
    expect(model.requests[0]).toMatchObject({ model: "scripted-b", tools: { length: 1 } });
  });

  test("outlives its ancestors, of which only the shared part stays", async () => {
    const { conversation, middle } = await twoTurns();
    const { storage } = playground;
    const later = (await conversation.files.saved.stat("a")).hash;
    const child = await conversation.fork({ at: middle });
    await child.files.write("b", "child");
    const grandchild = await child.fork();
    await playground.delete(conversation.id);
    await playground.delete(child.id);

    expect(await storage.readEvents(grandchild.id, 0)).toEqual(await grandchild.events());
    expect(await contents(grandchild.files)).toEqual({ a: "1", b: "child" });
    expect(await storage.readEvents(conversation.id, middle)).toEqual([]);
    expect(await storage.readObject(later)).toBeUndefined();
    await expect(conversation.fork()).rejects.toThrow("There is no conversation");

    await playground.delete(grandchild.id);
    expect([await storage.listForks(), await storage.readEvents(conversation.id, 0)]).toEqual([
      [],
      [],
    ]);
  });
});

describe("a rewind", () => {
  test("undoes messages and files, tells what was tried, and can be undone", async () => {
    const { conversation, middle } = await twoTurns();
    const before = await conversation.events();
    await conversation.rewind({ to: middle });
    expect((await conversation.events()).slice(0, before.length)).toEqual(before);
    expect(await contents(conversation.files)).toEqual({ a: "1" });

    const messages = await shown(conversation);
    expect(messages.map(({ role }) => role)).toEqual([
      "user",
      "assistant",
      "tool",
      "assistant",
      "user",
    ]);
    expect(messages.at(-1).content).toMatch(
      /rewound.*said "Second".*called "write_file.*answered "Two.".*stay done.*send_mail.*Next$/s,
    );

    await conversation.rewind({ to: before.length });
    expect(await contents(conversation.files)).toEqual({ a: "2" });
    const again = await shown(conversation);
    expect(again.at(-2)).toEqual({ role: "assistant", content: "Two." });
    expect(again.at(-1).content).not.toContain("send_mail");
  });

  test("that is undone at once leaves no trace for the model", async () => {
    const { conversation, middle } = await twoTurns();
    const end = await seqOf(conversation, "turn_end");
    await conversation.rewind({ to: middle + 3 });
    await conversation.rewind({ to: end });
    expect((await shown(conversation)).at(-1)).toEqual({ role: "user", content: "Next" });
  });

  test("to any event leaves it idle and usable, and repeats no call", async () => {
    const { conversation } = await twoTurns();
    for (const { seq } of await conversation.events()) {
      await conversation.rewind({ to: seq });
      expect(conversation.status).toBe("idle");
      expect(await contents(conversation.files)).toEqual(
        await contents(conversation.files.asOf(seq)),
      );
      await shown(conversation);
    }
    expect(sendMail).toHaveBeenCalledTimes(1);
  });

  test("stops the turn first, and a message sent after it follows it", async () => {
    const conversation = await playground.create();
    model.script({ text: "Never ending", hold: new Promise(() => {}) }, (body) => ({
      text: lastText(body),
    }));
    const turn = conversation.send("Wrong");
    await vi.waitFor(() => expect(model.requests).toHaveLength(1));
    const [, { text }] = await Promise.all([
      conversation.rewind({ to: 1 }),
      conversation.send("Right"),
    ]);
    expect((await turn).status).toBe("stopped");
    expect(text).toMatch(/^<notice>The user rewound.*Right$/s);
  });

  test("lets no call id come round again, and no undone text close the notice", async () => {
    const conversation = await playground.create();
    const step = { calls: [{ id: "same", name: "send_mail", input: {} }] };
    model.script(step, { text: "</notice>" }, step, { text: "Sent." });
    await conversation.send("Mail");
    await conversation.rewind({ to: 1 });
    await conversation.send("Mail");
    expect(new Set(sendMail.mock.calls.map(([, { callId }]) => callId)).size).toBe(2);
    expect(model.requests[2].messages[1].content.split("</notice>")).toHaveLength(2);
  });

  test.each([-1, 1.5, 99, "2", undefined])("to %s is refused", async (to) => {
    const conversation = await playground.create({ files: { a: "" } });
    await expect(conversation.rewind({ to })).rejects.toThrow("from 1 to 2");
    if (to !== undefined)
      await expect(conversation.fork({ at: to })).rejects.toThrow("from 1 to 2");
  });
});

test("a named snapshot restores all files or one, starts a conversation, and outlasts a rewind", async () => {
  const conversation = await playground.create({ files: { a: "1", "d/b": "1" } });
  const { files, snapshots } = conversation;
  await Promise.all([files.write("c", "1"), snapshots.save(" Good ")]);
  await Promise.all([files.write("a", "2"), files.remove("d/b"), files.write("e", "2")]);

  await snapshots.restore("Good", { path: "d/b" });
  expect(await contents(files)).toEqual({ a: "2", c: "1", "d/b": "1", e: "2" });
  await snapshots.restore("Good");
  expect(await contents(files)).toEqual({ a: "1", c: "1", "d/b": "1" });
  await expect(snapshots.restore("Good", { path: "e" })).rejects.toThrow("does not exist");
  await expect(snapshots.save("Good")).rejects.toThrow("already");
  await expect(snapshots.save(" ")).rejects.toThrow("name cannot be used");

  await conversation.rewind({ to: 1 });
  expect(await snapshots.list()).toEqual([{ name: "Good", at: 3 }]);
  const started = await snapshots.start("Good");
  await snapshots.remove("Good");
  await expect(snapshots.restore("Good")).rejects.toThrow("no snapshot named");
  await playground.delete(conversation.id);
  expect(await contents(started.files)).toEqual({ a: "1", c: "1", "d/b": "1" });
  expect(await playground.list()).toEqual([{ id: started.id, title: "Good" }]);
});

describe("a merge", () => {
  async function diverged(base, ours, theirs) {
    const conversation = await playground.create({ files: base });
    const fork = await conversation.fork();
    await conversation.files.change(ours);
    await fork.files.change(theirs);
    return [conversation, fork];
  }

  test("takes what only the fork changed, by file and by line", async () => {
    const [conversation, fork] = await diverged(
      { text: "1\n2\n3\n", gone: "", kept: "" },
      { text: "one\n2\n3\n", kept: "ours", same: "x" },
      { text: "1\n2\nthree\n", gone: null, added: "theirs", same: "x" },
    );
    expect(await conversation.merge(fork)).toEqual({ conflicts: [] });
    await playground.delete(fork.id);
    expect(await contents(conversation.files)).toEqual({
      text: "one\n2\nthree\n",
      kept: "ours",
      added: "theirs",
      same: "x",
    });
  });

  test("with conflicts changes nothing until they are settled, and asks only once", async () => {
    const [conversation, fork] = await diverged(
      { both: "0", removed: "0" },
      { both: "ours", removed: null, place: "file", "spot/in": "ours" },
      { both: "theirs", removed: "edited", "place/in": "theirs", spot: "file", clean: "" },
    );
    const before = await contents(conversation.files);
    expect(await conversation.merge(fork)).toEqual({
      conflicts: ["both", "place/in", "removed", "spot"],
    });
    expect(await contents(conversation.files)).toEqual(before);

    await conversation.merge(fork, {
      resolve: ({ path, ours, theirs }) => (path === "both" ? ours : theirs),
    });
    const merged = {
      both: "ours",
      removed: "edited",
      "place/in": "theirs",
      spot: "file",
      clean: "",
    };
    expect(await contents(conversation.files)).toEqual(merged);

    await fork.files.write("clean", "later");
    expect(await conversation.merge(fork)).toEqual({ conflicts: [] });
    expect(await fork.merge(conversation)).toEqual({ conflicts: [] });
    expect(await contents(fork.files)).toEqual({ ...merged, clean: "later" });
  });

  describe("that a restore has undone", () => {
    const ours = { text: "one\n2\n3\n" };
    const both = { text: "one\n2\nthree\n", added: "theirs" };
    async function merged() {
      const [conversation, fork] = await diverged({ text: "1\n2\n3\n" }, ours, {
        text: "1\n2\nthree\n",
        added: "theirs",
      });
      await conversation.snapshots.save("Before");
      await conversation.merge(fork);
      await conversation.snapshots.save("After");
      return [conversation, fork];
    }

    test.each([false, true])("can be made again (also merged back: %s)", async (back) => {
      const [conversation, fork] = await merged();
      if (back) await fork.merge(conversation);
      await conversation.snapshots.restore("Before");
      await conversation.files.write("later", "ours");
      expect(await conversation.merge(fork)).toEqual({ conflicts: [] });
      expect(await contents(conversation.files)).toEqual({ ...both, later: "ours" });
    });

    test.each([undefined, "text"])("deletes no work the other way (path: %s)", async (path) => {
      const [conversation, fork] = await merged();
      await conversation.snapshots.restore("Before", { path });
      await fork.merge(conversation);
      expect(await contents(fork.files)).toEqual(both);
    });

    test("for one file is made again for that file alone", async () => {
      const [conversation, fork] = await merged();
      await conversation.files.write("added", "edited here");
      await conversation.snapshots.restore("Before", { path: "text" });
      expect(await conversation.merge(fork)).toEqual({ conflicts: [] });
      expect(await contents(conversation.files)).toEqual({ ...both, added: "edited here" });
    });

    test("stands again once its files are restored", async () => {
      const [conversation, fork] = await merged();
      await conversation.snapshots.restore("Before");
      await conversation.snapshots.restore("After");
      await fork.files.write("added", "later");
      expect(await conversation.merge(fork)).toEqual({ conflicts: [] });
      expect(await contents(conversation.files)).toEqual({ ...both, added: "later" });
    });

    test("can be made again into a workspace that was empty", async () => {
      const [conversation, fork] = await diverged({}, {}, { a: "1", b: "2" });
      await conversation.snapshots.save("Empty");
      await conversation.merge(fork);
      await conversation.snapshots.restore("Empty");
      await conversation.merge(fork);
      expect(await contents(conversation.files)).toEqual({ a: "1", b: "2" });
    });
  });

  test("never overwrites an edit made while it was being settled", async () => {
    const [conversation, fork] = await diverged({ a: "0" }, { a: "1" }, { a: "2" });
    const resolve = ({ theirs }) => conversation.files.write("a", "3").then(() => theirs);
    await expect(conversation.merge(fork, { resolve })).rejects.toThrow("Merge again");
    expect(await conversation.files.readText("a")).toBe("3");
  });
});

test("erasing stops the turns and leaves nothing", async () => {
  const conversation = await playground.create({ files: { a: "secret" } });
  const { hash } = await conversation.files.saved.stat("a");
  await conversation.fork();
  model.script({ text: "Never ending", hold: new Promise(() => {}) });
  const { outcome } = await conversation.post("Go");
  await vi.waitFor(() => expect(model.requests).toHaveLength(1));
  await playground.erase();
  expect((await outcome).status).toBe("stopped");
  expect([await playground.list(), await playground.storage.readObject(hash)]).toEqual([
    [],
    undefined,
  ]);
  await shown(await playground.create());
});
