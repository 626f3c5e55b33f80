// What a request was made from, besides the log. It is logged only when it changes.
import type { ConversationEvent, ModelId, Sent, ToolSpec } from "./events";

/** `tools` and `system` are missing until a step has logged them. */
export interface SentState extends Required<Omit<Sent, "tools" | "system">> {
  tools?: readonly ToolSpec[];
  system?: number;
  /** Of the latest step. */
  model?: ModelId;
}

export const NOTHING_SENT: SentState = {
  small: false,
  socket: false,
  withheld: 0,
  omitted: [],
  tuning: {},
  prefix: 0,
  echoesFrom: 0,
  window: 0,
};

export function reduceSent(before: SentState, event: ConversationEvent): SentState {
  const state = event.type === "model_start" ? { ...before, model: event.model } : before;
  switch (event.type) {
    case "model_start":
    case "model_reply":
    case "model_error":
    case "summary_start":
    case "summary_error":
    case "compacted": {
      if (!event.sent) return state;
      const tools = event.sent.tools?.flatMap((tool) =>
        typeof tool === "string" ? (state.tools?.find(({ name }) => name === tool) ?? []) : tool,
      );
      return { ...state, ...event.sent, tools: tools ?? state.tools };
    }
    default:
      return state;
  }
}

/** The field to add to an event, if there is news. */
export function changesTo(
  state: SentState,
  { tools, ...rest }: Partial<Omit<SentState, "model">>,
): { sent?: Sent } {
  const sent: Sent = Object.fromEntries(
    Object.entries(rest).filter(
      ([key, value]) => JSON.stringify(value) !== JSON.stringify(state[key as keyof Sent]),
    ),
  );
  const [before, now] = [state.tools?.map(jsonOf), tools?.map(jsonOf)];
  if (now && (now.length !== before?.length || now.some((json, at) => json !== before[at])))
    // A copy, since the log freezes what it holds.
    sent.tools = tools?.map((tool) =>
      before?.includes(jsonOf(tool)) ? tool.name : JSON.parse(jsonOf(tool)),
    );
  return Object.keys(sent).length > 0 ? { sent } : {};
}

/** Every step compares the same tools again. */
const jsons = new WeakMap<ToolSpec, string>();

function jsonOf(tool: ToolSpec): string {
  const { name, description, parameters } = tool;
  const json = jsons.get(tool) ?? JSON.stringify({ name, description, parameters });
  jsons.set(tool, json);
  return json;
}
