// Each case is a form that some server sends. All are scripted here.
import fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import { delta, sse } from "../../e2e/support/model-server.js";
import { complete } from "./complete";
import { STALL_MS } from "./stream";

const prompt = {
  system: "s",
  messages: [{ role: "user", text: "hi" }],
  tools: ["a", "b"].map((name) => ({ name, description: "", parameters: {} })),
};

function replyTo(
  body,
  {
    api = "chat",
    messages = prompt.messages,
    onDelta = () => {},
    baseURL = "http://127.0.0.1/v1",
  } = {},
) {
  const options = {
    baseURL,
    name: "m",
    api,
    fetch: async () => new Response(body),
  };
  return complete(options, { ...prompt, messages }, new AbortController().signal, onDelta);
}

const stream = (pieces, close = true) =>
  new ReadableStream({
    start(output) {
      for (const piece of pieces)
        output.enqueue(typeof piece === "string" ? new TextEncoder().encode(piece) : piece);
      if (close) output.close();
    },
  });

const fragment = (index, id, name, args) =>
  delta({ tool_calls: [{ index, id, function: { name, arguments: args } }] });
const finish = (reason = "tool_calls") => delta({}, reason);
const _ = undefined;

afterEach(() => vi.useRealTimers());

describe("calls in Chat Completions", () => {
  const one = [["a", { x: 1 }]];
  const two = [...one, ["b", { y: 2 }]];
  const twice = [...one, ["a", { x: 2 }]];

  test.each([
    [
      "as specified",
      two,
      [
        fragment(0, "1", "a", ""),
        fragment(0, _, _, '{"x":'),
        fragment(0, _, _, "1}"),
        fragment(1, "2", "b", '{"y":2}'),
      ],
    ],
    [
      "interleaved",
      two,
      [
        fragment(0, "1", "a", '{"x"'),
        fragment(1, "2", "b", '{"y"'),
        fragment(0, _, _, ":1}"),
        fragment(1, _, _, ":2}"),
      ],
    ],
    [
      "whole, with no index (Gemini)",
      two,
      [fragment(_, "1", "a", '{"x":1}'), fragment(_, "2", "b", '{"y":2}')],
    ],
    [
      "in pieces, with no index",
      two,
      [
        fragment(_, "1", "a", '{"x"'),
        fragment(_, _, _, ":1}"),
        fragment(_, "2", "b", ""),
        fragment(_, _, _, '{"y":2}'),
      ],
    ],
    [
      "interleaved by id alone",
      two,
      [
        fragment(_, "1", "a", '{"x"'),
        fragment(_, "2", "b", '{"y"'),
        fragment(_, "1", _, ":1}"),
        fragment(_, "2", _, ":2}"),
      ],
    ],
    [
      "all at index 0 (Ollama)",
      twice,
      [fragment(0, "1", "a", '{"x":1}'), fragment(0, "2", "a", '{"x":2}')],
    ],
    [
      "all at index 0, with empty ids",
      twice,
      [fragment(0, "", "a", '{"x":1}'), fragment(0, "", "a", '{"x":2}')],
    ],
    [
      "all with one id",
      twice,
      [fragment(0, "1", "a", '{"x":1}'), fragment(0, "1", "a", '{"x":2}')],
    ],
    [
      "with one id at two indexes",
      twice,
      [fragment(0, "1", "a", '{"x":1}'), fragment(1, "1", "a", '{"x":2}')],
    ],
    [
      "the first with no arguments and no id",
      [
        ["a", {}],
        ["b", { y: 2 }],
      ],
      [fragment(0, _, "a", ""), fragment(0, _, "b", '{"y":2}')],
    ],
    [
      "the whole call again, without its id",
      one,
      [fragment(0, "1", "a", '{"x":1}'), fragment(0, _, "a", '{"x":1}')],
    ],
    [
      "a new id on every piece, one of them a brace in a string",
      [["a", { x: " {" }]],
      [fragment(0, "1", "a", '{"x":"'), fragment(0, "2", "a", " {"), fragment(0, "3", "a", '"}')],
    ],
    [
      "two with no arguments and no ids",
      [
        ["a", {}],
        ["b", {}],
      ],
      [fragment(0, _, "a", ""), fragment(0, _, "b", "")],
    ],
    [
      "only in a last message, after text",
      one,
      [
        delta({ content: "Hi" }),
        {
          choices: [
            {
              message: {
                content: "Hi",
                tool_calls: [{ function: { name: "a", arguments: '{"x":1}' } }],
              },
            },
          ],
        },
      ],
    ],
    ["counted from 1", one, [fragment(1, "1", "a", '{"x"'), fragment(1, _, _, ":1}")]],
    [
      "an index that counts fragments",
      one,
      [fragment(0, "1", "a", ""), fragment(1, _, _, '{"x"'), fragment(2, _, _, ":1}")],
    ],
    ["arguments as an object (llama.cpp)", one, [fragment(0, "1", "a", { x: 1 })]],
    ["arguments encoded twice", one, [fragment(0, "1", "a", JSON.stringify('{"x":1}'))]],
    ["no arguments", [["a", {}]], [fragment(0, "1", "a", null)]],
    [
      "nulls and empty strings for what is unchanged",
      one,
      [fragment(0, "1", "a", null), fragment(0, null, null, '{"x"'), fragment(0, "", "", ":1}")],
    ],
    [
      "the id and name on every piece",
      one,
      [fragment(0, "1", "a", '{"x"'), fragment(0, "1", "a", ":1}"), fragment(0, "1", "a", "")],
    ],
    [
      "the name on every piece, and no id",
      one,
      [fragment(0, _, "a", '{"x"'), fragment(0, _, "a", ":1}"), fragment(0, _, "a", "")],
    ],
    [
      "a new id on every piece",
      one,
      [fragment(0, "1", "a", '{"x"'), fragment(0, "2", _, ":"), fragment(0, "3", "a", "1}")],
    ],
    [
      "the name after the arguments",
      one,
      [fragment(0, "1", _, '{"x":1}'), fragment(0, _, "a", "")],
    ],
    [
      "the name in pieces",
      [["run_js", { x: 1 }]],
      [fragment(0, "1", "run_", ""), fragment(0, _, "js", ""), fragment(0, _, _, '{"x":1}')],
    ],
    [
      "a leading {}",
      one,
      [fragment(0, "1", "a", "{}"), fragment(0, _, _, '{"x"'), fragment(0, _, _, ":1}")],
    ],
    ["a trailing {}", one, [fragment(0, "1", "a", '{"x":1}'), fragment(0, _, _, "{}")]],
    [
      "everything so far in each piece",
      one,
      [fragment(0, "1", "a", '{"x'), fragment(0, _, _, '{"x":'), fragment(0, _, _, '{"x":1}')],
    ],
    [
      "the whole call again at the end",
      one,
      [fragment(0, "1", "a", '{"x"'), fragment(0, _, _, ":1}"), fragment(0, "1", "a", '{"x":1}')],
    ],
    [
      "a piece that looks like a repeat",
      [["a", { x: { x: 1 } }]],
      [fragment(0, "1", "a", '{"x":'), fragment(0, _, _, '{"x":1}'), fragment(0, _, _, "}")],
    ],
    [
      "the old function_call",
      one,
      [delta({ function_call: { name: "a" } }), delta({ function_call: { arguments: '{"x":1}' } })],
    ],
    ["an empty fragment", one, [fragment(0, "1", "a", '{"x":1}'), fragment(1, _, _, _)]],
    [
      "a broken call before a good one",
      [
        ["a", '{"x":'],
        ["a", { x: 2 }],
      ],
      [fragment(0, "1", "a", '{"x":'), fragment(0, "2", "a", '{"x":2}')],
    ],
  ])("%s", async (_name, expected, chunks) => {
    const { toolCalls } = await replyTo(sse(...chunks, finish()));
    expect(toolCalls.map(({ name, input }) => [name, input])).toEqual(expected);
    expect(new Set(toolCalls.map(({ callId }) => callId).filter(Boolean)).size).toBe(
      expected.length,
    );
  });

  test('are kept when the finish reason is "stop"', async () => {
    const reply = await replyTo(
      sse(delta({ content: "On it." }), fragment(0, "1", "a", "{}"), finish("stop")),
    );
    expect(reply).toMatchObject({ text: "On it.", toolCalls: [{ callId: "1", name: "a" }] });
  });

  test("get a new id when theirs restarts at every step (Kimi)", async () => {
    const messages = [...prompt.messages, { role: "tool", callId: "a:0", text: "" }];
    const { toolCalls } = await replyTo(sse(fragment(0, "a:0", "a", "{}"), finish()), { messages });
    expect(toolCalls[0].callId).toMatch(/^[a-z0-9]{9}$/);
  });

  test.each([[['{"x":"cu']], [[""]], [['{"x":', '{"x":1}']]])(
    "that were cut off as %j are never taken for an object",
    async (pieces) => {
      const reply = await replyTo(
        sse(
          fragment(0, "1", "a", ""),
          ...pieces.map((piece) => fragment(0, _, _, piece)),
          finish("length"),
        ),
      );
      expect(reply).toMatchObject({ truncated: true, toolCalls: [{ input: pieces.join("") }] });
    },
  );
});

