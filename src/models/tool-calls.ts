import type { AssistantMessage } from "../agent/dialogue";
import { isJsonObject, type ModelId, type ToolCall } from "../log/events";
import { parseJson } from "./loose-json";
import { isSameModel, type Prompt, type RawReply } from "./model";

/** Gives each call an id that is new to the conversation, and its input as an object if it is one. */
export function toToolCalls(
  { calls, truncated }: RawReply,
  { messages, usedCallIds = [] }: Prompt,
): ToolCall[] {
  const used = new Set([
    ...usedCallIds,
    ...messages.flatMap((message) => (message.role === "tool" ? message.callId : [])),
  ]);
  return calls.map((call, index) => {
    let callId = call.id;
    for (let n = used.size; callId === "" || used.has(callId); n++) callId = portableId("c", n);
    used.add(callId);
    const mayBeCutOff = truncated === true && index === calls.length - 1;
    return { callId, name: call.name, input: inputOf(call.arguments, mayBeCutOff) };
  });
}

function inputOf(text: string, mayBeCutOff: boolean): unknown {
  if (/^\s*(null)?\s*$/.test(text) && !mayBeCutOff) return {};
  const parsed = parseJson(text);
  const input = typeof parsed === "string" ? parseJson(parsed) : parsed;
  return isJsonObject(input) ? input : text;
}

/** Nine letters and digits: the one form of id that every provider accepts. */
const portableId = (prefix: string, n: number): string => prefix + n.toString(36).padStart(8, "0");

export interface WireCall {
  id: string;
  name: string;
  arguments: string;
}

/** Writes the calls of a history in a form that `model`'s server will take back. */
export class WireCalls {
  readonly #ids = new Map<string, string>();
  #count = 0;

  constructor(private readonly model: ModelId) {}

  of(message: AssistantMessage): WireCall[] {
    const own = isSameModel(message.model, this.model);
    return message.toolCalls.map(({ callId, name, input }) => {
      // An imported log may have any ids.
      const isFit = own && callId !== "" && !this.#ids.has(callId);
      const id = isFit ? callId : portableId("p", this.#count);
      this.#count++;
      this.#ids.set(callId, id);
      return {
        id,
        name: /^[\w-]{1,64}$/.test(name) ? name : "invalid_name",
        // Broken JSON in a history makes some servers refuse every later request.
        arguments: isJsonObject(input) ? JSON.stringify(input) : "{}",
      };
    });
  }

  idOf(callId: string): string {
    return this.#ids.get(callId) ?? callId;
  }
}
