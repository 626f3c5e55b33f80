// Each request that the scripted server got, against the one that is rebuilt from the log.
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { call, gate, startModel } from "../../../e2e/support/model-server.js";
import { openPlayground } from "../../index";
import { flatten } from "../../log/trace";
import { Journal } from "../../loop/journal";
import { requestOf } from "./request";
import { Tracer } from "./tracer";

let model: Awaited<ReturnType<typeof startModel>>;
beforeEach(async () => {
  model = await startModel();
});
afterEach(() => model.close());

const tool = (name, more = {}) => ({
  name,
  description: `Does ${name}.`,
  parameters: { properties: { to: { type: "string" }, 2: { type: "number" } } },
  needsApproval: false,
  run: () => `${name} ran`,
  ...more,
});
const refusal = (message, status = 400) => ({ status, body: { error: { message } } });

async function rebuilt(conversation) {
  const tracer = new Tracer(conversation);
  const spans = (await tracer.load()).flatMap((root) => flatten(root)).filter((span) => span.model);
  return Promise.all(spans.map((span) => requestOf(tracer, span)));
}

/** The server keeps bodies parsed. Their lengths show that writing them out again changes nothing. */
function received() {
  const bodies = model.requests.map((body) => JSON.stringify(body));
  expect(bodies.map((body) => String(Buffer.byteLength(body)))).toEqual(
    model.headers.map((headers) => headers["content-length"]),
  );
  return bodies;
}

describe.each(["chat", "responses", "messages"])("over %s, the exact request", (api) => {
  let playground: Awaited<ReturnType<typeof openPlayground>>;
  const options = (more = {}) => ({ ...model.options, api, ...more });
  const start = async (more = {}) => {
    playground = await openPlayground({ model: options(), ...more });
    return playground.create();
  };
  async function expectExact(conversation, count, sent = received()) {
    expect(sent).toHaveLength(count);
    for (const each of [conversation, await playground.import(await conversation.export())])
      expect((await rebuilt(each)).map(({ body, problem }) => body ?? problem)).toEqual(sent);
  }

  test("with reasoning, calls, a retry, steering and changed instructions", async () => {
    let instructions = "Be brief ✓";
    const conversation = await start({ instructions: () => instructions });
    const { hold, release } = gate();
    model.script(
      { ...call("write_file", { path: "é.txt", content: "😀\ud800" }), reasoning: "Hm" },
      refusal("Busy", 503),
      async () => {
        await conversation.post("And this");
        release();
        return { text: "One", hold };
      },
      { text: "Two" },
      { text: "Three" },
    );
    await conversation.send("Go");
    instructions = "Be long";
    await conversation.send("More");
    await expectExact(conversation, 5);
  });

  test("after compactions, a rewind and a fork", async () => {
    const conversation = await start();
    model.script({ text: "One" }, { text: "Two" }, { text: "A summary" }, { text: "Three" });
    await conversation.send("First");
    const point = (await conversation.events()).length;
    await conversation.send("Second");
    await conversation.compact();
    await conversation.send("Third");
    await conversation.rewind({ to: point });
    model.script(
      { text: "Four" },
      refusal("prompt is too long"),
      { text: "Shorter" },
      { text: "Five" },
    );
    await conversation.send("Again");
    const fork = await conversation.fork();
    expect((await fork.send("Forked")).text).toBe("Five");
    await expectExact(fork, 8);
  });

  test("after find_tools, and a change of tools, of model and to a small one", async () => {
    let tools = Array.from({ length: 200 }, (_, index) => tool(`report_${index}`));
    const conversation = await start({ tools: [{ name: "Shop", listTools: async () => tools }] });
    model.script(call("find_tools", { query: "report_77" }), call("report_77"), { text: "One" });
    await conversation.send("Go");
    tools = [tool("report_77", { description: "Is new." })];
    for (const more of [
      {},
      { name: "b" },
      { small: true },
      { api: api === "chat" ? "responses" : "chat" },
    ]) {
      await conversation.configure({ model: options(more) });
      model.script({ text: "Next" });
      await conversation.send("More");
    }
    await expectExact(conversation, 7);
  });

  test("without a field that the server refused, in a step or in a summary", async () => {
    const conversation = await start();
    const refuse = refusal("Unknown: stream_options, 'include', thinking.type");
    const thinking = { types: { adaptive: { supported: true } } };
    const ids = ["scripted-a", "b", "c"];
    model.about["/v1/models"] = { data: ids.map((id) => ({ id, capabilities: { thinking } })) };
    model.script(
      refuse,
      { text: "One" },
      { text: "Two" },
      refuse,
      { text: "Summary" },
      { text: "Three" },
    );
    await conversation.send("Go");
    await conversation.send("More");
    await conversation.configure({ model: options({ name: "b" }) });
    await conversation.compact();
    await conversation.configure({ model: options({ name: "c" }) });
    await conversation.send("Last");
    await expectExact(
      conversation,
      4,
      received().filter((_, at) => at !== 0 && at !== 3),
    );
  });

  test("in a child, and of reviews there and in its parent", async () => {
    const tools = [tool("pay", { needsApproval: true })];
    const conversation = await start({ tools, permissions: { pay: "review" } });
    const allow = { text: '{"decision":"allow","reason":"Asked for"}' };
    model.script(call("pay"), allow, call("delegate", { task: "Pay" }));
    model.script(call("pay", { to: "x" }), allow, { text: "Paid" }, { text: "Done" });
    await conversation.send("Pay twice");
    await expectExact(conversation, 7);

    const { key } = (await conversation.events()).find(({ type }) => type === "child_start");
    expect((await rebuilt(await conversation.child(key)))[1].problem).toContain(
      "It quotes the user",
    );
  });
});