describe("reasoning in Chat Completions", () => {
  test.each([
    ["reasoning_content", [{ reasoning_content: "hm" }, { reasoning_content: "m", content: "Hi" }]],
    [
      "reasoning",
      [
        { reasoning: "hmm", content: null },
        { reasoning: null, content: "Hi" },
      ],
    ],
    ["reasoning_text", [{ reasoning_text: "hmm" }, { content: "Hi" }]],
    ["two fields at once", [{ reasoning: "hmm", reasoning_content: "hmm" }, { content: "Hi" }]],
    [
      "parts of the content (Mistral)",
      [
        { content: [{ type: "thinking", thinking: [{ type: "text", text: "hmm" }] }] },
        { content: [{ type: "text", text: "Hi" }] },
      ],
    ],
    ["tags split anywhere", [..."<think>hmm</think>\n\nHi"].map((content) => ({ content }))],
  ])("as %s", async (_name, deltas) => {
    const streamed = { text: "", reasoning: "" };
    const onDelta = (part, text) => (streamed[part] += text);
    const reply = await replyTo(sse(...deltas.map((each) => delta(each)), finish("stop")), {
      onDelta,
    });
    expect(reply).toMatchObject({ text: "Hi", reasoning: "hmm" });
    expect(streamed).toEqual({ text: "Hi", reasoning: "hmm" });
  });
});

