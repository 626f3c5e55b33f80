// Every feature of a conversation. To take one out, delete its line here. If it has an `api`,
// also delete its members from api.ts, and the views that use them.

import { basicTools, jobs } from "../conversation/basic-tools";
import { BaseConversation } from "../conversation/conversation";
import type { Extension } from "../conversation/extension";
import type { AskAside, Scope } from "../conversation/scope";
import { archive } from "../features/archive/extension";
import { charts } from "../features/charts/extension";
import type { EvalsApi } from "../features/evals/api";
import { folder } from "../features/folder/extension";
import { goals } from "../features/goals/extension";
import { memory } from "../features/memory/extension";
import type { Memory } from "../features/memory/memory";
import { processors } from "../features/processors/extension";
import { review } from "../features/review/extension";
import { standing } from "../features/standing/extension";
import type { Triggers } from "../features/standing/triggers";
import { subagents } from "../features/subagents/extension";
import { trace } from "../features/trace/extension";
import type { Journal } from "../loop/journal";

/** What the features are made from: the user's own, or one standing agent's. */
export interface FeatureStores extends Scope<BaseConversation> {
  askAside: AskAside;
  memory: { stores: Memory };
  triggers: Triggers;
  evals: EvalsApi;
}

/** Their order is that of the model's tools, and the order in which each hook is asked. */
const extensionsOf = (conversation: BaseConversation, stores: FeatureStores) =>
  [
    basicTools,
    subagents(conversation),
    processors(conversation, stores.evals),
    jobs,
    memory(conversation, stores.memory.stores),
    charts,
    review(stores.askAside),
    goals(conversation),
    standing(conversation, stores.triggers),
    folder(conversation),
    archive(conversation),
    trace(conversation),
  ] as const satisfies Extension[];

type MembersOf<List> = List extends readonly [infer First, ...infer Rest]
  ? (First extends { api: infer Members } ? Members : unknown) & MembersOf<Rest>
  : unknown;

/** Besides the public `Conversation`, it has what Fumehood's own interface needs. */
export type OpenConversation = BaseConversation & MembersOf<ReturnType<typeof extensionsOf>>;

export function openConversation(journal: Journal, stores: FeatureStores): OpenConversation {
  const conversation = new BaseConversation(journal, stores);
  conversation.extensions.push(...extensionsOf(conversation, stores));
  return Object.assign(conversation, ...conversation.extensions.map(({ api }) => api));
}
