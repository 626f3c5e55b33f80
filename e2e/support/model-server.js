// A scripted model on loopback. It speaks Chat Completions, Responses and Messages, and is as strict
// about the history as the strictest hosted provider.
import { json } from "node:stream/consumers";
import { cachedUsage, faultInMessages, messagesEvents } from "./messages.js";
import { listen } from "./site.js";

export const sse = (...chunks) =>
  chunks
    .map((chunk) => `data: ${typeof chunk === "string" ? chunk : JSON.stringify(chunk)}\n\n`)
    .join("");

export const delta = (delta, finish_reason = null) => ({
  choices: [{ index: 0, delta, finish_reason }],
});

/** A step that calls one tool. */
export const call = (name, input = {}) => ({ calls: [{ name, input }] });

/** What the model was last told: a tool's result or the user's message. */
export function lastText(body) {
  const content = body.messages?.at(-1).content ?? body.input.at(-1).output;
  return body.system ? (content.at(-1).text ?? content.at(-1).content) : content;
}

/**
 * Each request takes the next step of `script`. A step is one of these, or a function of the
 * request's body that gives one:
 *   { text, reasoning, calls }   a reply; with `hold`, a promise, it pauses after its first word
 *   { status, body, headers }    an HTTP error
 *   { raw, hold, end }           these bytes; then `end` is "cut" or "hang", or the stream closes
 */
export async function startModel() {
  const steps = [];
  const model = {
    requests: [],
    /** Of each of those. */
    headers: [],
    /** What it says of its models, by path, and the headers of each request for that. */
    about: { "/v1/models": { data: [{ id: "scripted-b" }, { id: "scripted-a" }] } },
    asked: [],
    cors: true,
    script: (...more) => void steps.push(...more),
    /** Drops the steps that are left. */
    clear: () => void steps.splice(0),
  };
  let calls = 0;
  const cache = new Set();

  const server = await listen(async (request, response) => {
    if (model.cors) {
      response.setHeader("access-control-allow-origin", "*");
      response.setHeader("access-control-allow-headers", "authorization, content-type");
      response.setHeader("access-control-expose-headers", "retry-after");
    }
    if (request.method === "OPTIONS") return response.end();
    const [path] = request.url.split("?");
    if (request.method === "GET" || path.startsWith("/api/")) {
      model.asked.push(request.headers);
      const about = model.about[path];
      return response.writeHead(about ? 200 : 404).end(JSON.stringify(about));
    }

    const body = await json(request).catch(() => undefined);
    // The browser died while it was asking.
    if (!body) return;
    model.requests.push(body);
    model.headers.push(request.headers);
    const isMessages = path.endsWith("/messages");
    const fault =
      halfCharacterIn(body) ??
      (isMessages ? faultInMessages(body) : faultIn(body.messages ?? asMessages(body.input)));
    const next = fault
      ? refusal(fault)
      : (steps.shift() ?? refusal("The script has no step left."));
    const step = typeof next === "function" ? await next(body) : next;
    if (step.status)
      return response.writeHead(step.status, step.headers).end(JSON.stringify(step.body ?? {}));

    response.writeHead(200, { "content-type": "text/event-stream" });
    if (step.raw !== undefined) {
      const ends = { cut: () => response.destroy(), hang: () => {} };
      await new Promise((written) => response.write(step.raw, written));
      await step.hold;
      return (ends[step.end] ?? (() => response.end()))();
    }
    const reply = {
      text: "",
      ...step,
      calls: (step.calls ?? []).map((each) => ({ id: `call_${++calls}`, ...each })),
    };
    const [first, ...rest] = isMessages
      ? messagesEvents({ usage: cachedUsage(body, cache), ...reply }, body)
      : (body.messages ? chatChunks : responsesEvents)(reply);
    response.write(sse(first));
    await step.hold;
    response.end(sse(...rest));
  });

  return Object.assign(model, server, {
    options: { baseURL: `${server.url}/v1`, name: "scripted-a" },
  });
}

const refusal = (message) => ({ status: 400, body: { error: { message } } });
const words = (text) => text.match(/\s*\S+\s*/g) ?? [];