test.each([
  ["hmm</think>\n\nHi", { text: "Hi", reasoning: "hmm" }],
  ["It ends with `</think>`\n", { text: "It ends with `</think>`\n" }],
])("a closing tag with no opening one, in %j", async (content, expected) => {
  expect(await replyTo(sse(delta({ content }, "stop")))).toMatchObject(expected);
});

describe("usage in Chat Completions", () => {
  const usage = { prompt_tokens: 7, completion_tokens: 3 };
  test.each([
    ["after the finish reason", [finish("stop"), { choices: [], usage }]],
    ["inside the choice (Moonshot)", [{ choices: [{ finish_reason: "stop", usage }] }]],
    ["with no choices at all", [finish("stop"), { usage }, { choices: null, usage: null }]],
    [
      "as a running total",
      [
        { ...delta({}), usage: { prompt_tokens: 7, completion_tokens: 1 } },
        { ...finish("stop"), usage },
      ],
    ],
    [
      "with reasoning only in the total",
      [{ ...finish("stop"), usage: { ...usage, completion_tokens: 1, total_tokens: 10 } }],
    ],
  ])("%s", async (_name, chunks) => {
    expect((await replyTo(sse(delta({ content: "Hi" }), ...chunks))).usage).toEqual({
      inputTokens: 7,
      outputTokens: 3,
    });
  });

  test("is estimated when there is none", async () => {
    const reply = await replyTo(sse(delta({ content: "x".repeat(40) }, "stop")));
    expect(reply.usage).toMatchObject({ outputTokens: 10, estimated: true });
  });
});

