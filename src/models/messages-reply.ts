import type {
  RawContentBlockDelta,
  RawMessageStreamEvent,
  StopReason,
} from "@anthropic-ai/sdk/resources/messages";
import { cutFailure, filteredFailure, streamFailure } from "./failures";
import { asArguments, asCount, asObject, asObjects, asText, type Fields } from "./loose-json";
import type { Assembler, OnDelta, RawReply } from "./model";
import { usageIn } from "./usage";

/** For each kind of delta, the field that it adds to, and how it is shown while it streams. */
const DELTAS = new Map<RawContentBlockDelta["type"], [string, Parameters<OnDelta>[0]?]>([
  ["text_delta", ["text", "text"]],
  ["thinking_delta", ["thinking", "reasoning"]],
  ["input_json_delta", ["partial_json", "call"]],
  ["signature_delta", ["signature"]],
]);

const OUT_OF_ROOM: StopReason[] = ["max_tokens", "model_context_window_exceeded"];

export class MessagesAssembler implements Assembler {
  readonly #blocks: { index: unknown; block: Fields }[] = [];
  readonly #counts: Fields = {};
  #stopReason: StopReason | undefined;

  constructor(private readonly onDelta: OnDelta) {}

  get finished(): boolean {
    return this.#stopReason !== undefined;
  }

  add(chunk: unknown): void {
    const event = asObject(chunk);
    switch (event.type as RawMessageStreamEvent["type"] | "message") {
      case "message_start":
        this.#count(asObject(event.message).usage);
        break;
      case "content_block_start":
        this.#start(event.index, asObject(event.content_block));
        break;
      case "content_block_delta":
        this.#extend(event.index, asObject(event.delta));
        break;
      case "message_delta":
        this.#count(event.usage);
        this.#stop(asObject(event.delta));
        break;
      case "message_stop":
        this.#stopReason ??= "end_turn";
        break;
      // The server ignored `stream`.
      case "message":
        for (const [index, block] of asObjects(event.content).entries()) this.#start(index, block);
        this.#count(event.usage);
        this.#stop({ stop_reason: "end_turn", ...event });
    }
  }

  reply(): RawReply {
    if (!this.#stopReason) throw cutFailure();
    const truncated = OUT_OF_ROOM.includes(this.#stopReason);
    const blocks = this.#blocks.map(({ block }) => block);
    const ofType = (type: string): Fields[] => blocks.filter((block) => block.type === type);
    const calls = ofType("tool_use").map(({ id, name, input, partial_json }) => ({
      id: asText(id),
      name: asText(name),
      // Every streamed call begins with an empty input, which is not yet its own.
      arguments: asText(partial_json) || asArguments(input).replace(/^\{\}$/, ""),
    }));

    const items = blocks
      // Thinking that was cut off has no signature, and would be refused.
      .filter(({ type, signature }) => type !== "thinking" || signature || !truncated)
      .map((block) => (block.type === "tool_use" ? { type: block.type } : block));
    const hasThinking = items.some(({ type }) => /thinking$/.test(asText(type)));
    const joined = (type: string, separator: string): string =>
      ofType(type)
        .map((block) => asText(block[type]))
        .join(separator);
    return {
      text: joined("text", ""),
      reasoning: joined("thinking", "\n\n"),
      calls,
      truncated,
      paused: this.#stopReason === "pause_turn" && calls.length === 0,
      usage: usageIn(this.#counts),
      echo: hasThinking ? { items } : undefined,
    };
  }

  #start(index: unknown, block: Fields): void {
    this.#blocks.push({ index, block: { ...block } });
    if (asText(block.text) !== "") this.onDelta("text", asText(block.text));
    if (asText(block.thinking) !== "") this.onDelta("reasoning", asText(block.thinking));
  }

  #extend(index: unknown, delta: Fields): void {
    const [field, part] = DELTAS.get(delta.type as RawContentBlockDelta["type"]) ?? [];
    if (!field) return;
    const { block } = this.#blocks.findLast((each) => each.index === index) ?? {};
    // Its start was lost, and so is a part of the reply.
    if (!block) throw cutFailure();
    block[field] = asText(block[field]) + asText(delta[field]);
    if (part) this.onDelta(part, asText(delta[field]));
  }

  /** The counts are running totals, and the last event may leave some out. */
  #count(usage: unknown): void {
    for (const [name, value] of Object.entries(asObject(usage)))
      if (asCount(value)) this.#counts[name] = value;
  }

  #stop({ stop_reason, stop_details }: Fields): void {
    const reason = (asText(stop_reason) || undefined) as StopReason | undefined;
    if (reason === "refusal") throw filteredFailure(asText(asObject(stop_details).explanation));
    if (reason === "schema_enforcement_failed")
      throw streamFailure(`The reply broke off with "${reason}".`);
    this.#stopReason = reason;
  }
}
