import { Queue } from "../base/queue";
import type { ConversationFiles } from "../conversation/files";
import type { AskAside, NewChild, Owner } from "../conversation/owner";
import type { ConversationSandbox } from "../conversation/sandbox";
import type { Setup } from "../conversation/setup";
import type { EvalsApi } from "../features/evals/api";
import type { Memory } from "../features/memory/memory";
import type { WorkspaceGuides } from "../features/memory/workspace-guides";
import type { Processors } from "../features/processors/processors";
import type { Outcome } from "../log/events";
import type { ModelOptions } from "../models/model";
import type { Status } from "../playground/api";
import type { Storage } from "../storage/storage";
import { Family } from "./budget";
import type { Journal } from "./journal";
import type { Live } from "./live";
import type { KnownModels } from "./model/known-models";
import type { ConversationPictures } from "./model/pictures";
import type { Rules } from "./tools/rules";
import type { Toolbox, Tools } from "./tools/toolbox";

/** What a child takes from its parent's turn. */
export interface Inherited {
  family: Family;
  setup: Setup;
  model: ModelOptions;
  inAttempt: boolean;
}

export interface Child {
  journal: Journal;
  files: ConversationFiles;
  live: Live;
  status: Status;
  /** Goes on with whatever it has open, and frees its sandbox afterwards. */
  workFor(parent: Inherited, signal: AbortSignal): Promise<Outcome>;
  /** Passes on the user's message, if it is at work. */
  hear(text: string): void;
}

/** What a conversation keeps from turn to turn. */
export interface Parts {
  journal: Journal;
  files: ConversationFiles;
  sandbox: ConversationSandbox;
  processors: Processors;
  live: Live;
  guides: WorkspaceGuides;
  models: KnownModels;
  pictures: ConversationPictures;
  toolbox: Toolbox;
  /** Those at work, by key. */
  children: Map<string, Child>;
}

/** What the harness has at hand to carry out one request. */
export interface TurnContext extends Parts {
  setup: Setup;
  storage: Storage;
  memory: Memory;
  /** The user is asked one question at a time, so that an answer can settle those behind it. */
  questions: Queue;
  model(): ModelOptions;
  tools(): Tools;
  rules: Rules;
  askAside: AskAside;
  evals: EvalsApi;
  family: Family;
  /** Its work may be thrown away, and others are doing the same. */
  inAttempt: boolean;
  openChild(key: string, make: () => NewChild): Promise<Child>;
  signal: AbortSignal;
}

export function turnContext(
  parts: Parts,
  owner: Owner<Child>,
  chosenModel: () => ModelOptions | undefined,
  signal: AbortSignal,
  inherited?: Inherited,
): TurnContext {
  owner.checkKnown();
  const { storage, memory, rules, askAside, evals } = owner;
  const { setup } = inherited ?? owner;
  const model = (): ModelOptions => chosenModel() ?? setup.model;
  const charge = (tokens: number): Promise<boolean> => owner.charge(parts.journal.id, tokens);
  return {
    ...parts,
    setup,
    storage,
    memory: memory.stores,
    questions: new Queue(),
    model,
    tools: () => toolsFor(parts, setup, model()),
    rules,
    askAside,
    evals,
    family: inherited?.family ?? new Family(parts.journal, setup, charge),
    inAttempt: inherited?.inAttempt ?? false,
    openChild: (key, make) => owner.conversations.openChild(parts.journal.id, key, make),
    signal,
  };
}

export function toolsFor(
  { journal, toolbox, models }: Parts,
  setup: Setup,
  model: ModelOptions,
): Tools {
  const { state } = journal;
  return toolbox.tools({
    setup,
    state,
    window: models.window(model),
    isSmall: models.isSmall(model),
  });
}
