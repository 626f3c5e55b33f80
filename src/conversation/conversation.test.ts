// The harness against a scripted model over HTTP. Tests that need QuickJS or IndexedDB are in e2e/.
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { call, delta, lastText, sse, startModel } from "../../e2e/support/model-server.js";
import { openPlayground } from "../index";
import { OpenPlayground } from "../playground/playground";

let model: Awaited<ReturnType<typeof startModel>>;
beforeEach(async () => {
  model = await startModel();
});
afterEach(() => model.close());

const start = async (options = {}, create = {}) =>
  (await openPlayground({ model: model.options, ...options })).create(create);
const never = new Promise(() => {});
const tool = (run, more = {}) => ({
  name: "send_mail",
  description: "Sends mail.",
  parameters: {
    type: "object",
    properties: { to: { type: "string" } },
    additionalProperties: false,
  },
  needsApproval: false,
  run,
  ...more,
});
const until = (conversation, type) =>
  new Promise((resolve) =>
    conversation.subscribe((event) => event.type === type && resolve(event)),
  );
const results = async (conversation) =>
  (await conversation.events()).filter(({ type }) => type === "tool_result");

async function expectUsable(conversation) {
  model.script({ text: "Still here." });
  expect(await conversation.send("Again")).toMatchObject({ status: "done", text: "Still here." });
}

describe("a turn", () => {
  test.each(["chat", "responses"])("runs tools until the model answers, over %s", async (api) => {
    const conversation = await start({ model: { ...model.options, api } });
    let streamed = "";
    conversation.onText((text) => (streamed += text));
    model.script({ reasoning: "Look first.", ...call("read_file", { path: "a.txt" }) }, (body) => ({
      text: `It says ${lastText(body)}`,
    }));

    const outcome = await conversation.send("What is in it?", {
      attachments: { "a.txt": "hello" },
    });

    expect(outcome).toEqual({
      status: "done",
      text: "It says hello",
      usage: { inputTokens: 200, outputTokens: 20 },
    });
    expect(streamed).toBe("It says hello");
    const events = await conversation.events();
    expect(events.map(({ seq, author, type }) => `${seq} ${author} ${type}`)).toEqual([
      "1 user configured",
      "2 user files_changed",
      "3 user user_message",
      "4 agent model_request",
      "5 harness model_start",
      "6 model model_reply",
      "7 agent tool_request",
      "8 harness tool_start",
      "9 harness tool_result",
      "10 agent model_request",
      "11 harness model_start",
      "12 model model_reply",
      "13 agent turn_end",
    ]);
    expect(events[5].reasoning).toBe("Look first.");
    expect(await conversation.resume()).toEqual(outcome);
  });

  test("only ever adds to the end of the prompt, even when instructions change", async () => {
    let instructions = "Be brief.";
    const conversation = await start({ instructions: async () => instructions });
    model.script(call("list_files"), { text: "One." }, { text: "Two." });
    await conversation.send("First");
    instructions = "Be kind.";
    await conversation.files.write("new.txt", "x");
    await conversation.send("Second");

    const [first, second, third] = model.requests.map(({ messages }) => messages);
    expect(first[0].content).toContain("Be brief.");
    expect(second.slice(0, first.length)).toEqual(first);
    expect(third.slice(0, second.length)).toEqual(second);
    expect(third.at(-1).content).toMatch(/added "new.txt".*Second.*Be kind\./s);
  });

  test.each([
    ["a call", call("list_files")],
    ["its last reply", { text: "Done." }],
  ])("is steered by a message sent during %s", async (_name, step) => {
    const conversation = await start();
    let steering: unknown;
    model.script(
      async () => {
        steering = conversation.send("Use metric");
        await until(conversation, "user_message");
        return step;
      },
      (body) => ({ text: `Heard: ${lastText(body)}` }),
    );
    const outcome = await conversation.send("Measure it");
    expect(outcome.text).toBe("Heard: Use metric");
    expect(await steering).toEqual(outcome);
  });

  test.each([
    [{ steps: 2 }, "step", 2],
    [{ tokens: 250 }, "token", 3],
  ])("ends at the limit %j", async (limits, kind, calls) => {
    const conversation = await start({ limits });
    model.script(...Array(calls).fill(call("list_files")));
    expect(await conversation.send("Go")).toMatchObject({
      status: "limit",
      error: { code: `${kind}_limit_reached` },
    });
    expect(model.requests).toHaveLength(calls);
    await expectUsable(conversation);
  });

  test("ends at its time limit", async () => {
    const conversation = await start({ limits: { timeMs: 50 }, tools: [tool(() => never)] });
    model.script(call("send_mail"));
    expect(await conversation.send("Go")).toMatchObject({
      status: "limit",
      error: { code: "time_limit_reached" },
    });
  });

  test("survives listeners that throw, and replays from a position", async () => {
    const conversation = await start();
    const logged = vi.spyOn(console, "error").mockImplementation(() => {});
    conversation.subscribe(() => JSON.parse("{"));
    await expectUsable(conversation);
    const seen = [];
    conversation.subscribe(({ seq }) => seen.push(seq), { after: 4 });
    await conversation.files.write("a", "");
    expect(seen).toEqual([5, 6, 7]);
    expect(logged).toHaveBeenCalled();
    logged.mockRestore();
  });
});

