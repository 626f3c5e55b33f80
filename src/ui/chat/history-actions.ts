import { createContext } from "react";
import type { EventOf } from "../../log/events";

type Message = EventOf<"user_message">;

/** What the chat can do with its own past. */
export interface HistoryActions {
  fork(at: number): void;
  rewind(to: number): void;
  /** Rewinds to before the message, and puts it back in the text box. */
  takeBack(message: Message): void;
  /** Forks just before the message, and sends `text` in its place. */
  resend(message: Message, text: string): void;
  resendToOtherModel(message: Message): void;
  showTimeline(at: number): void;
}

/** Without it, the chat offers none of these. */
export const History = createContext<HistoryActions | undefined>(undefined);
