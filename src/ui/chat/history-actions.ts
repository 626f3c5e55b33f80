import { createContext } from "react";
import type { EventOf } from "../../log/events";
import type { OpenConversation } from "../../playground";

type Message = EventOf<"user_message">;

/** What the chat can do with its own past. */
export interface HistoryActions {
  fork(at: number): Promise<unknown>;
  rewind(to: number): void;
  /** Rewinds to before the message, and puts it back in the text box. */
  takeBack(message: Message): void;
  /** Forks just before the message, and sends `text` in its place. Says whether it was sent. */
  resend(message: Message, text: string): Promise<boolean>;
  /** Takes an attachment back. */
  removeFile(path: string): void;
  resendToOtherModel?(message: Message): void;
  showTimeline?(at: number): void;
  showTrace?(at: number): void;
}

/** Without it, the chat offers none of these. */
export const History = createContext<HistoryActions | undefined>(undefined);

/** Asking again in a fork that began with this message makes a sibling, not a fork of a fork. */
export function forkBefore(conversation: OpenConversation, seq: number): Promise<OpenConversation> {
  const beganFork = conversation.journal.events[seq - 2]?.type === "forked";
  return conversation.fork({ at: seq - (beganFork ? 2 : 1) });
}
