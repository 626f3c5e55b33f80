// How a feature plugs into a conversation, and what it is given there.

import type { Outcome } from "../log/events";
import type { SharedBudget } from "../loop/budget";
import type { LoopHooks } from "../loop/hooks";
import type { Journal } from "../loop/journal";
import type { Live } from "../loop/live";
import type { TurnContext } from "../loop/turn-context";
import type { ModelOptions } from "../models/model";
import type { Storage } from "../storage/storage";
import type { ToolContext } from "../tools/tool";
import type { ConfigureOptions, Status } from "./api";
import type { ConversationFiles } from "./files";
import type { ConversationSandbox } from "./sandbox";
import type { NewChild } from "./scope";
import type { Setup } from "./setup";

/** One feature, made for one conversation. It closes over its own stores. */
export interface Extension extends LoopHooks<Turn> {
  /** Its members become the conversation's. */
  api?: object;
  /** Runs a call that was postponed, now that its attempt is adopted. It ignores others' tools. */
  runPostponed?(call: Pick<ToolContext, "conversationId" | "request">): Promise<void>;
  /** Takes over from the loop, to run turns of its own. Undefined leaves the turn to the loop. */
  drive?(turn: Turn): Promise<Outcome> | undefined;
  /** Runs before the turn's outcome resolves. If `isChild`, it must not start another turn. */
  afterTurn?(isChild: boolean): Promise<void>;
  /** Applies the options that are its own. They have been checked. */
  configure?(options: ConfigureOptions): Promise<void>;
  /** Names that the sandbox's `host` must have, besides those of host tools. */
  hostNames?(): string[];
  close?(): Promise<void>;
}

export interface Turn extends TurnContext {
  files: ConversationFiles;
  sandbox: ConversationSandbox;
  setup: Setup;
  extensions: readonly Extension[];
  storage: Storage;
  /** The children that are running, by key. */
  children: Map<string, Child>;
  openChild(key: string, make: () => NewChild): Promise<Child>;
}

/** What a child takes from its parent's turn. */
export interface Inherited {
  budget: SharedBudget;
  setup: Setup;
  model: ModelOptions;
  isTentative: boolean;
}

export interface Child {
  journal: Journal;
  files: ConversationFiles;
  live: Live;
  status: Status;
  /** Runs its open turn or goal, and frees its sandbox afterwards. */
  workFor(parent: Inherited, signal: AbortSignal): Promise<Outcome>;
  /** Passes on the user's message, if it is running. */
  hear(text: string): void;
}
