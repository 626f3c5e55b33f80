// What becomes of calls when the user speaks or stops, against a scripted model over HTTP.
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { call, gate, lastText, startModel } from "../../../e2e/support/model-server.js";
import { playParts } from "../../../e2e/support/parts.js";
import { chatView } from "../../log/chat";
import { cutOffOf } from "../../log/tool-calls";
import { OpenPlayground } from "../../playground/playground";

let model: Awaited<ReturnType<typeof startModel>>;
beforeEach(async () => {
  model = await startModel();
});
afterEach(() => model.close());

const NO = "No, do not delete it";
const start = async (options = {}) =>
  (await OpenPlayground.start({ model: model.options, ...options })).create();
const tool = (name, run = () => "Ran", more = {}) => ({
  name,
  description: "",
  parameters: {},
  needsApproval: false,
  run: vi.fn(run),
  ...more,
});
const calling = (...names) => ({ calls: names.map((name) => ({ name, input: {} })) });
const echo = (body) => ({ text: lastText(body) });
const lastResult = ({ messages }) => messages.findLast(({ role }) => role === "tool").content;
const untilAsked = (count) => vi.waitFor(() => expect(model.requests).toHaveLength(count));
const order = ({ journal }) =>
  chatView(journal.events).items.map((item) => item.call?.request.name ?? item.text ?? item.type);
const cutOffs = ({ journal }) =>
  journal.events.flatMap((event) => (event.type === "tool_result" ? [event.cutOff] : []));

/** Its code calls the host tools that it names, until one fails. */
const sandbox = {
  name: "pretend",
  description: "",
  network: false,
  create: async ({ host }) => ({
    async run({ code }, { signal }) {
      const ended = { exitCode: 1, stdout: "", stderr: "", files: {} };
      try {
        for (const name of code.split(" ")) await host[name]({});
        return { ...ended, exitCode: 0 };
      } catch (error) {
        return { ...ended, stderr: error.message, ...(signal.aborted && { stoppedBy: "abort" }) };
      }
    },
    async delete() {},
  }),
};

test("a message sent while the model writes keeps every call of that reply from running", async () => {
  const remove = tool("remove");
  const conversation = await start({ tools: [remove] });
  const { hold, release } = gate();
  model.script({ text: "Deleting", hold, ...calling(...Array(6).fill("remove")) }, echo);
  const outcome = conversation.send("Tidy up");
  await untilAsked(1);
  await conversation.post(NO);
  release();
  expect(await outcome).toMatchObject({ status: "done", text: NO });
  expect(remove.run).not.toHaveBeenCalled();
  expect(lastResult(model.requests[1])).toMatch(/did not run.*fits\.$/);
  expect(order(conversation).slice(0, 4)).toEqual(["Tidy up", "Deleting", NO, "remove"]);
});

test("a call that has started ends, the next does not start, and the model can ask again", async () => {
  const [slow, remove] = [
    tool("slow", async () => void (await conversation.post("Go on"))),
    tool("remove"),
  ];
  const conversation = await start({ tools: [slow, remove] });
  model.script(calling("slow", "remove"), calling("remove"), { text: "Done" });
  await conversation.send("Tidy up");
  expect(cutOffs(conversation)).toEqual([undefined, "stopped", undefined]);
  expect(remove.run).toHaveBeenCalledOnce();
});

test("a message withdraws the question about a call", async () => {
  const remove = tool("remove", undefined, { needsApproval: true });
  const onApproval = vi.fn(() => new Promise(() => {}));
  const conversation = await start({ tools: [remove], onApproval });
  model.script(calling("remove", "remove"), echo);
  void conversation.send("Tidy up");
  await vi.waitFor(() => expect(onApproval).toHaveBeenCalled());
  expect((await conversation.send(NO)).text).toBe(NO);
  expect(onApproval.mock.calls.map(([{ signal }]) => signal.aborted)).toEqual([true]);
  expect(remove.run).not.toHaveBeenCalled();
});

test("running code makes no further host call", async () => {
  const [slow, remove] = [
    tool("slow", async () => void (await conversation.post(NO))),
    tool("remove"),
  ];
  const conversation = await start({ tools: [slow, remove], sandboxes: [sandbox] });
  model.script(call("run_js", { code: "slow remove" }), echo);
  await conversation.send("Tidy up");
  expect(remove.run).not.toHaveBeenCalled();
  expect(lastResult(model.requests[1])).toMatch(/did not run.*already made: 1/s);
});

test("subagents at any depth hear the message before their next call", async () => {
  const remove = tool("remove");
  const conversation = await start({ tools: [remove] });
  const { hold, release } = gate();
  playParts(model, {
    Top: [call("delegate", { task: "Middle" })],
    Middle: [call("delegate", { task: "Bottom" })],
    Bottom: [{ text: "Deleting", hold, ...calling("remove") }],
  });
  const outcome = conversation.send("Top");
  await untilAsked(3);
  await conversation.post(NO);
  release();
  await outcome;
  expect(remove.run).not.toHaveBeenCalled();
  expect(lastText(model.requests[3])).toMatch(/^The user has just said[^\n]*\nNo, do not/);
});

test("Stop leaves a host call's outcome unknown, and its run stopped", async () => {
  const slow = tool("slow", () => new Promise(() => {}));
  const conversation = await start({ tools: [slow], sandboxes: [sandbox] });
  model.script(call("run_js", { code: "slow" }));
  void conversation.send("Go");
  await vi.waitFor(() => expect(slow.run).toHaveBeenCalled());
  await conversation.stop();
  expect(cutOffs(conversation)).toEqual(["unknown", "stopped"]);
});

test("a call that times out has an unknown outcome, and one that throws has failed", async () => {
  const slow = tool("slow", () => new Promise(() => {}), { timeoutMs: 1 });
  const conversation = await start({ tools: [slow, tool("broken", () => JSON.parse("{"))] });
  model.script(calling("slow", "broken"), { text: "Oh" });
  await conversation.send("Go");
  expect(cutOffs(conversation)).toEqual(["unknown", undefined]);
});

test.each([
  ["The user stopped the turn. The call had started, so: outcome unknown.", "unknown"],
  [
    "[stderr]\nStopped\nThe run was stopped. Its changes to files and variables were discarded.",
    "stopped",
  ],
  [
    "Exit code 1.\n[host calls already made: 1]\npay(): It had started, so: outcome unknown.",
    undefined,
  ],
])("an earlier release's result %j reads as %s", (output, cutOff) => {
  expect(cutOffOf({ failed: true, output })).toBe(cutOff);
});
