// Whole turns at each provider's address. Every answer comes from the scripted server on loopback.
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { call, lastText, startModel } from "../../e2e/support/model-server.js";
import { openPlayground } from "../index";
import { chatView } from "../log/chat";
import { PROFILES } from "../models/profiles";

let model: Awaited<ReturnType<typeof startModel>>;
beforeEach(async () => {
  model = await startModel();
});
afterEach(() => model.close());

let names = 0;

async function start(provider, options = {}, more = {}) {
  const baseURL = PROFILES.find(({ name }) => name === provider)?.baseURL ?? provider;
  const reroute = (url, init) =>
    fetch(model.url + new URL(url.replace(baseURL.toLowerCase(), "http://x/v1")).pathname, init);
  // What a server has refused is remembered by the model's name.
  const given = { baseURL, name: `m${++names}`, apiKey: "secret", fetch: reroute, ...options };
  return (await openPlayground({ model: given, ...more })).create({ memory: false });
}

const lists = (entry) => {
  model.about["/v1/models"] = { data: [entry] };
};
const refusal = (status, message, more) => ({ status, body: { error: { message, ...more } } });
const eventsOf = async (conversation, type) =>
  (await conversation.events()).filter((event) => event.type === type);
const filler = (tokens) => "word ".repeat(tokens * 0.8);
const tokensOf = (body) => Math.ceil(JSON.stringify(body).length / 4);
const page = {
  name: "page",
  description: "",
  parameters: {},
  needsApproval: false,
  run: () => filler(700),
};
const supported = { supported: true };

describe("Claude", () => {
  const name = "claude-sonnet-5-5";
  const thinks = (reply) => ({ ...reply, reasoning: "Hm" });
  const thoughts = (body) => JSON.stringify(body).match(/"signature"/g)?.length ?? 0;
  beforeEach(() =>
    lists({
      id: name,
      max_input_tokens: 900_000,
      max_tokens: 128_000,
      capabilities: { image_input: supported, thinking: { types: { adaptive: supported } } },
    }),
  );

  test("thinks, gets its thinking back, reads its prompt from the cache, and is priced", async () => {
    const conversation = await start("Anthropic", { name }, { tools: [page] });
    const many = { calls: Array(15).fill({ name: "page", input: {} }) };
    model.script(thinks(call("page")), thinks(many), call("read_file", { path: "none" }), {
      text: "Done",
    });
    const { status, usage } = await conversation.send("Go");

    expect(status).toBe("done");
    expect(conversation.measure().window).toBe(900_000);
    const last = model.requests.at(-1);
    expect(last).toMatchObject({ max_tokens: 32_000, thinking: { type: "adaptive" } });
    expect(last.tools.every((tool) => tool.eager_input_streaming)).toBe(true);
    expect(thoughts(last)).toBe(2);
    expect(last.messages.at(-1).content).toMatchObject([{ type: "tool_result", is_error: true }]);

    const counts = (await eventsOf(conversation, "model_reply")).map((reply) => reply.usage);
    expect(counts.slice(1).map((each) => each.cachedTokens)).toEqual(
      counts.slice(0, -1).map((each) => each.inputTokens),
    );
    const read = counts.reduce((sum, { cachedTokens = 0 }) => sum + cachedTokens, 0);
    const dollars = (read * 0.1 + counts.at(-1).inputTokens * 2.5 + 40 * 10) / 1e6;
    expect(usage.cost).toBeCloseTo(dollars, 9);
    const events = await conversation.events();
    expect(chatView(events).items.at(-1).cost.dollars).toBeCloseTo(dollars, 9);
    const typed = { [name]: { input: 0, output: 1e6 } };
    expect(chatView(events, typed).cost).toEqual({ dollars: 40, isPartial: false });
  });

  test("is not sent thinking from before the prompt's beginning changed", async () => {
    const conversation = await start("Anthropic", { name });
    model.script(thinks(call("list_files")), thinks(call("find_tools", { query: "read_log" })));
    model.script(thinks(call("list_files")), thinks({ text: "One" }));
    await conversation.send("Go");
    model.script({ text: "A summary" }, thinks({ text: "Two" }), { text: "Three" });
    await conversation.compact();
    await conversation.send("More");
    await conversation.send("More");

    expect(await eventsOf(conversation, "model_error")).toEqual([]);
    expect(model.requests.map(thoughts)).toEqual([0, 1, 0, 1, 0, 0, 1]);
    expect(JSON.stringify(model.requests[4])).not.toContain("cache_control");
  });

  test("goes on without thinking that is refused all the same, for good", async () => {
    const conversation = await start("Anthropic", { name });
    const stale = refusal(400, "messages.1.content.0: Invalid `signature` in `thinking` block");
    model.script(thinks(call("list_files")), stale, call("list_files"), { text: "Done" });
    expect((await conversation.send("Go")).status).toBe("done");
    expect(model.requests.map(thoughts)).toEqual([0, 1, 0, 0]);
  });

  test.each([
    ["refusal", "failed", "filtered"],
    ["max_tokens", "limit", "reply_limit_reached"],
    ["model_context_window_exceeded", "limit", "reply_limit_reached"],
    ["pause_turn", "done", undefined],
  ])("that stops with %s is %s", async (stop, status, code) => {
    const conversation = await start("Anthropic", { name });
    model.script({ text: "Half", stop }, { text: "The rest" });
    const outcome = await conversation.send("Go");
    expect([outcome.status, outcome.error?.code]).toEqual([status, code]);
  });

  test("of an older kind thinks within a budget, and only when asked to", async () => {
    lists({ id: "old-20251001", capabilities: { thinking: { types: { enabled: supported } } } });
    for (const effort of [undefined, "medium"]) {
      model.script({ text: "Hi" });
      await (await start("Anthropic", { name: "old", effort })).send("Go");
    }
    expect(model.requests.map(({ thinking, output_config }) => [thinking, output_config])).toEqual([
      [undefined, undefined],
      [{ type: "enabled", budget_tokens: 8192 }, undefined],
    ]);
  });
});

