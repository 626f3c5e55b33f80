// What goes out to each provider, and what is made of its refusals. No provider is contacted.
import { describe, expect, test } from "vitest";
import { delta, sse } from "../../e2e/support/model-server.js";
import { listModels } from "./check";
import { complete } from "./complete";
import { modelId } from "./endpoint";
import { PROFILES } from "./profiles";

const { signal } = new AbortController();
const user = { role: "user", text: "hi" };
const ok = sse(
  delta({ content: "ok" }, "stop"),
  { type: "response.completed", response: {} },
  { type: "message_stop" },
);

/** A model that gives `answers` in turn, and keeps what it was sent. */
function server(provider, ...answers) {
  const sent = [];
  const options = {
    baseURL: PROFILES.find(({ name }) => name === provider)?.baseURL ?? provider,
    name: "m",
    apiKey: "sk-secret",
    async fetch(url, { headers, body }) {
      sent.push({ url: String(url), headers, body: body && JSON.parse(body) });
      const answer = answers.shift() ?? ok;
      return answer instanceof Response ? answer : new Response(answer);
    },
  };
  const ask = (...messages) =>
    complete(options, { system: "s", messages: [user, ...messages], tools: [] }, signal, () => {});
  /** The history after its next reply, with each call answered. */
  async function step() {
    const reply = await ask();
    const results = reply.toolCalls.map(({ callId }) => ({ role: "tool", callId, text: "result" }));
    return [{ role: "assistant", model: modelId(options), ...reply }, ...results];
  }
  const send = async (history) => (await ask(...history)) && sent.at(-1).body;
  return { options, sent, ask, step, send };
}

const calling = (fields = {}, id = "call:0") =>
  delta({ tool_calls: [{ id, function: { name: "a", arguments: "{}" }, ...fields }] }, "stop");
const refuse = (status, body, headers) =>
  new Response(typeof body === "string" ? body : JSON.stringify(body), { status, headers });

describe("a request", () => {
  test.each(PROFILES.map(({ name }) => name))(
    "to %s has only the headers that it needs",
    async (name) => {
      const { ask, sent, options } = server(name);
      await ask();
      const own = {
        Anthropic: ["anthropic-dangerous-direct-browser-access", "anthropic-version", "x-api-key"],
        "Azure OpenAI": ["api-key"],
      };
      expect(Object.keys(sent[0].headers)).toEqual([
        "content-type",
        "authorization",
        ...(own[name] ?? []),
      ]);
      const paths = {
        OpenAI: "/responses",
        "Azure OpenAI": "/responses",
        xAI: "/responses",
        Anthropic: "/messages",
      };
      expect(sent[0].url).toBe(
        options.baseURL.toLowerCase() + (paths[name] ?? "/chat/completions"),
      );
    },
  );

  test("to a host that only resembles a provider gets none of its headers", async () => {
    const { ask, sent } = server("https://api.anthropic.com.example/v1");
    await ask();
    expect(Object.keys(sent[0].headers)).toEqual(["content-type", "authorization"]);
  });

  test.each([
    ["https://a.example/v1/", "https://a.example/v1/chat/completions"],
    ["https://a.example/v1/chat/completions", "https://a.example/v1/chat/completions"],
    ["https://a.example", "https://a.example/chat/completions"],
    ["https://a.example/v1?api-version=2", "https://a.example/v1/chat/completions?api-version=2"],
  ])("for the base %s goes to %s", async (base, url) => {
    const { ask, sent } = server(base);
    await ask();
    expect(sent[0].url).toBe(url);
  });

  test("names the type of an assistant's plain words in Responses, as llama.cpp demands", async () => {
    const { input } = await server("OpenAI").send([
      { role: "assistant", text: "Half", toolCalls: [] },
      user,
    ]);
    expect(input[1]).toEqual({ type: "message", role: "assistant", content: "Half" });
  });

  test("has an image as Messages takes it", async () => {
    const picture = { role: "user", text: "See", imageUrls: ["data:image/png;base64,AAAA"] };
    const { messages } = await server("Anthropic").send([picture]);
    expect(messages[0].content.at(-1)).toEqual({
      type: "image",
      source: { type: "base64", media_type: "image/png", data: "AAAA" },
    });
  });

  test("to DeepSeek through a router has the field that it demands", async () => {
    const router = server("OpenRouter");
    router.options.name = "deepseek/any";
    const { messages } = await router.send(await server("Groq", sse(calling())).step());
    expect(messages[2].reasoning_content).toBe("");
  });

  test("drops an optional field that the server refuses, from then on", async () => {
    const { ask, sent } = server(
      "Mistral",
      refuse(422, { detail: [{ loc: ["body", "stream_options"], msg: "Extra inputs" }] }),
    );
    await ask();
    await ask();
    expect(sent.map(({ body }) => "stream_options" in body)).toEqual([true, false, false]);
  });
});

