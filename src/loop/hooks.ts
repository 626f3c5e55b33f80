// Where the loop calls out. It asks each extension in the order of their list.

import type { Offer, Tool } from "../tools/tool";
import type { FileChanges } from "../workspace/files";
import type { Snapshot } from "../workspace/snapshot";

export interface LoopHooks<Turn> {
  /** Its built-in tools. It is asked again only when the conversation's settings change. */
  tools?(offer: Offer): Tool[];
  /** Before the loop takes the next request. It may append events, or throw to end the turn. */
  beforeStep?(turn: Turn): void | Promise<void>;
  /** When a call has changed files. The model gets these notes with its result. */
  afterChange?(changes: FileChanges, before: Snapshot, signal: AbortSignal): Promise<string[]>;
}
