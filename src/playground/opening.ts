// What it takes to make or open a conversation. The first screen does without it.
export { forkedJournal, rescuedJournal } from "../conversation/branching";
export { takeOwnSettings } from "../conversation/state-changes";
// So that the first run does not wait for another download.
export { createSandbox } from "../sandbox/quickjs/quickjs-sandbox";
export { Snapshot } from "../workspace/snapshot";
export { openConversation } from "./extensions";
export { newJournal } from "./new-journal";