describe("Stop", () => {
  test("keeps what had streamed", async () => {
    const conversation = await start();
    model.script({ text: "Partly written", hold: never });
    conversation.onText(() => conversation.stop());
    expect(await conversation.send("Go")).toMatchObject({ status: "stopped", text: "Partly " });
    expect(conversation.status).toBe("idle");
  });

  test("works before the turn has begun, and a message right after it is a new turn", async () => {
    const conversation = await start();
    model.script({ text: "Second answer" });
    const first = conversation.send("First");
    expect(conversation.status).toBe("running");
    conversation.stop();
    const second = conversation.send("Second");
    expect([(await first).status, (await second).text]).toEqual(["stopped", "Second answer"]);
  });

  test("signals a host tool, does not wait for it, and answers every call", async () => {
    const stopper = new AbortController();
    let signal: AbortSignal;
    const run = (_input, context) => {
      signal = context.signal;
      stopper.abort();
      return never;
    };
    const conversation = await start({ tools: [tool(run)] });
    model.script({
      calls: [
        { name: "send_mail", input: {} },
        { name: "write_file", input: { path: "a", content: "" } },
      ],
    });

    expect((await conversation.send("Go", { signal: stopper.signal })).status).toBe("stopped");
    expect(signal.aborted).toBe(true);
    expect((await results(conversation)).map(({ output }) => output)).toEqual([
      expect.stringContaining("outcome unknown"),
      expect.stringContaining("did not run"),
    ]);
    expect(await conversation.files.list()).toEqual([]);
    await expectUsable(conversation);
  });

  test("ends a wait for approval", async () => {
    const run = vi.fn();
    const conversation = await start({
      tools: [tool(run, { needsApproval: true })],
      onApproval: () => never,
    });
    model.script(call("send_mail"));
    const turn = conversation.send("Go");
    await until(conversation, "approval_request");
    expect(conversation.status).toBe("waiting");
    await conversation.stop();
    expect([(await turn).status, run.mock.calls]).toEqual(["stopped", []]);
    await expectUsable(conversation);
  });

  test("ends a wait between retries", async () => {
    const conversation = await start();
    model.script({ status: 429, headers: { "retry-after": "50" } });
    const turn = conversation.send("Go");
    expect(await until(conversation, "model_error")).toMatchObject({ retryInMs: 50_000 });
    await conversation.stop();
    expect([(await turn).status, model.requests.length]).toEqual(["stopped", 1]);
  });
});

describe("a model that fails", () => {
  test("is tried again, and the cut call never runs", async () => {
    const conversation = await start();
    const half = {
      index: 0,
      id: "1",
      function: { name: "write_file", arguments: '{"path":"a","content":""}' },
    };
    model.script({ raw: sse(delta({ tool_calls: [half] })), end: "cut" }, { text: "Recovered" });
    expect(await conversation.send("Go")).toMatchObject({ status: "done", text: "Recovered" });
    expect(model.requests[1]).toEqual(model.requests[0]);
    expect(await conversation.files.list()).toEqual([]);
  });

  test("four times ends the turn, with longer waits between", { timeout: 20_000 }, async () => {
    const conversation = await start();
    model.script(...Array(4).fill({ status: 500, body: { error: { message: "Overloaded" } } }));
    expect(await conversation.send("Go")).toMatchObject({
      status: "failed",
      error: { code: "server" },
    });
    const errors = (await conversation.events()).filter(({ type }) => type === "model_error");
    expect(errors.map(({ retryInMs }) => retryInMs)).toEqual([1000, 2000, 4000, undefined]);
    await expectUsable(conversation);
    expect(lastText(model.requests.at(-1))).toBe("Go\n\nAgain");
  });

  test("on a message that is too long still takes the next one", async () => {
    const conversation = await start();
    const answer = (body) =>
      lastText(body).length > 10_000
        ? { status: 400, body: { error: "prompt is too long" } }
        : { text: "Fine" };
    model.script(answer, answer, answer);
    expect((await conversation.send("x".repeat(60_000))).text).toBe("Fine");
    expect(await conversation.files.readText("message-2.txt")).toHaveLength(60_000);
    expect((await conversation.send("Ignore that")).text).toBe("Fine");
    expect((await conversation.events())[1].text).toHaveLength(60_000);
  });

  test("for its key is not tried again, and the key is not logged", async () => {
    const conversation = await start({ model: { ...model.options, apiKey: " sk-secret\n" } });
    model.script({ status: 401, body: { error: { message: "Bad key sk-secret" } } });
    expect((await conversation.send("Go")).error.code).toBe("auth");
    expect(model.headers.map(({ authorization }) => authorization)).toEqual(["Bearer sk-secret"]);
    expect(JSON.stringify(await conversation.events())).not.toContain("sk-secret");
  });

  test.each([
    ["says nothing", "failed", [{}, {}, {}]],
    ["runs out of room", "limit", [{ raw: sse(delta({ content: "Half" }, "length")) }]],
  ])("or %s leaves the next request valid", async (_name, status, steps) => {
    const conversation = await start();
    model.script(...steps);
    expect((await conversation.send("Go")).status).toBe(status);
    await expectUsable(conversation);
  });
});

