// Spans, totals and their export, from real turns against a scripted server.
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { call, delta, gate, sse, startModel } from "../../../e2e/support/model-server.js";
import { openPlayground } from "../../index";
import { SCRIPTED_HOST } from "../../log/events";
import { flatten, traceOf } from "../../log/trace";
import { totalsOf } from "../../log/trace-totals";
import { scriptedFetch } from "../../models/scripted";
import { Tracer } from "./tracer";

let model: Awaited<ReturnType<typeof startModel>>;
beforeEach(async () => {
  model = await startModel();
});
afterEach(() => model.close());

const pay = { name: "pay", description: "Pays.", parameters: {}, run: () => "Paid" };
/** A command passes if it is "true". Any code calls `pay`. */
const sandbox = {
  name: "test",
  description: "For tests.",
  network: false,
  create: async ({ host }) => ({
    async run({ code, command }) {
      if (code) await host.pay({});
      return { exitCode: command === "false" ? 1 : 0, stdout: "", stderr: "", files: {} };
    },
    delete: async () => {},
  }),
};
const open = (more = {}) =>
  openPlayground({ model: model.options, tools: [pay], sandboxes: [sandbox], ...more });
const start = async (more = {}) => (await open(more)).create();
const rootsOf = (conversation) => new Tracer(conversation).load();
const outline = (spans, depth = 0) =>
  spans.flatMap(({ kind, status, children }) => [
    `${"  ".repeat(depth)}${kind} ${status}`,
    ...outline(children, depth + 1),
  ]);
const verdict = (decision) => ({ text: JSON.stringify({ decision, reason: "Because" }) });
const prices = { "scripted-a": { input: 2, cachedInput: 1, output: 10 } };

function expectCountedOnce(root, { usage }) {
  const { input, output } = totalsOf(root).tokens;
  expect({ inputTokens: input, outputTokens: output }).toEqual(usage);
}

test("a turn has its host calls, reviews, approvals and children, counted once", async () => {
  const playground = await open({ permissions: { pay: "review" }, onApproval: async () => true });
  const conversation = await playground.create();
  model.script(call("run_js", { code: "pay" }), verdict("ask"), call("delegate", { task: "Pay" }));
  model.script(call("pay"), verdict("deny"), { text: "Could not" }, { text: "Done" });
  const outcome = await conversation.send("Go");
  const roots = await rootsOf(conversation);
  expect(outline(roots)).toEqual([
    "turn done",
    "  model done",
    "  tool done",
    "    host done",
    "      review done",
    "      approval done",
    "  model done",
    "  tool done",
    "    child done",
    "      model done",
    "      tool denied",
    "        review denied",
    "      model done",
    "  model done",
  ]);
  expectCountedOnce(roots[0], outcome);
  for (const { start, end, children } of flatten(roots[0]))
    for (const child of children) expect(start <= child.start && child.end <= end).toBe(true);

  const [imported] = await rootsOf(await (await open()).import(await conversation.export()));
  expect(outline([imported])).toEqual(outline(roots));
  expectCountedOnce(imported, outcome);

  const [alone] = traceOf(conversation.journal);
  expect(flatten(alone).filter(({ missing }) => missing)).toMatchObject([
    { kind: "child", children: [] },
  ]);
  expectCountedOnce(alone, outcome);
  expect(totalsOf(alone, prices)).toMatchObject({ calls: 4, unnamed: 1 });
});

test("a goal holds its turns, checks and verifier, across a pause", async () => {
  const conversation = await start();
  model.script({ text: "Working on", hold: gate().hold });
  const pursuing = conversation.pursue({ objective: "Go", checkCommand: "true", rubric: "Good" });
  await vi.waitFor(() => expect(model.requests).toHaveLength(1));
  expect(outline(await rootsOf(conversation))).toEqual([
    "goal open",
    "  turn open",
    "    model open",
  ]);
  await conversation.stop();
  await pursuing;
  expect((await rootsOf(conversation))[0].status).toBe("paused");

  model.script({ text: "Done" }, { text: '{"pass":true}' });
  const outcome = await conversation.resume();
  const roots = await rootsOf(conversation);
  expect(outline(roots)).toEqual([
    "goal done",
    "  turn stopped",
    "    model stopped",
    "  turn done",
    "    model done",
    "  check done",
    "  child done",
    "    model done",
  ]);
  expectCountedOnce(roots[0], outcome);
  expect(totalsOf(roots[0])).toMatchObject({ calls: 3, uncounted: 1 });
});