describe("a stream", () => {
  const hi = sse(delta({ content: "Hé" }), delta({ content: "llo" }, "stop"));

  test.each([
    ["with CRLF", hi.replaceAll("\n", "\r\n")],
    ["with comments and keep-alives", `: wait\n\ndata: ping\n\ndata:\n\n${hi}`],
    ["with no blank lines", hi.replaceAll("\n\n", "\n")],
    ["with no last newline", hi.trimEnd()],
    ["with a byte-order mark", `\uFEFF${hi}`],
    ["with [DONE] but no finish reason", sse(delta({ content: "Héllo" }), "[DONE]")],
    [
      "with an empty finish reason on every chunk",
      sse(delta({ content: "Hé" }, ""), delta({ content: "llo" }, "stop")),
    ],
    ["that ends with a summary", hi + sse({ choices: [{ message: { content: "Héllo" } }] })],
    [
      "that is one JSON document",
      JSON.stringify(
        { choices: [{ message: { content: "Héllo" }, finish_reason: "stop" }] },
        null,
        2,
      ),
    ],
  ])("%s is read", async (_name, body) => expect((await replyTo(body)).text).toBe("Héllo"));

  test("is read the same wherever its bytes are split", async () => {
    const bytes = new TextEncoder().encode(hi);
    await fc.assert(
      fc.asyncProperty(fc.uniqueArray(fc.nat(bytes.length)), async (cuts) => {
        const ends = [0, ...cuts.sort((a, b) => a - b), bytes.length];
        const pieces = ends.slice(1).map((end, index) => bytes.slice(ends[index], end));
        expect((await replyTo(stream(pieces))).text).toBe("Héllo");
      }),
      { seed: 1, numRuns: 50 },
    );
  });

  test("of arbitrary JSON gives a reply or a model failure, never a crash", async () => {
    const junk = fc.jsonValue({ maxDepth: 2 });
    const some = (fields) => fc.oneof(junk, fc.record(fields, { requiredKeys: [] }));
    const calls = fc.array(
      some({ index: junk, id: junk, function: some({ name: junk, arguments: junk }) }),
    );
    const change = some({
      content: junk,
      reasoning: junk,
      reasoning_details: junk,
      tool_calls: calls,
    });
    const chunk = some({
      usage: junk,
      choices: fc.array(some({ delta: change, message: change, finish_reason: junk })),
    });
    await fc.assert(
      fc.asyncProperty(fc.array(chunk), async (chunks) => {
        const reply = await replyTo(sse(...chunks.map((each) => JSON.stringify(each)), finish()));
        expect(reply).toMatchObject({
          text: expect.any(String),
          usage: { inputTokens: expect.any(Number) },
        });
      }),
      { seed: 1, numRuns: 200 },
    );
  });

  test.each([
    ["closes inside a call's arguments", "cut", sse(fragment(0, "1", "a", '{"x":'))],
    ["closes inside a chunk", "cut", hi.slice(0, 30)],
    ["has a broken chunk", "cut", `data: {"choices":[{"del\n\n${hi}`],
    ["is empty", "cut", ""],
    ["has only [DONE]", "cut", sse("[DONE]")],
    [
      "carries an error (OpenRouter)",
      "server",
      sse({ choices: [], error: { code: 502, message: "Upstream died" } }),
    ],
    ["carries an overflow", "context_overflow", sse({ error: { message: "prompt is too long" } })],
    ["has an error event", "server", 'event: error\ndata: {"message":"Overloaded"}\n\n'],
    ["is aborted (vLLM)", "server", sse(delta({ content: "1" }, "abort"))],
    [
      "has a flat error",
      "server",
      sse(delta({ content: "1" }), { object: "error", message: "Oops" }, "[DONE]"),
    ],
    ["is filtered", "filtered", sse(finish("content_filter"))],
    ["is refused", "filtered", sse(finish("refusal"))],
    ["is a web page", "not_a_model", "<!doctype html><title>Welcome</title>"],
  ])("that %s fails as %s", (_name, code, body) =>
    expect(replyTo(body)).rejects.toMatchObject({ code }),
  );

  test("that stalls fails, unless the reply was already whole", async () => {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    const stalled = replyTo(stream([sse(delta({ content: "Hé" }))], false)).catch((error) => error);
    const whole = replyTo(stream([hi], false));
    for (let i = 0; i < 20; i++) await new Promise(setImmediate);
    await vi.advanceTimersByTimeAsync(STALL_MS);
    expect(await stalled).toMatchObject({ code: "stalled" });
    expect((await whole).text).toBe("Héllo");
  });

  test.each([
    ["before its first word", []],
    ["after it has announced a file", [sse(delta({ content: "Here it comes." }))]],
    ["while it writes a large file", [sse(fragment(0, "1", "a", ""))]],
  ])("may be silent for nine minutes %s", async (_, first) => {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    const { readable, writable } = new TransformStream();
    const writer = writable.getWriter();
    const write = (text) => writer.write(new TextEncoder().encode(text));
    const reply = replyTo(readable);
    for (const text of first) await write(text);
    await vi.advanceTimersByTimeAsync(540_000);
    await write(sse(fragment(0, "1", "a", '{"x":1}'), finish(), "[DONE]"));
    expect((await reply).toolCalls).toEqual([{ callId: "1", name: "a", input: { x: 1 } }]);
  });
});