describe("a request's settings", () => {
  const FIELDS = /^(max_|reasoning|output_config|temperature|cache_|prompt_cache|session)/;
  const typed = { maxOutputTokens: 900, effort: "low", temperature: 0 };
  const key = expect.stringMatching(/^[\da-f-]{36}$/);
  const summary = "auto";

  test.each([
    ["OpenAI", {}, { reasoning: { summary, effort: "medium" }, prompt_cache_key: key }],
    ["OpenAI", { name: "gpt-4.1" }, { reasoning: { summary }, prompt_cache_key: key }],
    [
      "Azure OpenAI",
      typed,
      {
        reasoning: { summary, effort: "low" },
        max_output_tokens: 900,
        temperature: 0,
        prompt_cache_key: key,
      },
    ],
    [
      "OpenAI",
      { ...typed, api: "chat" },
      {
        max_completion_tokens: 900,
        reasoning_effort: "low",
        temperature: 0,
        prompt_cache_key: key,
      },
    ],
    ["Anthropic", typed, { max_tokens: 900, temperature: 0, output_config: { effort: "low" } }],
    ["OpenRouter", {}, { max_tokens: 32_000, session_id: key }],
    [
      "OpenRouter",
      { name: "anthropic/claude-opus-5.5" },
      { max_tokens: 32_000, session_id: key, cache_control: { type: "ephemeral" } },
    ],
    ["Mistral", {}, { max_tokens: 32_000, prompt_cache_key: key }],
    ["Groq", {}, {}],
    ["Cerebras", {}, {}],
    ["Ollama", { small: true }, { max_tokens: 3072, temperature: 0.3 }],
    ["Ollama", typed, { max_tokens: 900, reasoning_effort: "low", temperature: 0 }],
  ])("at %s with %j", async (provider, options, fields) => {
    model.script({ text: "Hi" });
    await (await start(provider, options)).send("Go");
    const sent = Object.entries(model.requests[0]).filter(([field]) => FIELDS.test(field));
    expect(Object.fromEntries(sent)).toEqual(fields);
  });

  test("that the user chose are left out only with a word, and defaults in silence", async () => {
    const conversation = await start("OpenAI", { temperature: 0.5 });
    model.script(
      refusal(400, "Unsupported parameter: 'reasoning.summary'"),
      refusal(400, "Unsupported parameter: 'temperature'"),
      { text: "Hi" },
    );
    expect((await conversation.send("Go")).status).toBe("done");
    expect(model.requests[2].reasoning).toEqual({ effort: "medium" });
    expect(model.requests[2]).not.toHaveProperty("temperature");
    expect((await eventsOf(conversation, "model_error")).map(({ error }) => error.message)).toEqual(
      [expect.stringContaining("does not take that temperature")],
    );

    const other = { ...conversation.turns.setup.model, temperature: 0.2 };
    await conversation.configure({ model: other });
    model.script({ text: "Hi" });
    await conversation.send("Go");
    expect(model.requests[3].temperature).toBe(0.2);
  });
});

