// Writes real GGUF files. The models are scripted: their weights are set to spell one reply.
const u32 = (value) => Buffer.from(Uint32Array.of(value).buffer);
const u64 = (value) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const text = (value) => Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)]);
const padding = (length) => Buffer.alloc(-length & 31);

/** A value's type number, then its bytes. Numbers in a list are signed. */
function typed(value) {
  if (typeof value === "string") return [u32(8), text(value)];
  if (typeof value === "boolean") return [u32(7), Buffer.of(Number(value))];
  if (Number.isInteger(value)) return [u32(4), u32(value)];
  if (typeof value === "number") return [u32(6), Buffer.from(Float32Array.of(value).buffer)];
  const [type, write] = typeof value[0] === "string" ? [8, text] : [5, u32];
  return [u32(9), u32(type), u64(value.length), Buffer.concat(value.map(write))];
}

/** Each tensor is `{ name, shape, data }`, with a `type` unless it holds 32-bit floats. */
function writeGguf(metadata, tensors) {
  const entries = Object.entries(metadata);
  const head = [Buffer.from("GGUF"), u32(3), u64(tensors.length), u64(entries.length)];
  for (const [key, value] of entries) head.push(text(key), ...typed(value));
  const body = [];
  let offset = 0;
  for (const { name, shape, data, type = 0 } of tensors) {
    head.push(text(name), u32(shape.length), ...shape.map(u64), u32(type), u64(offset));
    body.push(Buffer.from(data.buffer), padding(data.byteLength));
    offset += data.byteLength + body.at(-1).length;
  }
  const header = Buffer.concat(head);
  return Buffer.concat([header, padding(header.length), ...body]);
}

const TOOLS = `{% if tools %}<|im_start|>system
{% for tool in tools %}{{ tool.function.name }} {% endfor %}<|im_end|>
{% endif %}`;

const MESSAGES = `{% for message in messages %}<|im_start|>{{ message.role }}
{{ message.content or '' }}{% for call in message.tool_calls or [] %}<tool_call>
{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}
</tool_call>{% endfor %}<|im_end|>
{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant
{% endif %}`;

const TEMPLATE = TOOLS + MESSAGES;

const WIDTH = 32;

/** A one-layer llama that answers anything with `pieces`, one token each, once or for ever. */
export function scriptedGguf(pieces, { tools = true, endless = false } = {}) {
  const special = ["<unk>", "<|im_start|>", "<|im_end|>"];
  const bytes = Array.from(
    { length: 256 },
    (_, byte) => `<0x${byte.toString(16).padStart(2, "0").toUpperCase()}>`,
  );
  const words = [" ", ...pieces].map((piece) => piece.replaceAll(" ", "▁"));
  const tokens = [...special, ...bytes, ...words];
  const first = tokens.length - pieces.length;
  const end = special.indexOf("<|im_end|>");

  // The layer adds nothing, so each token alone decides the next.
  const embeddings = new Float32Array(tokens.length * WIDTH);
  const output = new Float32Array(tokens.length * WIDTH);
  for (const id of tokens.keys()) {
    const place = Math.max(0, id - first + 1);
    const next = place < pieces.length ? first + place : endless ? first : end;
    embeddings[id * WIDTH + place] = 1;
    output[next * WIDTH + place] = 20;
  }
  const norms = ["output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"];
  const zeros = ["attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"];
  const tensor = (name, shape, data) => ({ name: `${name}.weight`, shape, data });

  return writeGguf(
    {
      "general.architecture": "llama",
      "llama.context_length": 1_000_000,
      "llama.embedding_length": WIDTH,
      "llama.feed_forward_length": WIDTH,
      "llama.block_count": 1,
      "llama.attention.head_count": 1,
      "llama.attention.layer_norm_rms_epsilon": 1e-5,
      "tokenizer.ggml.model": "llama",
      "tokenizer.ggml.tokens": tokens,
      "tokenizer.ggml.token_type": [2, 3, 3, ...bytes.map(() => 6), ...words.map(() => 1)],
      "tokenizer.ggml.eos_token_id": end,
      "tokenizer.ggml.add_bos_token": false,
      "tokenizer.chat_template": tools ? TEMPLATE : MESSAGES,
    },
    [
      tensor("token_embd", [WIDTH, tokens.length], embeddings),
      tensor("output", [WIDTH, tokens.length], output),
      ...norms.map((name) => tensor(name, [WIDTH], new Float32Array(WIDTH).fill(1))),
      ...zeros.map((name) => tensor(`blk.0.${name}`, [WIDTH, WIDTH], new Float32Array(WIDTH ** 2))),
    ],
  );
}