describe("Responses", () => {
  const call = { type: "function_call", id: "fc", call_id: "1", name: "a", arguments: '{"x":1}' };
  const message = {
    type: "message",
    id: "msg",
    role: "assistant",
    content: [{ type: "output_text", text: "Hi" }],
  };
  const added = (item, output_index) => ({
    type: "response.output_item.added",
    item,
    output_index,
  });
  const done = (item, output_index) => ({ type: "response.output_item.done", item, output_index });
  const text = { type: "response.output_text.delta", delta: "Hi" };
  const args = (delta) => ({
    type: "response.function_call_arguments.delta",
    item_id: "fc",
    delta,
  });
  const completed = (output) => ({
    type: "response.completed",
    response: { output, usage: { input_tokens: 7, output_tokens: 3 } },
  });
  const starting = [added({ ...message, content: [] }, 0), text];

  test.each([
    [
      "with every event",
      [
        ...starting,
        done(message, 0),
        added({ ...call, arguments: "" }, 1),
        args('{"x":1}'),
        done(call, 1),
        completed([message, call]),
      ],
    ],
    ["with only the final response", [completed([message, call])]],
    ["with an empty final response", [text, done(message), done(call), completed([])]],
    [
      "with only deltas",
      [
        ...starting,
        added({ ...call, arguments: "" }, 1),
        args('{"x"'),
        args(":1}"),
        completed(undefined),
      ],
    ],
    [
      "with calls known only by call_id (llama.cpp)",
      [
        text,
        added({ ...call, id: _, arguments: "" }),
        { ...args('{"x":1}'), item_id: "1" },
        done(message),
        done({ ...call, id: _ }),
        completed([message, { ...call, id: _ }]),
      ],
    ],
    [
      "with ids that change",
      [
        ...starting,
        done({ ...message, id: "2" }),
        added({ ...call, id: "3" }),
        done(call),
        completed([
          { ...message, id: "4" },
          { ...call, id: "5" },
        ]),
      ],
    ],
  ])("%s", async (_name, events) => {
    expect(await replyTo(sse(...events), { api: "responses" })).toMatchObject({
      text: "Hi",
      toolCalls: [{ callId: "1", name: "a", input: { x: 1 } }],
      usage: { inputTokens: 7, outputTokens: 3 },
    });
  });

  test.each([
    ["cut", [text, done(call)]],
    ["cut", [text, "[DONE]"]],
    ["server", [{ type: "response.failed", response: { error: { message: "Oops" } } }]],
    ["context_overflow", [{ type: "error", code: "context_length_exceeded", message: "Too long" }]],
  ])("fails as %s", (code, events) =>
    expect(replyTo(sse(...events), { api: "responses" })).rejects.toMatchObject({ code }),
  );

  test("says when the reply ran out of room", async () => {
    const end = {
      type: "response.incomplete",
      response: { incomplete_details: { reason: "max_output_tokens" } },
    };
    expect(await replyTo(sse(text, end), { api: "responses" })).toMatchObject({
      text: "Hi",
      truncated: true,
    });
  });
});