test("only what has changed is logged, and never a key or a query", async () => {
  const parameters = { properties: {} };
  const tools = [tool("a", { parameters })];
  const baseURL = `${model.options.baseURL}?token=query-secret`;
  const playground = await openPlayground({
    model: { ...model.options, baseURL, apiKey: "key-secret" },
    tools: [{ name: "Shop", listTools: async () => tools }],
  });
  const conversation = await playground.create();
  model.script(
    call("a"),
    { text: "One" },
    { text: "Two" },
    refusal("Bad key-secret query-secret", 401),
  );
  await conversation.send("Go");
  await conversation.send("More");
  tools.push(tool("b"));
  await conversation.send("Last");

  const events = await conversation.events();
  const [first, ...later] = events
    .filter(({ type }) => type === "model_start")
    .map(({ sent }) => sent);
  expect(Object.keys(first)).toEqual(["system", "prefix", "tools"]);
  expect(later.slice(0, 2)).toEqual([undefined, undefined]);
  expect(later[2].tools).toEqual(
    expect.arrayContaining(["read_file", "a", expect.objectContaining({ name: "b" })]),
  );
  expect(events.filter((event) => event.sent)).toHaveLength(2);
  expect(Object.isFrozen(parameters)).toBe(false);
  const all = [
    events,
    await rebuilt(conversation),
    await conversation.exportTrace({ content: true }),
  ];
  expect(JSON.stringify(all)).not.toContain("-secret");
});

test("a log from another version says what cannot be trusted", async () => {
  const conversation = await (await openPlayground({ model: model.options })).create();
  model.script({ text: "One" }, { text: "Two" }, { text: "Summary" });
  await conversation.send("Go");
  await conversation.send("More");
  await conversation.compact();
  const edited = async (edit) => {
    const events = (await conversation.events()).map(edit);
    const journal = new Journal("old", { readEvents: async () => events });
    await journal.refresh();
    return rebuilt({ journal, files: conversation.files, extensions: conversation.extensions });
  };

  for (const { problem } of await edited(({ sent, basis, ...event }) => event))
    expect(problem).toContain("kept too little");
  const [step, , summary] = await edited((event) => ({
    ...event,
    sent: event.sent && { ...event.sent, system: 1 },
    basis: event.basis && { ...event.basis, checksum: 1 },
  }));
  expect(step.caveats).toEqual([expect.stringContaining("not the system prompt that was sent")]);
  expect(summary.problem).toContain("words it differently");
});
