import { AGENT } from "../log/agent-name";
import type { OpenPlayground } from "../playground";
import { loadSettings, saveSettings } from "./settings/settings";

/** A kept version that is rolled back is kept no longer. Its source stays in that conversation. */
export function dropKeptAgentOnRollback(playground: OpenPlayground): void {
  playground.conversations.onSaved.add(({ conversation: { journal }, event }) => {
    if (event.type !== "processor_switched" || event.name !== AGENT || !event.reason) return;
    const failed = journal.stateAt(event.seq - 1).processors.agent.running?.version;
    const kept = loadSettings().agent;
    // The loop is what fails, whichever prompt it has.
    if (failed?.source !== undefined && failed.source === kept.source) saveSettings({ agent: {} });
  });
}
