// Shared by the code that sends a request and the trace, which rebuilds it.

import CRC32 from "crc-32";
import { type Context, contextOf } from "../../agent/context";
import type { History, RolePrompts } from "../../agent/history";
import type { TurnState } from "../../log/turn-state";

/** Shows whether another version of the program words a prompt the same way. */
export const checksumOf = (prompt: string | Context): number =>
  CRC32.str(typeof prompt === "string" ? prompt : JSON.stringify(prompt));

/** One model call answers every open `model_request`, so it gets the instructions of them all. */
export function stepContext(
  history: History,
  turn: TurnState | undefined,
  echoesFrom = 0,
): Context {
  const { system, messages } = contextOf(history);
  const added = turn?.open.map((each) => each.type === "model_request" && each.instructions) ?? [];
  return {
    system: [system, ...added].filter(Boolean).join("\n\n"),
    messages: messages.map((each) =>
      each.role === "assistant" && each.seq < echoesFrom ? { ...each, echo: undefined } : each,
    ),
  };
}

export const promptsOf = (extensions: readonly { prompts?: RolePrompts }[]): RolePrompts =>
  Object.assign({}, ...extensions.map(({ prompts }) => prompts));
