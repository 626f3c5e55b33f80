import { ChatCalls } from "./chat-calls";
import { filteredFailure, streamFailure } from "./failures";
import { asObject, asObjects, asText, type Fields } from "./loose-json";
import type { Assembler, OnDelta, RawReply } from "./model";
import { usageIn } from "./usage";

/** Some servers send the same text under two of these. */
const REASONING_FIELDS = ["reasoning_content", "reasoning", "reasoning_text"];

export class ChatAssembler implements Assembler {
  readonly #calls: ChatCalls;
  readonly #echo: Fields = {};
  readonly #details: Fields[] = [];
  #content = "";
  #inline = { text: "", reasoning: "" };
  #reasoning = "";
  /** What came as parts of the content. */
  #thinking = "";
  #finishReason = "";
  #usage: RawReply["usage"];

  constructor(
    private readonly onDelta: OnDelta,
    toolNames: readonly string[],
  ) {
    this.#calls = new ChatCalls(toolNames);
  }

  get finished(): boolean {
    return this.#finishReason !== "";
  }

  add(chunk: unknown): void {
    const { choices, usage, x_groq, object } = asObject(chunk);
    if (object === "error") throw streamFailure(chunk);
    const [choice = {}] = asObjects(choices);
    if (choice.error) throw streamFailure(choice.error);

    this.#addDelta(asObject(choice.delta));
    // A whole message stands in for deltas, but after them it is only a summary.
    if (choice.message) {
      const { tool_calls, function_call, ...words } = asObject(choice.message);
      if (this.#content === "")
        this.#addDelta(this.#reasoning === "" ? words : { content: words.content });
      if (this.#calls.list().length === 0) this.#addDelta({ tool_calls, function_call });
    }
    this.#usage = usageIn(usage ?? choice.usage ?? asObject(x_groq).usage) ?? this.#usage;
    this.#finishReason = asText(choice.finish_reason).toLowerCase() || this.#finishReason;
    if (/filter|safety|prohibited|recitation|refusal/.test(this.#finishReason))
      throw filteredFailure();
    if (/error|abort|insufficient|malformed/.test(this.#finishReason)) {
      throw streamFailure(`The reply broke off with "${this.#finishReason}".`);
    }
  }

  reply(): RawReply {
    this.#show(splitThinking(this.#content, true));
    // Some templates open the tag themselves, which shows only once it closes.
    const unopened =
      this.#reasoning === "" && /^(?:(?!<think>)[^`])*?<\/think>\s*\n/.test(this.#content);
    if (unopened) {
      this.#inline = splitThinking(`<think>${this.#content}`, true);
      this.#reasoning = this.#inline.reasoning;
    }
    const truncated = /length|max_tokens|context_window/.test(this.#finishReason);
    const calls = this.#calls.list(truncated);
    const message = {
      ...this.#echo,
      ...(this.#details.length > 0 && { reasoning_details: this.#details }),
      ...(this.#inline.reasoning !== "" && { content: this.#content }),
      ...(this.#thinking !== "" && {
        content: [{ type: "thinking", thinking: [{ type: "text", text: this.#thinking }] }],
      }),
    };
    const extras = calls.map(({ extra }) => extra);
    const hasEcho = [message, ...extras].some((fields) => Object.keys(fields).length > 0);
    return {
      text: this.#inline.text,
      reasoning: this.#reasoning,
      calls,
      truncated,
      usage: this.#usage,
      echo: hasEcho ? { message, calls: extras } : undefined,
    };
  }

  #addDelta(delta: Fields): void {
    const thoughts = REASONING_FIELDS.filter((field) => typeof delta[field] === "string");
    for (const field of thoughts) this.#echo[field] = asText(this.#echo[field]) + delta[field];
    if (delta.extra_content) this.#echo.extra_content = delta.extra_content;
    const details = asObjects(delta.reasoning_details);
    for (const detail of details) this.#addDetail(detail);

    const parts = asObjects(delta.content);
    const thinking = parts.flatMap((part) => asObjects(part.thinking));
    this.#thinking += textOf(thinking);
    const versions = [
      ...thoughts.map((field) => asText(delta[field])),
      details.map(({ text, summary }) => asText(text ?? summary)).join(""),
      textOf(thinking) + parts.map((part) => asText(part.thinking)).join(""),
    ];
    this.#think(versions.find(Boolean) ?? "");

    this.#content += asText(delta.content) + textOf(parts) + asText(delta.refusal);
    this.#show(splitThinking(this.#content, false));

    const fragments = asObjects(delta.tool_calls);
    for (const fragment of fragments.length > 0 ? fragments : asObjects(delta.function_call)) {
      this.onDelta("call", this.#calls.add(fragment));
    }
  }

  /** A block's text streams in pieces and its signature comes last, but it must go back whole. */
  #addDetail(detail: Fields): void {
    const last = this.#details.at(-1);
    const field = { "reasoning.text": "text", "reasoning.summary": "summary" }[asText(detail.type)];
    if (
      !field ||
      !last ||
      last.type !== detail.type ||
      last.index !== detail.index ||
      last.signature
    ) {
      this.#details.push({ ...detail });
      return;
    }
    const text = asText(last[field]) + asText(detail[field]);
    const given = Object.entries(detail).filter(([, value]) => value !== null && value !== "");
    Object.assign(last, Object.fromEntries(given), { [field]: text });
  }

  #think(delta: string): void {
    this.#reasoning += delta;
    if (delta !== "") this.onDelta("reasoning", delta);
  }

  #show(inline: { text: string; reasoning: string }): void {
    this.#think(inline.reasoning.slice(this.#inline.reasoning.length));
    const delta = inline.text.slice(this.#inline.text.length);
    this.#inline = inline;
    if (delta !== "") this.onDelta("text", delta);
  }
}

const textOf = (parts: Fields[]): string => parts.map((part) => asText(part.text)).join("");

/** Parts a leading <think> block from the answer, holding back what may yet turn out to be a tag. */
function splitThinking(content: string, whole: boolean): { text: string; reasoning: string } {
  const [open, close] = ["<think>", "</think>"];
  const start = content.trimStart();
  if (!start.startsWith(open)) {
    return { text: !whole && open.startsWith(start) ? "" : content, reasoning: "" };
  }
  const end = start.indexOf(close);
  if (end < 0)
    return { text: "", reasoning: start.slice(open.length, whole ? undefined : -close.length) };
  return {
    text: start.slice(end + close.length).trimStart(),
    reasoning: start.slice(open.length, end),
  };
}
