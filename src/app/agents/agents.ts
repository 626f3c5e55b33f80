import { Failure } from "../../base/failure";
import type { OpenPlayground, StandingAgentOptions } from "../../playground";
import {
  check,
  checkSchedules,
  NAME_RULE,
  standingName,
  TITLE_RULE,
  triggerName,
} from "../../playground";
import { connectionChanges } from "../connections/changes";
import { loadServers, mcpSources, removeServer } from "../connections/servers";
import { loadSettings, saveSettings } from "../settings/settings";
import { type Agent, agentsSchema } from "./agent-schema";

export const loadAgents = (): Agent[] => loadSettings().standingAgents;

/** Until there is a model, no trigger is on. */
export const agentOptions = (): StandingAgentOptions[] =>
  loadAgents().map((agent) => ({
    ...agent,
    tools: agent.actsAs === "itself" ? mcpSources(agent.name) : [],
    triggers: loadSettings().model ? agent.triggers.filter(({ on }) => on) : [],
  }));

function saveAgents(standingAgents: Agent[]): void {
  saveSettings({ standingAgents });
  connectionChanges.emit();
}

/** The schema's messages do not say which name is meant. */
function checkNames(all: { name: string }[], schema: typeof standingName, rule: string): void {
  for (const { name } of all) {
    if (!schema.safeParse(name).success)
      throw new Failure("bad_input", `“${name}” cannot be used. Use ${rule}.`);
    if (all.filter((each) => each.name === name).length > 1)
      throw new Failure("bad_input", `“${name}” is taken. Choose another.`);
  }
}

/** Rejects if it is not valid. */
export async function saveAgent(agent: Agent, isNew = false): Promise<void> {
  const withIt = (): Agent[] => [
    ...loadAgents().filter(({ name }) => isNew || name !== agent.name),
    agent,
  ];
  checkNames(agent.triggers, triggerName, TITLE_RULE);
  await checkSchedules([agent]);
  checkNames(withIt(), standingName, NAME_RULE);
  check(agentsSchema.def.element, agent, "The agent");
  saveAgents(withIt().sort((a, b) => a.name.localeCompare(b.name)));
}

/** With all that it has, so that a later namesake inherits nothing. */
export async function removeAgent(playground: OpenPlayground, name: string): Promise<void> {
  saveAgents(loadAgents().map((each) => (each.name === name ? { ...each, triggers: [] } : each)));
  await playground.standingAgent(name).erase();
  for (const server of loadServers(name)) removeServer(server);
  saveAgents(loadAgents().filter((each) => each.name !== name));
}