test("an attempt has only its own spans, also when it is resumed or continued", async () => {
  const conversation = await start();
  model.script({ text: "Hello" }, ...[1, 2].map(() => ({ text: "Working on", hold: gate().hold })));
  await conversation.send("Hi");
  const pursuing = conversation.pursue({ objective: "Go", checkCommand: "true", attempts: 2 });
  await vi.waitFor(() => expect(model.requests).toHaveLength(3));
  await conversation.stop();
  await pursuing;

  const { hold, release } = gate();
  model.script({ text: "Is done", hold }, { text: "Is done", hold }, { text: "Later" });
  const resuming = conversation.resume();
  await vi.waitFor(() => expect(model.requests).toHaveLength(5));
  expect((await rootsOf(conversation))[1].children.map(({ status }) => status)).toEqual([
    "open",
    "open",
  ]);
  release();
  const outcome = await resuming;
  const { key } = (await conversation.events()).find(({ type }) => type === "child_start");
  await (await conversation.child(key)).send("More");

  const [, goal] = await rootsOf(conversation);
  const attempt = [
    "  child done",
    "    turn stopped",
    "      model stopped",
    "    turn done",
    "      model done",
    "    check done",
  ];
  expect(outline([goal])).toEqual(["goal done", ...attempt, ...attempt]);
  expectCountedOnce(goal, outcome);
});

test("a rewind and a fork into a turn add no spans, and what was undone is marked", async () => {
  const conversation = await start({ permissions: { pay: "allow" } });
  model.script(call("pay"), { text: "Done" }, { text: "Again" }, { text: "Summary" });
  await conversation.send("Go");
  const { seq } = (await conversation.events()).find(({ type }) => type === "tool_start");
  expect(outline(await rootsOf(await conversation.fork({ at: seq })))).toEqual([
    "turn stopped",
    "  model done",
    "  tool unknown",
  ]);
  await conversation.rewind({ to: seq });
  await conversation.send("More");
  await conversation.compact();
  const roots = await rootsOf(conversation);
  expect(outline(roots)).toEqual([
    "turn done",
    "  model done",
    "  tool done",
    "  model done",
    "turn done",
    "  model done",
    "summary done",
  ]);
  expect(roots[0].children.map(({ undone }) => undone)).toEqual([undefined, undefined, true]);
});

test("a log that names itself as its child has an end", () => {
  const events = [
    { type: "user_message", text: "Go" },
    { type: "child_start", key: "self", role: "subagent", title: "Self" },
  ].map((body, at) => ({ ...body, seq: at + 1, time: at }));
  const log = { id: "self", events };
  expect(outline(traceOf(log, new Map([["self", log]])))).toEqual([
    "turn open",
    "  child open",
    "    child open",
  ]);
});

test("cost follows the prices, and what is not known is no zero", async () => {
  const conversation = await start();
  const usage = {
    prompt_tokens: 1000,
    completion_tokens: 100,
    prompt_tokens_details: { cached_tokens: 400 },
  };
  model.script({ text: "One", usage }, { raw: sse(delta({ content: "Two" }, "stop"), "[DONE]") });
  model.script({ status: 401 });
  await conversation.send("Counted");
  await conversation.configure({ model: { ...model.options, name: "constructor" } });
  await conversation.send("Estimated");
  await conversation.send("Refused");
  const fetch = scriptedFetch(() => ({ text: "Hi" }));
  await conversation.configure({
    model: { baseURL: `https://${SCRIPTED_HOST}`, name: "scripted-a", fetch },
  });
  await conversation.send("Scripted");

  const roots = await rootsOf(conversation);
  const [counted, estimated, refused, scripted] = roots.map((root) => totalsOf(root, prices));
  expect(counted).toMatchObject({
    tokens: { input: 1000, cached: 400, output: 100 },
    cost: 0.0026,
    estimated: false,
  });
  expect(totalsOf(roots[0], { "scripted-a": { input: 2, output: 10 } }).cost).toBe(0.003);
  expect(estimated).toMatchObject({ estimated: true, unpriced: ["constructor"] });
  expect([refused.tokens, refused.uncounted, scripted.scripted]).toEqual([undefined, 1, true]);
  expect([estimated.cost, refused.cost, scripted.cost]).toEqual([undefined, undefined, undefined]);
});

