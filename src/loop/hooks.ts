// Where the loop calls out. It asks each extension in the order of their list.
import type { Offer, Tool } from "../tools/tool";

export interface LoopHooks<Turn> {
  /** Its built-in tools. It is asked again only when the conversation's settings change. */
  tools?(offer: Offer): Tool[];
  /** Before the loop takes the next request. It may append events, or throw to end the turn. */
  beforeStep?(turn: Turn): void | Promise<void>;
}
