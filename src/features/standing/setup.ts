import { Failure, messageOf } from "../../base/failure";
import type { AgentOptions } from "../../conversation/api";
import { checkedOptions } from "../../conversation/checks";
import { Setup } from "../../conversation/setup";
import type { Identity } from "../../log/events";
import type { Ask } from "../../loop/settings";
import { isSource } from "../../tools/host-tool";
import type { StandingAgentOptions } from "./api";

/** Nobody is there to press Stop. */
export const UNATTENDED_LIMITS = { steps: 20, tokens: 200_000, timeMs: 300_000 };

/** For all of an agent's triggered turns in a day. */
export const DAILY_TOKENS = 200_000;

/** What a standing agent's conversations run with. */
export class StandingSetup extends Setup {
  constructor(
    readonly standing: StandingAgentOptions,
    base: AgentOptions,
    ask?: Ask,
  ) {
    super(checkedOptionsOf(standing, base), ask, standing);
  }

  override get identity(): Identity {
    return Object.freeze({ actsAs: this.standing.actsAs, standingAgent: this.standing.name });
  }
}

function checkedOptionsOf(agent: StandingAgentOptions, base: AgentOptions): AgentOptions {
  try {
    return checkedOptions(optionsOf(agent, base));
  } catch (error) {
    throw new Failure("bad_input", `For the standing agent "${agent.name}": ${messageOf(error)}`);
  }
}

/** One that acts as itself is never handed the user's tools. */
function optionsOf(agent: StandingAgentOptions, base: AgentOptions): AgentOptions {
  const { actsAs, instructions, tools = [], model = base.model } = agent;
  const forUser = actsAs === "user";
  const denials = Object.entries(base.permissions ?? {}).filter(([, rule]) => rule === "deny");
  const ownNames = tools.flatMap((tool) => (isSource(Object(tool)) ? [] : Object(tool).name));
  const own: AgentOptions = {
    model,
    instructions,
    tools: forUser ? [...(base.tools ?? []), ...tools] : tools,
    allowedTools: agent.allowedTools ?? base.allowedTools?.concat(ownNames),
    permissions: {
      ...(forUser && base.permissions),
      ...agent.permissions,
      ...Object.fromEntries(denials),
    },
  };
  // An application's options may have getters, which a spread would read once and for all.
  return Object.create(base, Object.getOwnPropertyDescriptors(own));
}
