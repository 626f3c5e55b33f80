// The one door from the interface to the playground and all below it, down to the loop.
// The bundler drops what a view does not name, so a name here costs the first screen nothing.
// That holds only while this file has no code of its own.

export type { SendOptions, Status } from "../conversation/api";
export { check, checkedModel } from "../conversation/checks";
export type { ConversationFiles } from "../conversation/files";
export type { Merge } from "../conversation/merging";
export type { ConversationSandbox } from "../conversation/sandbox";
export type { UserShell } from "../conversation/user-shell";
export { BUILT_IN_CASES } from "../features/evals/built-in";
export { checkFilesOf } from "../features/evals/check-files";
export { MAX_REPEATS, MAX_VARIANTS } from "../features/evals/schemas";
export { type StartingPoint, startingPoints } from "../features/evals/starting-points";
export { summaryOf } from "../features/evals/summary";
export type { FolderPlan } from "../features/folder/linked-folder";
export { BUILT_IN_SKILLS, loadBuiltInSkill } from "../features/memory/built-in-skills";
export { Collection } from "../features/memory/collection";
export type { Memory } from "../features/memory/memory";
export type { PlaygroundMemory } from "../features/memory/playground-memory";
export type { MeaningStatus } from "../features/memory/search/meaning";
export { type AgentFiles, agentFiles, versionOf } from "../features/processors/agent-files";
export { type Inspector, replayWith } from "../features/processors/inspect";
export { RELAY } from "../features/processors/relay";
export type { EmitOptions, StandingAgentOptions } from "../features/standing/api";
export { clockId } from "../features/standing/firings";
export type { Held } from "../features/standing/held";
export type { HeldCalls } from "../features/standing/held-calls";
export {
  heartbeatSchema,
  MAX_PROMPT_LENGTH,
  NAME_RULE,
  namedOnce,
  scheduleSchema,
  standingName,
  TITLE_RULE,
  triggerName,
} from "../features/standing/schemas";
export { DAILY_TOKENS, UNATTENDED_LIMITS } from "../features/standing/setup";
export { checkSchedules, slotsOf } from "../features/standing/slots";
export type { Triggers } from "../features/standing/triggers";
export { requestOf } from "../features/trace/request";
export { Tracer } from "../features/trace/tracer";
export type { Journal } from "../loop/journal";
export type { Ask } from "../loop/settings";
export { idOf, keyOf, OTHERS } from "../loop/tools/rules";
export { Toolbox } from "../loop/tools/toolbox";
export type { Conversation, PlaygroundOptions, StorageUse } from "./api";
export type { OpenConversation } from "./extensions";
export { loadConversation } from "./load-conversation";
export { loadPlayground, loadResultsCsv } from "./loaders";
export { OpenPlayground } from "./playground";
export { type Progress, progressOf } from "./unseen";
