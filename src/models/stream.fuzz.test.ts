// Streams in every protocol: whole ones however they are framed, and damaged ones in a conversation.
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import {
  CRASH,
  cuts,
  damaged,
  damagedText,
  holds,
  jsonEdits,
  nested,
  patience,
  pieces,
} from "../../e2e/support/fuzz.js";
import { expectIntact } from "../../e2e/support/intact.js";
import { messagesEvents } from "../../e2e/support/messages.js";
import {
  call,
  chatChunks,
  delta,
  responsesEvents,
  sse,
  startModel,
} from "../../e2e/support/model-server.js";
import { openPlayground } from "../index";
import { complete } from "./complete";

let model: Awaited<ReturnType<typeof startModel>>;
beforeAll(async () => {
  model = await startModel();
});
afterAll(() => model.close());

const CHUNKS = { chat: chatChunks, responses: responsesEvents, messages: messagesEvents };
const api = fc.constantFrom(...Object.keys(CHUNKS));
const words = fc
  .array(
    fc.constantFrom("Hé", "😀", " a", "\nb", '"', "\\", "}", "{}", "data: x", "[DONE]", "\u2028c"),
  )
  .map((parts) => parts.join(""));
const reply = fc.record({
  text: words.map((text) => `Well${text}`),
  reasoning: words.map((text) => text.trim()),
  calls: fc
    .array(fc.tuple(fc.constantFrom("write_file", "read_file"), words), { maxLength: 3 })
    .map((calls) =>
      calls.map(([name, content], n) => ({ id: `id${n}`, name, input: { path: "a", content } })),
    ),
});

function read(api, body, places) {
  const bytes = pieces(new TextEncoder().encode(body), places);
  const fetch = async () => new Response(ReadableStream.from(bytes));
  const prompt = { system: "", messages: [], tools: [] };
  return complete({ ...model.options, api, fetch }, prompt, new AbortController().signal, () => {});
}

/** The same chunk in several, if it holds a part of a call's arguments. */
function inFragments(chunk, places) {
  const [{ index, id, function: part } = {}] = chunk.choices?.[0]?.delta.tool_calls ?? [];
  if (!part || id) return chunk;
  return pieces(part.arguments, places).map((text) =>
    delta({ tool_calls: [{ index, function: { arguments: text } }] }),
  );
}

test("a reply is read as it was written, however it is framed and split", patience, () => {
  const framing = fc.record({
    mark: fc.constantFrom("", "\ufeff"),
    ending: fc.constantFrom("\n", "\r\n", "\r"),
    field: fc.constantFrom("data: ", "data:", ": ping\n\ndata: ", "event: message\nid: 1\ndata: "),
  });
  return holds(50, api, reply, framing, cuts, async (api, reply, frame, places) => {
    const chunks = CHUNKS[api](reply).flatMap((chunk) => inFragments(chunk, places));
    const events = sse(...chunks).replace(/(?<=^|\n)data: /g, frame.field);
    const got = await read(api, frame.mark + events.replaceAll("\n", frame.ending), places);
    expect([got.text, got.reasoning ?? "", got.toolCalls]).toEqual([
      reply.text,
      reply.reasoning,
      reply.calls.map(({ id, ...call }) => ({ callId: id, ...call })),
    ]);
  });
});

test("damaged bytes give the same reply or named failure wherever they are split", patience, () => {
  const tokens = ["\n", "\n\n", "\r", "data: ", "event: error\n", "[DONE]", '"', "}", "<think>"];
  const stream = api.chain((api) => {
    const whole = reply.map((each) => sse(...CHUNKS[api](each)));
    return fc.tuple(fc.constant(api), damagedText(whole, tokens));
  });
  return holds(50, stream, cuts, async ([api, body], places) => {
    const named = ({ name, code }) => {
      expect(name).toBe("Failure");
      return code;
    };
    expect(await read(api, body, places).catch(named)).toEqual(
      await read(api, body, []).catch(named),
    );
  });
});

describe("a conversation goes on, and can be exported,", () => {
  async function expectToOutlast(api, ...steps) {
    const playground = await openPlayground({ model: { ...model.options, api } });
    const conversation = await playground.create({ memory: false });
    // The wait before another attempt is real.
    conversation.subscribe((event) => event.retryInMs && conversation.stop());
    model.clear();
    model.script(...steps, { text: "Done." });
    const { error } = await conversation.send("Go");
    expect(error?.message ?? "").not.toMatch(CRASH);
    await expectIntact(playground, conversation, model);
    await playground.close();
  }

  test("after any damaged reply", patience, () =>
    holds(15, api, reply, jsonEdits, (api, reply, edits) => {
      const chunks = damaged(CHUNKS[api](reply), edits);
      return expectToOutlast(api, { raw: sse(...chunks) });
    }),
  );

  const deep = (levels) => `{"a":${"[".repeat(levels)}${"]".repeat(levels)}}`;
  const finish = delta({}, "stop");
  const completed = (...output) => ({ type: "response.completed", response: { output } });
  const words = { type: "message", role: "assistant", content: "Hi" };

  test.each([
    ["half a character", "chat", { text: "Hi \ud83d" }],
    ["half a character in a call", "chat", call("read_file", { "\udc00": "\ud83d" })],
    ["arguments that nest 600 deep", "chat", call("read_file", deep(600))],
    ["arguments that nest 20,000 deep", "chat", call("read_file", deep(20_000))],
    [
      "a signature that nests 600 deep",
      "chat",
      { raw: sse(delta({ content: "Hi", extra_content: nested(600) }), finish) },
    ],
    ["an error that nests 20,000 deep", "chat", { raw: sse(`{"error":${deep(20_000)}}`) }],
    [
      "counts that add up to infinity",
      "chat",
      { ...call("list_files"), usage: { prompt_tokens: 1e308, completion_tokens: 1e308 } },
    ],
    ["an item with no type", "responses", { raw: sse(completed(words, {})) }],
    [
      "an item in the user's name",
      "responses",
      { raw: sse(completed({ ...words, role: "user" })) },
    ],
    [
      "a result that answers nothing",
      "responses",
      { raw: sse(completed(words, { type: "function_call_output", call_id: "1", output: "" })) },
    ],
  ])("after %s", (_, api, step) => expectToOutlast(api, step, step));
});