describe("the window", () => {
  test.each([
    ["OpenRouter", { "/v1/models": { data: [{ id: "m", context_length: 50_000 }] } }],
    [
      "Mistral",
      { "/v1/models": { data: [{ id: "m-1", aliases: ["m"], max_context_length: 50_000 }] } },
    ],
    ["Anthropic", { "/v1/models/m": { id: "m-1", max_input_tokens: 50_000 } }],
    ["Ollama", { "/api/ps": { models: [{ name: "m:latest", context_length: 50_000 }] } }],
    ["llama.cpp", { "/props": { default_generation_settings: { n_ctx: 50_000 } } }],
    [
      "LM Studio",
      {
        "/api/v1/models": {
          models: [{ key: "m", loaded_instances: [{ config: { context_length: 50_000 } }] }],
        },
      },
    ],
    [
      "an unknown address",
      {
        "/v1/models": { data: [{ id: "m:latest", owned_by: "library" }] },
        "/api/ps": { models: [{ name: "m:latest", context_length: 50_000 }] },
      },
    ],
  ])("is learnt from %s, unless the user typed one", async (provider, about) => {
    Object.assign(model.about, about);
    const direct = provider.includes("unknown") && {
      baseURL: model.options.baseURL,
      fetch: undefined,
    };
    const windows = [];
    for (const contextWindow of [undefined, 70_000]) {
      const conversation = await start(provider, { name: "m", contextWindow, ...direct });
      model.script({ text: "Hi" });
      await conversation.send("Go");
      windows.push(conversation.measure().window);
    }
    expect(windows).toEqual([50_000, 70_000]);
  });

  test("that was told stands when a count falls, as on another machine of a router", async () => {
    lists({ id: "m", context_length: 1e6 });
    const conversation = await start("OpenRouter", { name: "m" }, { tools: [page] });
    const counted = (prompt_tokens) => ({ usage: { prompt_tokens, completion_tokens: 1 } });
    model.script({ ...call("page"), ...counted(7000) }, { text: "Done", ...counted(6700) });
    expect((await conversation.send(filler(5000))).text).toBe("Done");
    expect(conversation.measure().window).toBe(1e6);
  });

  test("of another server on llama.cpp's port is the one in its list", async () => {
    lists({ id: "m", max_model_len: 16_384 });
    const conversation = await start("llama.cpp", { name: "m" });
    model.script({ text: "Hi" });
    await conversation.send("Go");
    expect(conversation.measure().window).toBe(16_384);
    expect(model.requests[0]).not.toHaveProperty("max_tokens");
  });

  test("is not asked of an application's own fetch at an unknown address", async () => {
    model.script({ text: "Hi" });
    await (await start("https://proxy.example/v1")).send("Go");
    expect(model.asked).toEqual([]);
  });

  /** As Ollama does, it drops the oldest messages until the rest fit, and counts only those. */
  function cutsAt(window, steps, reasoning?) {
    const seen = [];
    let left = steps;
    const step = (body) => {
      const messages = [...body.messages];
      while (tokensOf({ ...body, messages }) > window && messages.length > 2) messages.splice(1, 1);
      const read = tokensOf({ ...body, messages });
      const usage = { prompt_tokens: Math.min(read, window), completion_tokens: 5 };
      if (!body.tools) return { text: "A summary", usage };
      const hasTask = read <= window && JSON.stringify(messages).includes("The task");
      seen.push(hasTask);
      if (!hasTask) return { text: "What task?", usage };
      return { ...(left-- > 0 ? call("page") : { text: "Done" }), usage, reasoning };
    };
    model.script(...Array(100).fill(step));
    return seen;
  }

  test("of Ollama by default is never passed, and the user is told how to raise it, once", async () => {
    const conversation = await start("Ollama", { name: "m" }, { tools: [page] });
    const seen = cutsAt(4096, 8);
    expect((await conversation.send("The task")).text).toBe("Done");
    expect(seen).not.toContain(false);

    model.about["/api/ps"] = { models: [{ name: "m", context_length: 64_000 }] };
    await conversation.send("The task again");
    expect(conversation.measure().window).toBe(64_000);
    const { items } = chatView(await conversation.events());
    expect(items.filter(({ type }) => type === "limits").map(({ text }) => text)).toEqual([
      expect.stringMatching(/4,096 tokens.*OLLAMA_CONTEXT_LENGTH/),
    ]);
  });

  test.each([
    ["step by step", 12, []],
    ["step by step, for a model that reasons", 12, [], "Hm"],
    ["at once", 2, ["The task. ", filler(8000)]],
  ])(
    "shows in the count of a server that cuts a prompt %s",
    async (_, steps, [first, long], reasoning) => {
      const conversation = await start("https://quiet.example/v1", {}, { tools: [page] });
      const seen = cutsAt(6000, steps, reasoning);
      const outcome = await conversation.send(first ? first + long : "The task");

      expect(outcome).toMatchObject({ status: "done", text: "Done" });
      expect(seen).toContain(false);
      const [{ error }] = await eventsOf(conversation, "model_error");
      expect(error.message).toMatch(/read only [\d,]+ of about/);
      expect(conversation.measure().window).toBeLessThanOrEqual(6000);
    },
  );

  test("is not lowered by a tokenizer that is good at Russian or at indentation", async () => {
    const conversation = await start("https://quiet.example/v1");
    const text = `${"привет мир ".repeat(3000)}${`${" ".repeat(60)}a\n`.repeat(1000)}${`${"-".repeat(79)}\n`.repeat(300)}`;
    model.script({
      text: "Hi",
      usage: { prompt_tokens: 2000 + 6000 + 2000, completion_tokens: 1 },
    });
    expect((await conversation.send(text)).status).toBe("done");
  });
});

