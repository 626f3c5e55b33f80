import { cutFailure, filteredFailure, streamFailure } from "./failures";
import { asArguments, asObject, asObjects, asText, type Fields } from "./loose-json";
import type { Assembler, OnDelta, RawReply } from "./model";
import { usageIn } from "./usage";

/** An item may be described by its deltas, by its "done" event, or only in the final response. */
export class ResponsesAssembler implements Assembler {
  readonly #items: { item: Fields; index: unknown; done: boolean }[] = [];
  #text = "";
  #reasoning = "";
  #response: Fields | undefined;

  constructor(private readonly onDelta: OnDelta) {}

  get finished(): boolean {
    return this.#response !== undefined;
  }

  add(chunk: unknown): void {
    const event = asObject(chunk);
    const delta = asText(event.delta);
    switch (event.type) {
      case "response.output_text.delta":
      case "response.refusal.delta":
        this.#text += delta;
        this.onDelta("text", delta);
        break;
      case "response.reasoning_summary_part.added":
        if (this.#reasoning !== "") this.#think("\n\n");
        break;
      case "response.reasoning_summary_text.delta":
      case "response.reasoning_text.delta":
        this.#think(delta);
        break;
      case "response.output_item.added":
        this.#items.push({
          item: { ...asObject(event.item) },
          index: event.output_index,
          done: false,
        });
        break;
      case "response.function_call_arguments.delta":
      case "response.function_call_arguments.done": {
        const { item } =
          this.#unfinished({ type: "function_call", id: event.item_id }, event.output_index) ?? {};
        if (item) item.arguments = event.arguments ?? asText(item.arguments) + delta;
        this.onDelta("call", delta);
        break;
      }
      case "response.output_item.done":
        this.#finishItem(asObject(event.item), event.output_index);
        break;
      case "response.completed":
      case "response.incomplete":
      case "response.failed":
        this.#finish({ status: event.type.slice("response.".length), ...asObject(event.response) });
        break;
      case "error":
        throw streamFailure(event);
      case undefined:
        if (event.output) this.#finish(event);
    }
  }

  reply(): RawReply {
    if (!this.#response) throw cutFailure();
    const items = this.#items.map(({ item }) => item);
    const ofType = (type: string): Fields[] => items.filter((item) => item.type === type);
    const written = ofType("message")
      .map((item) => textIn(item.content, ""))
      .join("");
    const thought = ofType("reasoning").map(
      (item) => textIn(item.summary, "\n\n") || textIn(item.content, ""),
    );
    if (this.#text === "" && written !== "") this.onDelta("text", written);
    const text = this.#text || written;
    // Words that came only as deltas have no item to send back, so they get a plain one.
    const echoed =
      written === "" && text !== ""
        ? [
            ...ofType("reasoning"),
            { type: "message", role: "assistant", content: text },
            ...ofType("function_call"),
          ]
        : items;
    return {
      text,
      reasoning: this.#reasoning || thought.join("\n\n").trim(),
      calls: ofType("function_call").map((item) => ({
        id: asText(item.call_id),
        name: asText(item.name),
        arguments: asArguments(item.arguments),
      })),
      truncated: this.#response.status === "incomplete",
      usage: usageIn(this.#response.usage),
      echo: { items: echoed },
    };
  }

  #think(delta: string): void {
    this.#reasoning += delta;
    this.onDelta("reasoning", delta);
  }

  #unfinished(item: Fields, index: unknown): { item: Fields; done: boolean } | undefined {
    const open = this.#items.filter((entry) => !entry.done && entry.item.type === item.type);
    return (
      open.find((entry) => isSameItem(entry.item, item)) ??
      open.find((entry) => index !== undefined && entry.index === index) ??
      open[0]
    );
  }

  #finishItem(item: Fields, index: unknown): void {
    const entry = this.#unfinished(item, index);
    if (!entry) this.#items.push({ item, index, done: true });
    else {
      const streamed = !item.arguments && entry.item.arguments;
      entry.item = streamed ? { ...item, arguments: streamed } : item;
      entry.done = true;
    }
  }

  #finish(response: Fields): void {
    if (response.status === "failed" || response.error)
      throw streamFailure(response.error ?? "The response failed.");
    if (asObject(response.incomplete_details).reason === "content_filter") throw filteredFailure();
    // Ids may differ between an item's events and the final list, so those are matched by order.
    const done = this.#items.filter((entry) => entry.done);
    for (const [index, item] of asObjects(response.output).entries()) {
      const at = done.findIndex((entry) => entry.item.type === item.type);
      const [entry] = at < 0 ? [] : done.splice(at, 1);
      if (!entry) this.#finishItem(item, index);
      // Azure may give it only here.
      else if (item.encrypted_content && !entry.item.encrypted_content)
        entry.item = { ...entry.item, encrypted_content: item.encrypted_content };
    }
    this.#response = response;
  }
}

function isSameItem(a: Fields, b: Fields): boolean {
  return [a.id, a.call_id].some((id) => id && (id === b.id || id === b.call_id));
}

function textIn(parts: unknown, separator: string): string {
  return (
    asText(parts) ||
    asObjects(parts)
      .map((part) => asText(part.text ?? part.refusal))
      .join(separator)
  );
}