describe("reasoning goes back only to the model that wrote it", () => {
  test("DeepSeek's reasoning_content", async () => {
    const deepSeek = server("DeepSeek", sse(delta({ reasoning_content: "hmm" }), calling()));
    const history = await deepSeek.step();
    expect((await deepSeek.send(history)).messages[2].reasoning_content).toBe("hmm");

    const { messages } = await server("Cerebras").send(history);
    expect(messages.slice(2)).toEqual([
      {
        role: "assistant",
        content: null,
        tool_calls: [
          { id: "p00000000", type: "function", function: { name: "a", arguments: "{}" } },
        ],
      },
      { role: "tool", tool_call_id: "p00000000", content: "result" },
    ]);
  });

  test("Gemini's signature, with a stand-in on another model's calls", async () => {
    const extra_content = { google: { thought_signature: "signed" } };
    const gemini = server("Gemini", sse(calling({ extra_content }), calling({}, "second")));
    const [, , own] = (await gemini.send(await gemini.step())).messages;
    expect(own.tool_calls.map((call) => call.extra_content)).toEqual([extra_content, undefined]);

    const [, , foreign] = (await gemini.send(await server("Groq", sse(calling())).step())).messages;
    expect(foreign.tool_calls[0].extra_content.google.thought_signature).toBe(
      "skip_thought_signature_validator",
    );
  });

  test("OpenRouter's details, joined into whole blocks", async () => {
    const piece = (fields) =>
      delta({ reasoning_details: [{ type: "reasoning.text", index: 0, ...fields }] });
    const sealed = { type: "reasoning.encrypted", data: "abc" };
    const router = server(
      "OpenRouter",
      sse(
        piece({ text: "h", signature: "" }),
        piece({ text: "mm" }),
        piece({ signature: "sig" }),
        delta({ reasoning_details: [sealed] }),
        calling(),
      ),
    );
    expect((await router.send(await router.step())).messages[2].reasoning_details).toEqual([
      { type: "reasoning.text", index: 0, text: "hmm", signature: "sig" },
      sealed,
    ]);
  });

  test("Mistral's parts", async () => {
    const thinking = { type: "thinking", thinking: [{ type: "text", text: "hmm" }] };
    const mistral = server(
      "Mistral",
      sse(delta({ content: [thinking] }), delta({ content: "Hi" }), calling()),
    );
    const { messages } = await mistral.send(await mistral.step());
    expect(messages[2].content).toEqual([thinking, { type: "text", text: "Hi" }]);
  });

  test("Azure's sealed reasoning, which comes only at the end", async () => {
    const item = { type: "reasoning", id: "rs", summary: [] };
    const output = [{ ...item, encrypted_content: "whole" }];
    const azure = server(
      "https://mine.openai.azure.com",
      sse(
        { type: "response.output_item.done", item },
        { type: "response.completed", response: { output } },
      ),
    );
    expect((await azure.send(await azure.step())).input[1]).toEqual(output[0]);
    expect(azure.sent[0].url).toBe("https://mine.openai.azure.com/openai/v1/responses");
  });

  test("OpenAI's items, in order and as they were when done", async () => {
    const output = [
      { type: "reasoning", id: "rs", summary: [], encrypted_content: "whole" },
      {
        type: "message",
        role: "assistant",
        phase: "commentary",
        content: [{ type: "output_text", text: "Hi" }],
      },
      { type: "function_call", call_id: "c", name: "a", arguments: '{"cut":' },
    ];
    const openAi = server(
      "OpenAI",
      sse(
        { type: "response.output_item.added", item: { ...output[0], encrypted_content: "wh" } },
        ...output.map((item) => ({ type: "response.output_item.done", item })),
        { type: "response.completed", response: { output } },
      ),
    );
    const history = await openAi.step();
    expect(await openAi.send(history)).toMatchObject({
      store: false,
      input: [
        { role: "user" },
        output[0],
        output[1],
        { ...output[2], arguments: "{}" },
        { type: "function_call_output", call_id: "c" },
      ],
    });
    expect(JSON.stringify(await server("Groq").send(history))).not.toContain("whole");
  });
});