test("the export is OTLP JSON, with content only if asked", async () => {
  const conversation = await start({ permissions: { pay: "allow" } });
  model.script(call("pay", { to: "private" }), call("delegate", { task: "private" }), {
    text: "private",
  });
  model.script({ text: "private" }, { status: 400, body: { error: { message: "private" } } });
  await conversation.send("private");
  await conversation.send("private too");
  const exported = async (options) =>
    JSON.parse(await conversation.exportTrace(options)).resourceSpans[0].scopeSpans[0];
  const values = ({ attributes }) =>
    Object.fromEntries(attributes.map(({ key, value }) => [key, value]));

  const { spans, schemaUrl } = await exported({ prices });
  expect(schemaUrl).toBe("https://opentelemetry.io/schemas/1.41.0");
  expect(JSON.stringify(spans)).not.toContain("private");
  const ids = spans.map(({ spanId }) => spanId);
  expect(
    spans.map(({ name, kind, parentSpanId }) => [name, kind, ids.indexOf(parentSpanId)]),
  ).toEqual([
    ["invoke_agent fumehood", 1, -1],
    ["chat scripted-a", 3, 0],
    ["execute_tool pay", 1, 0],
    ["chat scripted-a", 3, 0],
    ["execute_tool delegate", 1, 0],
    ["invoke_agent subagent", 1, 4],
    ["chat scripted-a", 3, 5],
    ["chat scripted-a", 3, 0],
    ["invoke_agent fumehood", 1, -1],
    ["chat scripted-a", 3, 8],
  ]);
  for (const { traceId, spanId, startTimeUnixNano, endTimeUnixNano } of spans)
    expect([traceId, spanId, startTimeUnixNano, endTimeUnixNano].join()).toMatch(
      /^[\da-f]{32},[\da-f]{16},\d{19},\d{19}$/,
    );
  expect([new Set(ids).size, new Set(spans.map(({ traceId }) => traceId)).size]).toEqual([10, 2]);
  expect(values(spans[1])).toMatchObject({
    "gen_ai.operation.name": { stringValue: "chat" },
    "gen_ai.usage.input_tokens": { intValue: "100" },
    "gen_ai.response.finish_reasons": { arrayValue: { values: [{ stringValue: "tool_call" }] } },
    "server.address": { stringValue: "127.0.0.1" },
    "fumehood.cost": { doubleValue: 0.0003 },
  });
  expect(spans.filter((span) => values(span)["gen_ai.usage.input_tokens"])).toHaveLength(4);
  expect([spans[9].status, values(spans[9])["error.type"]]).toEqual([
    { code: 2 },
    { stringValue: "bad_request" },
  ]);

  const first = (await exported({ at: 3, content: true })).spans;
  expect(first.map(({ spanId }) => spanId)).toEqual(ids.slice(0, 8));
  expect(JSON.parse(values(first[3])["gen_ai.input.messages"].stringValue)).toEqual([
    { role: "user", parts: [{ type: "text", content: "private" }] },
    {
      role: "assistant",
      parts: [{ type: "tool_call", id: "call_1", name: "pay", arguments: { to: "private" } }],
    },
    { role: "tool", parts: [{ type: "tool_call_response", id: "call_1", response: "Paid" }] },
  ]);

  await expect(conversation.exportTrace({ at: 999 })).rejects.toThrow("There is no event 999");
  await expect(
    conversation.exportTrace({ prices: { a: { input: -1, output: 1 } } }),
  ).rejects.toThrow("prices.a.input");
});