export function chatChunks({
  text,
  reasoning,
  calls,
  usage = { prompt_tokens: 100, completion_tokens: 10 },
}) {
  return [
    ...(reasoning ? [delta({ reasoning_content: reasoning })] : []),
    ...words(text).map((content) => delta({ content })),
    ...calls.flatMap(({ id, name, input }, index) => {
      const json = typeof input === "string" ? input : JSON.stringify(input);
      return [
        delta({
          tool_calls: [
            { index, id, type: "function", function: { name, arguments: json.slice(0, 5) } },
          ],
        }),
        delta({ tool_calls: [{ index, function: { arguments: json.slice(5) } }] }),
      ];
    }),
    delta({}, calls.length > 0 ? "tool_calls" : "stop"),
    { choices: [], usage },
    "[DONE]",
  ];
}

export function responsesEvents({ text, reasoning, calls }) {
  const output = [
    reasoning && {
      type: "reasoning",
      id: "rs_1",
      summary: [{ type: "summary_text", text: reasoning }],
      encrypted_content: "sealed",
    },
    text && { type: "message", role: "assistant", content: [{ type: "output_text", text }] },
    ...calls.map(({ id, name, input }) => ({
      type: "function_call",
      call_id: id,
      name,
      arguments: JSON.stringify(input),
    })),
  ].filter(Boolean);
  return [
    ...words(text).map((delta) => ({ type: "response.output_text.delta", delta })),
    ...output.map((item, output_index) => ({
      type: "response.output_item.done",
      output_index,
      item,
    })),
    {
      type: "response.completed",
      response: { output, usage: { input_tokens: 100, output_tokens: 10 } },
    },
  ];
}

/** JSON writes only a lone surrogate as such an escape. */
const halfCharacterIn = (body) =>
  /(?<!\\)(\\\\)*\\ud[89a-f]/.test(JSON.stringify(body)) ? "The body is not Unicode." : undefined;

/** The Responses API's items, as the messages that they amount to. */
function asMessages(items) {
  const messages = [{ role: "system", content: "instructions" }];
  for (const { type, role, call_id: id, ...item } of items) {
    if (type === "function_call_output")
      messages.push({ role: "tool", tool_call_id: id, content: item.output });
    else if (role === "user") messages.push({ role, ...item });
    else if (typeof type !== "string") messages.push({});
    else {
      if (messages.at(-1).role !== "assistant")
        messages.push({ role: "assistant", content: "items", tool_calls: [] });
      if (type === "function_call") messages.at(-1).tool_calls.push({ id, function: item });
    }
  }
  // Here a user may speak right after a result.
  return messages.flatMap((message, index) =>
    message.role === "user" && messages[index - 1].role === "tool"
      ? [{ role: "assistant", content: "items" }, message]
      : message,
  );
}

function faultIn(messages) {
  const seen = new Set();
  let unanswered = [];
  for (const [index, { role, content, tool_calls = [], tool_call_id }] of messages.entries()) {
    const previous = messages[index - 1]?.role;
    if (!role) return `Message ${index} has no role or type.`;
    if (role === "tool" && tool_call_id !== unanswered.shift())
      return `Result ${tool_call_id} answers no call.`;
    if (role !== "tool" && unanswered.length > 0) return `Call ${unanswered[0]} has no result.`;
    if (role === "user" && previous !== "system" && previous !== "assistant")
      return `A user message follows a ${previous} message.`;
    if (role === "assistant" && previous === "assistant") return "Two assistant messages in a row.";
    if (!content && tool_calls.length === 0) return `Message ${index} is empty.`;
    for (const { id, function: fn } of tool_calls) {
      if (!id || seen.has(id)) return `The call id "${id}" is empty or reused.`;
      seen.add(id);
      try {
        JSON.parse(fn.arguments);
      } catch {
        return `Call ${id} has broken arguments.`;
      }
    }
    if (role === "assistant") unanswered = tool_calls.map(({ id }) => id);
  }
  if (unanswered.length > 0 || messages.at(-1).role === "assistant")
    return "The history ends with the assistant.";
}

/** For a step's `hold`: it waits until `release` is called. */
export function gate() {
  let release;
  const hold = new Promise((resolve) => (release = resolve));
  return { hold, release };
}