describe("a refusal", () => {
  test.each([
    [
      401,
      { error: { message: "Incorrect API key provided: sk-secret" } },
      "auth",
      "Incorrect API key provided: [key]",
    ],
    [400, [{ error: { message: "API key not valid." } }], "auth", "API key not valid."],
    [404, { message: "Model m does not exist" }, "not_found", "Model m does not exist"],
    [429, { error: { code: "insufficient_quota", message: "Pay up" } }, "no_credit", "Pay up"],
    [
      413,
      { error: { code: "rate_limit_exceeded", message: "Too many a minute" } },
      "rate_limit",
      "a minute",
    ],
    [429, { error: "Slow down" }, "rate_limit", "Slow down"],
    [
      400,
      { error: { message: "request exceeds the available context size" } },
      "context_overflow",
      "too long for this model",
    ],
    [
      400,
      { error: { message: "This model's maximum context length is 8192" } },
      "context_overflow",
      "8192",
    ],
    [500, "upstream connect error", "server", "upstream connect error"],
    [502, "<html>Bad gateway</html>", "server", "(502)"],
  ])("with %d and %j is %s", async (status, body, code, words) => {
    const failure = await server("Groq", refuse(status, body))
      .ask()
      .catch((error) => error);
    expect(failure.code).toBe(code);
    expect(failure.message).toContain(words);
    expect(failure.retry !== undefined).toBe(["rate_limit", "server"].includes(code));
  });

  test("keeps no part of a key that lies where a long message is cut", async () => {
    const failure = await server("Groq", refuse(401, `${"x".repeat(593)}sk-secret`))
      .ask()
      .catch((error) => error);
    expect(failure.message).not.toContain("sk-");
  });

  test("keeps no key that is part of the address", async () => {
    const failure = await server("https://a.example/v1?key=hush1", refuse(404, "No /v1?key=hush1"))
      .ask()
      .catch((error) => error);
    expect(failure.message).toContain("?key=[key]");
  });

  test.each([
    [[{ error: { message: "Quota", details: [{ retryDelay: "37s" }] } }], 37_000],
    [{ error: { message: "Quota exceeded. Please retry in 25.5s." } }, 25_500],
    [{ error: { message: "Limit 6000, Used 5034, Requested 1443. Try again in 1m2s." } }, 62_000],
    [{ error: { message: "Please try again in 120ms." } }, 120],
    [{ error: { message: "Try again in a while." } }, undefined],
  ])("carries the wait in %j", (body, afterMs) =>
    expect(server("Gemini", refuse(429, body)).ask()).rejects.toMatchObject({
      code: "rate_limit",
      retry: { afterMs },
    }),
  );

  test("carries the wait that the server asks for", () =>
    expect(server("Groq", refuse(429, {}, { "retry-after": "3" })).ask()).rejects.toMatchObject({
      retry: { afterMs: 3000 },
    }));
});

test.each([
  [{ data: [{ id: "b" }, { id: "a" }] }, ["a", "b"]],
  [{ data: [{ id: "models/gemini-x" }] }, ["gemini-x"]],
  [[{ id: "a" }], ["a"]],
  [{ models: [{ name: "a" }] }, ["a"]],
])("the models in %j are listed", async (body, names) => {
  expect(await listModels(server("Groq", JSON.stringify(body)).options, signal)).toEqual(names);
});
