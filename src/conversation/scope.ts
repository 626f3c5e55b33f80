import type { Outcome, Role } from "../log/events";
import type { SentState } from "../log/trace-sent";
import type { Journal, Unsaved } from "../loop/journal";
import type { Rules } from "../loop/tools/rules";
import type { ModelOptions } from "../models/model";
import type { Packages } from "../packages/packages";
import type { ShareableStorage } from "../storage/sharing";
import type { ConversationRecord, NewLog } from "../storage/storage";
import type { AgentOptions } from "./api";
import type { Setup } from "./setup";

/** Runs one turn in a throwaway conversation, which has that role's system prompt. */
export type AskAside = (
  role: Role,
  options: AgentOptions,
  message: string,
  signal: AbortSignal,
) => Promise<Outcome & { sent: SentState }>;

/** With its first events appended, and not yet saved. */
export interface NewChild extends Pick<NewLog, "from"> {
  journal: Journal;
  listed: Pick<ConversationRecord, "title" | "hidden">;
}

/** For a turn that no user starts. `last` is the model that the conversation was last given. */
export type ChooseModel = (
  last: ModelOptions | undefined,
  journal: Journal,
) => ModelOptions | undefined;

/** All that a conversation can reach. It is the user's, or one standing agent's. */
export interface Scope<Conversation> {
  standingAgent: string | undefined;
  setup: Setup;
  storage: ShareableStorage;
  rules: Rules;
  packages: Packages;
  chooseModel: ChooseModel;
  /** Throws if it is a standing agent that the playground no longer has. */
  checkKnown(): void;
  conversations: {
    /** The user wrote `text`, which may become the title. `isFirst`: the first since a fork. */
    touch(id: string, text: string, isFirst: boolean): Promise<void>;
    open(id: string): Promise<Conversation>;
    /** Without `make`, it rejects if there is none. */
    openChild(parent: string, key: string, make?: () => NewChild): Promise<Conversation>;
    fork(parent: Journal, at: number): Promise<Conversation>;
    /** A fork that stays in this browser, with what a server did not take. */
    rescue(parent: Journal, unsaved: Unsaved): Promise<Conversation>;
    /** Work that was meant for `parent` has gone there. */
    announceFork(parent: string, fork: string): void;
    /** With the files of that point, and no messages. */
    startFrom(source: Journal, point: { at: number; name: string }): Promise<Conversation>;
  };
}