describe("a refusal", () => {
  test.each([
    [413, "Request too large for model `m` on tokens per minute (TPM): Limit 6000, Requested 7000"],
    [429, "Request too large for m on tokens per min (TPM): Limit 6000, Requested 7000."],
    [400, "This model's maximum prompt length is 6000 but the request contains 7000 tokens."],
  ])("with %d of a request that can never pass leads to a summary", async (status, message) => {
    const conversation = await start("Groq", {}, { tools: [page] });
    model.script(...Array(7).fill(call("page")));
    model.script(refusal(status, message, { code: "rate_limit_exceeded".repeat(status > 400) }));
    model.script(...Array(3).fill(({ tools }) => ({ text: tools ? "Done" : "A summary" })));
    expect((await conversation.send("Go")).text).toBe("Done");
    expect(conversation.measure().window).toBe(6000);
    expect(tokensOf(model.requests.at(-1))).toBeLessThan(5000);
  });

  test("that names what is affordable is met for that turn", async () => {
    const conversation = await start("OpenRouter");
    const poor = (tokens) =>
      refusal(402, `You requested up to 32000 tokens, but can only afford ${tokens}.`);
    model.script(poor(5000), call("list_files"), { text: "One" }, poor(3));
    expect((await conversation.send("Go")).status).toBe("done");
    expect((await conversation.send("More")).error.code).toBe("no_credit");
    expect(model.requests.map((body) => body.max_tokens)).toEqual([32_000, 4500, 4500, 32_000]);
  });

  test("that counts the output limit against the window lowers the limit", async () => {
    const conversation = await start("OpenRouter");
    const over = ({ max_tokens }) =>
      max_tokens > 13_000
        ? refusal(400, "This endpoint's maximum context length is 16384 tokens.")
        : { text: "Hi" };
    model.script(over, over);
    expect((await conversation.send("Go")).status).toBe("done");
    expect(conversation.measure().window).toBe(16_384);
  });

  test("of the output limit, for two reasons, is met with the lower", async () => {
    const conversation = await start("OpenRouter");
    model.script(refusal(402, "You can only afford 20000."));
    model.script(refusal(400, "max_tokens: 18000 > 8192"), { text: "Hi" });
    await conversation.send("Go");
    expect(model.requests.map((body) => body.max_tokens)).toEqual([32_000, 18_000, 8192]);
  });

  test("of the model's call is told to the model", async () => {
    const conversation = await start("Groq");
    const failed = { code: "tool_use_failed", failed_generation: '{"name":"reed_file"}' };
    model.script(refusal(400, "Tool call validation failed", failed), { text: "Done" });
    expect((await conversation.send("Go")).status).toBe("done");
    expect(lastText(model.requests[1])).toMatch(/not valid.*validation failed.*reed_file/);
  });

  test.each([
    ["OpenAI", () => "Invalid schema for function 'page': 'x' is not valid."],
    ["Anthropic", (at) => `tools.${at}.custom.input_schema: JSON schema is invalid.`],
    ["Gemini", (at) => `Unknown name at 'tools[0].function_declarations[${at}].parameters'`],
  ])("at %s of one tool's schema leaves the others, and that tool", async (provider, words) => {
    const parameters = { properties: { odd: { type: "number" } }, required: ["odd"] };
    const conversation = await start(provider, {}, { tools: [{ ...page, parameters }] });
    const refuse = ({ tools }) => refusal(400, words(tools.length - 1));
    model.script(refuse, call("page"), (body) => ({ text: lastText(body) }));
    expect((await conversation.send("Go")).text).toContain("does not fit page");

    const [before, after] = model.requests.map(({ tools }) => tools);
    expect(after.slice(0, -1)).toEqual(before.slice(0, -1));
    expect(JSON.stringify(after.at(-1))).toMatch(/JSON Schema: .*odd.*"properties":\{\}/);
  });
});