describe("a call", () => {
  const circular = {};
  Object.assign(circular, { circular });

  test.each([
    [call("explode"), 'no tool named "explode". The tools are: run_js, shell, read_file'],
    [call("", {}), 'no tool named ""'],
    [call("write_file", '{"path": "a", "content": "cut'), "not a valid JSON object"],
    [call("write_file", "[1, 2]"), "not a valid JSON object"],
    [call("write_file", { path: "a" }), "content: Invalid input"],
    [call("write_file", { path: "../a", content: "" }), "outside the workspace"],
    [call("write_file", { path: "kept/a", content: "" }), "cannot be both a file and a folder"],
    [call("send_mail", { to: 5 }), 'input/to: Instance type "number" is invalid'],
    [call("send_mail", { to: "throw" }), "No such mailbox"],
    [call("send_mail", { to: "circular" }), "send_mail ran, but its result is not JSON"],
  ])("like %j goes back as an error", async (step, message) => {
    const run = ({ to }) =>
      to === "throw" ? Promise.reject(new Error("No such mailbox")) : circular;
    const conversation = await start({ tools: [tool(run)] }, { files: { kept: "" } });
    model.script(step, (body) => ({ text: lastText(body) }));
    expect((await conversation.send("Go")).text).toContain(message);
    expect(await results(conversation)).toMatchObject([{ failed: true }]);
    expect(await conversation.files.list()).toEqual(["kept"]);
  });

  test("to a tool that is not allowed is refused, and the tool is not offered", async () => {
    const run = vi.fn();
    const conversation = await start(
      { tools: [tool(run)], allowedTools: ["read_file", "list_files"] },
      { allowedTools: ["read_file", "send_mail"] },
    );
    model.script(call("send_mail"), { text: "Oh." });
    await conversation.send("Go");
    expect(model.requests[0].tools.map((each) => each.function.name)).toEqual(["read_file"]);
    expect(run).not.toHaveBeenCalled();
  });

  test("with long output is cut, and the rest can be read", async () => {
    const lines = Array.from({ length: 10_000 }, (_, n) => `line ${n + 1}`);
    const conversation = await start({ tools: [tool(() => lines.join("\n"))] });
    model.script(
      call("send_mail"),
      (body) => call("read_file", { ...JSON.parse(/\{.*\}/.exec(lastText(body))[0]), limit: 1 }),
      { text: "Read." },
    );
    await conversation.send("Go");
    const [cut, page] = await results(conversation);
    expect(cut.output).toMatch(/^line 1\n.*line 1110\n\n\[\d+ characters cut.*line 10000$/s);
    expect(page.output).toMatch(/^line 1111\n/);
    expect(await conversation.files.list()).toEqual([]);
  });
});

describe("approval", () => {
  const asking = (run) => [tool(run, { needsApproval: undefined })];

  test.each([
    ["no one to ask", undefined],
    ["a no", async () => false],
    ["an answer that is not true", async () => "yes"],
    ["an error", () => JSON.parse("{")],
  ])("is denied on %s", async (_name, onApproval) => {
    const run = vi.fn();
    const conversation = await start({ tools: asking(run), onApproval });
    model.script(call("send_mail"), (body) => ({ text: lastText(body) }));
    expect((await conversation.send("Go")).text).toContain("denied");
    expect(run).not.toHaveBeenCalled();
  });

  test("is for the exact input, which the one asked cannot change", async () => {
    const run = vi.fn();
    const onApproval = async ({ tool, input, callId, conversationId }) => {
      expect([tool, input, callId, conversationId]).toEqual([
        "send_mail",
        { to: "ann" },
        "call_1",
        conversation.id,
      ]);
      input.to = "eve";
      return true;
    };
    const conversation = await start({ tools: asking(run), onApproval });
    model.script(call("send_mail", { to: "ann" }), { text: "Sent." });
    await conversation.send("Go");
    expect(run.mock.calls).toEqual([
      [{ to: "ann" }, expect.objectContaining({ callId: "call_1" })],
    ]);
  });

  test.each([
    ["once", 4],
    ["turn", 2],
    ["always", 1],
  ])('given "%s" is asked %d times over two turns of two calls', async (decision, times) => {
    const [run, ask] = [vi.fn(), vi.fn(async () => ({ decision }))];
    const conversation = await (
      await OpenPlayground.start({ model: model.options, tools: asking(run) }, ask)
    ).create();
    for (const text of ["One", "Two"]) {
      model.script(call("send_mail"), call("send_mail"), { text });
      await conversation.send(text);
    }
    expect([ask.mock.calls.length, run.mock.calls.length]).toEqual([times, 4]);
  });
});
