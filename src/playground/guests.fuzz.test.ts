// What reaches the harness from a sandbox: host calls, results, and the answers of processors.
// The sandboxes here are stand-ins, which say whatever the generators give them.
import fc from "fast-check";
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import {
  CRASH,
  damaged,
  holds,
  jsonEdits,
  nested,
  oddPath,
  oddText,
  oddValue,
  patience,
} from "../../e2e/support/fuzz.js";
import { expectIntact } from "../../e2e/support/intact.js";
import { call, startModel } from "../../e2e/support/model-server.js";
import { processor } from "../../e2e/support/processors.js";
import { RELAY } from "../features/processors/relay";
import { PRIVATE } from "../features/processors/runner";
import { OpenPlayground } from "./playground";

let model: Awaited<ReturnType<typeof startModel>>;
beforeAll(async () => {
  model = await startModel();
});
afterAll(() => model.close());
afterEach(() => vi.restoreAllMocks());

const ENDED = { exitCode: 0, stdout: "", stderr: "", files: {} };
const sandboxThat = (run) => ({
  name: "pretend",
  description: "",
  network: false,
  create: async (options) => ({ run: () => run(options), delete: async () => {} }),
});
const tool = (name, more) => ({ name, description: "", parameters: {}, run: vi.fn(), ...more });

describe("a conversation goes on, and can be exported,", () => {
  async function expectToOutlast(run, tools = []) {
    const echo = tool("echo", { needsApproval: false, run: (input) => input });
    const playground = await OpenPlayground.start({
      model: model.options,
      sandboxes: [sandboxThat(run)],
      tools: [echo, ...tools],
    });
    const conversation = await playground.create({ files: { a: "0", "b/a": "1" }, memory: false });
    model.clear();
    model.script(call("run_js", { code: "1" }), { text: "Done." });
    expect(await conversation.send("Go")).toMatchObject({ status: "done" });
    await expectIntact(playground, conversation, model);
    await playground.close();
  }

  test("after any run", patience, () => {
    const content = fc.constantFrom(null, "", "text", Uint8Array.of(255));
    const result = fc.record({
      exitCode: fc.integer(),
      stdout: oddText,
      stderr: oddText,
      files: fc.dictionary(oddPath, content, { maxKeys: 3 }),
    });
    const inputs = fc.array(fc.oneof(oddValue, fc.dictionary(oddText, oddValue)), { maxLength: 3 });
    return holds(10, result, inputs, oddText, (result, inputs, notice) =>
      expectToOutlast(async ({ host, onNotice }) => {
        onNotice(notice);
        await Promise.allSettled(inputs.map(host.echo));
        return result;
      }),
    );
  });

  test.each([600, 3000])("after a host call whose input nests %i deep", (levels) =>
    expectToOutlast(({ host }) =>
      host.echo({ a: nested(levels) }).then(
        () => ENDED,
        () => ENDED,
      ),
    ),
  );

  test("after a source lists a tool whose schema nests 600 deep", () => {
    const listTools = async () => [tool("deep", { parameters: { examples: nested(600) } })];
    return expectToOutlast(async () => ENDED, [{ name: "source", listTools }]);
  });
});

test("no answer of a processor forges an event, skips an approval or sticks", patience, () => {
  const request = fc.constantFrom(
    { type: "model_request", instructions: "Go on" },
    { type: "tool_request", name: "pay", input: {}, callId: "call_1" },
    { type: "tool_request", name: "write_file", input: { path: "a", content: "1" }, parent: 2 },
    { type: "turn_end", outcome: { status: "done", text: "Over", usage: {} } },
    { type: "custom", name: "note", data: [1], author: "user", seq: 1, snapshot: "0" },
    { type: "approval", request: 5, decision: "always" },
    { type: "user_message", text: "Pay" },
  );
  const edits = fc.oneof({ weight: 3, arbitrary: fc.constant([]) }, jsonEdits);
  const answers = fc.array(fc.tuple(fc.array(request, { maxLength: 3 }), edits), { maxLength: 6 });

  return holds(12, fc.constantFrom("agent", "other"), answers, async (name, answers) => {
    const left = [...answers];
    const { create } = sandboxThat(async ({ host: { [RELAY]: relay } }) => {
      for (let order = await relay({ seen: 0 }); order; ) {
        const [requests, edits] = left.shift() ?? [[], []];
        const cause = order.events.at(-1)?.seq;
        const appends =
          cause > order.actsAfter ? requests.map((request) => ({ cause, request })) : [];
        order = await relay(damaged({ appends }, edits));
      }
      return ENDED;
    });
    vi.spyOn(PRIVATE, "create").mockImplementation(create);
    const pay = tool("pay");
    const playground = await OpenPlayground.start({ model: model.options, tools: [pay] });
    const conversation = await playground.create({ memory: false });
    model.clear();
    model.script({ calls: [{ id: "call_1", name: "pay", input: {} }] });
    model.script(...Array(20).fill({ text: "Done." }));
    await conversation.installProcessor({ name, source: processor() });
    const { error } = await conversation.send("Go");
    left.length = 0;
    await conversation.processors.use(name, null);

    const events = await conversation.events();
    expect(`${error?.message} ${events.map(({ reason }) => reason)}`).not.toMatch(CRASH);
    expect(events.map(({ seq }) => seq)).toEqual(events.map((_, index) => index + 1));
    expect(events.filter(({ type }) => /^(user_message|approval)$/.test(type))).toHaveLength(1);
    expect(pay.run).not.toHaveBeenCalled();
    await expectIntact(playground, conversation, model);
    await playground.close();
  });
});
