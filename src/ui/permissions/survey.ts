// What a conversation's next turn could reach, and through what.

import { modelId } from "../../models/endpoint";
import type { ModelOptions } from "../../models/model";
import type { OpenPlayground } from "../../playground";
import { Toolbox } from "../../playground";
import type { SandboxProvider } from "../../sandbox/sandbox";
import type { Tool } from "../../tools/tool";
import { labelOf } from "../format";

export interface Group {
  key: string;
  title: string;
  /** Where a call goes. */
  through: string;
  tools: Tool[];
  failure?: string;
  /** If these are all the tools of a connection. */
  source?: Tool["source"];
}

export interface Survey {
  id: string;
  modelHost?: string;
  sandbox: SandboxProvider;
  usesMemory: boolean;
  /** Allowed until the turn that is running ends. */
  granted: readonly string[];
  groups: Group[];
}

function groupOf({ name, isHost, runsCode, actsOutside }: Tool): string {
  if (isHost) return "host";
  if (runsCode) return "sandbox";
  if (actsOutside) return "memory";
  if (name === "delegate") return "children";
  return name === "read_agent" || name === "change_agent" ? "agent" : "workspace";
}

/** The empty id stands for a new conversation. */
export async function surveyOf(
  playground: OpenPlayground,
  id: string,
  model?: ModelOptions,
  standingAgent?: string,
): Promise<Survey> {
  const { setup, rules } = playground.scopeOf(standingAgent);
  const conversation = await (id === ""
    ? playground.conversations.blank(standingAgent)
    : playground.open(id));
  const sandbox = conversation.provider;
  const known = conversation.journal.savedState;
  // Tools for skills and documents come with the first of those, so they are listed in any case.
  const state = {
    ...known,
    sandbox: sandbox.name,
    instructions: { skills: "any", documents: "any" },
  };
  const toolbox = new Toolbox(rules, conversation.extensions);
  await toolbox.refresh(setup, state, new AbortController().signal);
  const { all } = toolbox.tools({ setup, state, window: Number.POSITIVE_INFINITY, isSmall: false });

  const own = (key: string, title: string, through: string): Group => ({
    key,
    title,
    through,
    tools: all.filter((tool) => groupOf(tool) === key && !tool.source),
  });
  const groups = [
    ...toolbox.listings.map(({ source, tools, failure }) => ({
      key: `source ${source.name}`,
      title: source.name,
      through: source.address ?? "",
      tools: all.filter((tool) => tool.source === source),
      source: tools.every((tool) => all.includes(tool)) ? source : undefined,
      failure,
    })),
    own("host", "This page", "Its own functions"),
    own("sandbox", "Code", [sandbox, setup.python ?? []].flat().map(labelOf).join(" and ")),
    own("children", "Subagents", "The same tools and rules, or fewer tools"),
    own("agent", "Changing the agent", "A trial, and then your approval each time"),
    own("memory", "Changing memory", "This browser"),
    own("workspace", "Files and searches", "This browser"),
  ];
  return {
    id,
    modelHost: model && modelId(model).host,
    sandbox,
    usesMemory: state.usesMemory,
    granted: state.turn?.granted ?? [],
    groups: groups.filter(({ tools, failure }: Group) => tools.length > 0 || failure),
  };
}
