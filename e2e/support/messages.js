// Anthropic's Messages API for the scripted server, by its documented rules for requests, the
// prompt cache and signed thinking. A token is four bytes.
import { createHash } from "node:crypto";

const MAX_MARKERS = 4;
/** How many blocks before a marker are searched for an entry. */
const LOOKBACK = 20;
const MIN_CACHED_TOKENS = 1024;

const blocksOf = (content = []) =>
  typeof content === "string" ? [{ type: "text", text: content }] : content;

/** Every block in the order that the model reads them, with the hash and size of all up to it. */
function prefixesOf({ model, thinking, tools = [], system, messages }) {
  const all = [...tools, ...blocksOf(system), ...messages.flatMap((m) => blocksOf(m.content))];
  let [hash, bytes] = [JSON.stringify([model, thinking]), 0];
  return all.map(({ cache_control, ...block }) => {
    const [before, json] = [hash, JSON.stringify(block)];
    hash = createHash("sha256").update(hash).update(json).digest("hex");
    bytes += Buffer.byteLength(json);
    return { block, before, hash, tokens: Math.ceil(bytes / 4), isMarked: Boolean(cache_control) };
  });
}

/** Why Anthropic would refuse it, if it would. */
export function faultInMessages(body) {
  const prefixes = prefixesOf(body);
  if (!Number.isInteger(body.max_tokens)) return "max_tokens: Field required";
  if (prefixes.filter(({ isMarked }) => isMarked).length > MAX_MARKERS)
    return `A maximum of ${MAX_MARKERS} blocks with cache_control may be provided.`;
  for (const { block, before } of prefixes) {
    if (block.type === "text" && block.text.trim() === "") return "Text blocks must be non-empty.";
    if (block.type === "thinking" && block.signature !== before)
      return "messages.1.content.0: Invalid `signature` in `thinking` block. The block is bound to a different conversation.";
  }
  const seen = new Set();
  let unanswered = [];
  for (const [index, { role, content }] of body.messages.entries()) {
    const blocks = blocksOf(content);
    if (role !== (index % 2 === 0 ? "user" : "assistant")) return "Roles must alternate.";
    if (blocks.length === 0) return `Message ${index} is empty.`;
    const results = blocks.filter(({ type }) => type === "tool_result");
    const leading = blocks.slice(0, results.length).map((block) => block.tool_use_id);
    if (String(leading) !== String(unanswered)) return "Each tool_use needs its tool_result next.";
    unanswered = blocks.filter(({ type }) => type === "tool_use").map(({ id }) => id);
    for (const id of unanswered) {
      if (!/^[\w-]+$/.test(id) || seen.has(id)) return `The id "${id}" is not valid, or reused.`;
      seen.add(id);
    }
  }
  if (body.messages.at(-1).role !== "user") return "The conversation must end with the user.";
}

/** Reads the longest entry that a marker finds, and writes one at each marker. */
export function cachedUsage(body, cache) {
  const prefixes = prefixesOf(body);
  const markers = prefixes.flatMap(({ isMarked, tokens }, at) =>
    isMarked && tokens >= MIN_CACHED_TOKENS ? at : [],
  );
  const found = markers
    .flatMap((at) => prefixes.slice(Math.max(0, at - LOOKBACK + 1), at + 1))
    .filter(({ hash }) => cache.has(hash));
  const read = Math.max(0, ...found.map(({ tokens }) => tokens));
  const written = Math.max(read, ...markers.map((at) => prefixes[at].tokens)) - read;
  for (const at of markers) cache.add(prefixes[at].hash);
  return {
    input_tokens: prefixes.at(-1).tokens - read - written,
    cache_read_input_tokens: read,
    cache_creation_input_tokens: written,
  };
}

/** With `request`, the thinking is signed for it. */
export function messagesEvents({ text, reasoning, calls, usage, stop }, request) {
  const signature = request ? prefixesOf(request).at(-1).hash : "signed";
  const blocks = [
    reasoning && [
      { type: "thinking", thinking: "", signature: "" },
      { type: "thinking_delta", thinking: reasoning },
      { type: "signature_delta", signature },
    ],
    text && [
      { type: "text", text: "" },
      ...text.split(/(?<=\s)/).map((text) => ({ type: "text_delta", text })),
    ],
    ...calls.map(({ id, name, input }) => {
      const json = typeof input === "string" ? input : JSON.stringify(input);
      return [
        { type: "tool_use", id, name, input: {} },
        ...[json.slice(0, 5), json.slice(5)].map((partial_json) => ({
          type: "input_json_delta",
          partial_json,
        })),
      ];
    }),
  ].filter(Boolean);
  return [
    {
      type: "message_start",
      message: { usage: { input_tokens: 100, ...usage, output_tokens: 1 } },
    },
    ...blocks.flatMap(([content_block, ...deltas], index) => [
      { type: "content_block_start", index, content_block },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ]),
    {
      type: "message_delta",
      delta: { stop_reason: stop ?? (calls.length > 0 ? "tool_use" : "end_turn") },
      usage: { output_tokens: 10 },
    },
    { type: "message_stop" },
  ];
}