test("OpenRouter's own figure for a reply's cost outranks its price list", async () => {
  lists({ id: "a/b", pricing: { prompt: "0.000002", completion: "0.00001" } });
  const conversation = await start("OpenRouter", { name: "a/b" });
  const usage = { prompt_tokens: 1000, completion_tokens: 100 };
  model.script({ ...call("list_files"), usage }, { text: "Hi", usage: { ...usage, cost: 0.5 } });
  expect((await conversation.send("Go")).usage.cost).toBeCloseTo(0.503, 9);
});

test("a turn's cost includes its subagents, and is missing if a model has no price", async () => {
  const conversation = await start("OpenAI", { name: "gpt-5.1" }, { models: ["unknown"] });
  const turn = (input) => {
    model.script(call("delegate", { task: "Look", ...input }), { text: "Seen" }, { text: "Done" });
    return conversation.send("Go");
  };
  const each = (100 * 1.25 + 10 * 10) / 1e6;
  expect((await turn()).usage.cost).toBeCloseTo(3 * each, 9);
  expect((await turn({ model: "unknown" })).usage).not.toHaveProperty("cost");
  const { cost } = chatView(await conversation.events()).items.at(-1);
  expect(cost).toEqual({ dollars: expect.closeTo(2 * each, 9), isPartial: true });
});
