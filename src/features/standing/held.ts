import { Failure } from "../../base/failure";
import type { BaseConversation } from "../../conversation/conversation";
import type { CallRecord } from "../../log/tool-calls";

export interface Held {
  id: string;
  trigger: string;
  root: BaseConversation;
  /** The root, or a subagent, with its title. */
  asker: BaseConversation;
  subagent?: string;
  call: CallRecord;
}

/** An answer that was meant for the tool as it was must not find the call. */
export const idOf = (asker: BaseConversation, { request, asked }: CallRecord): string =>
  [asker.id, request.seq, asked?.fingerprint].filter(Boolean).join(":");

export const notHeld = (): Failure =>
  new Failure("not_held", "That call is not in the inbox. It was answered, or its turn has ended.");
