// Which processors a log has, and which version of each runs.
import { AGENT } from "./agent-name";
import type { ConversationEvent, EventOf, Placement } from "./events";

export type Version = EventOf<"processor_installed">;

export interface Running {
  version: Version;
  /** It acts only on later events. */
  since: number;
  /** What it replaced, which is what a rollback brings back. */
  before?: Running;
}

export interface Installed {
  /** Oldest first. */
  versions: readonly Version[];
  running?: Running;
  /** Why the harness last stopped one of them. */
  reason?: string;
}

export interface ProcessorsState {
  installed: ReadonlyMap<string, Installed>;
  placement: Placement;
  /** The agent at work. A change made during a turn reaches this when the turn ends. */
  agent: { running?: Running; placement: Placement; since: number };
}

export const NO_PROCESSORS: ProcessorsState = {
  installed: new Map(),
  placement: "outside",
  agent: { placement: "outside", since: 0 },
};

/** Otherwise it runs as a module, in a sandbox. */
export const isAgentOnPage = ({ agent }: ProcessorsState): boolean =>
  agent.running?.version.source === undefined && agent.placement === "outside";

/** `inTurn` says whether a turn is open after `event`. */
export function reduceProcessors(
  state: ProcessorsState,
  event: ConversationEvent,
  inTurn: boolean,
): ProcessorsState {
  const next = afterChange(state, event);
  const { installed, placement, agent } = next;
  const running = installed.get(AGENT)?.running;
  if (inTurn || (running === agent.running && placement === agent.placement)) return next;
  return { ...next, agent: { running, placement, since: event.seq } };
}

/** `then`, with each version switched off that does not run `now`. */
export function stillRunning(then: ProcessorsState, now: ProcessorsState): ProcessorsState {
  const kept = (name: string, running?: Running): Running | undefined =>
    running?.version === now.installed.get(name)?.running?.version ? running : undefined;
  const installed = [...then.installed].map(
    ([name, each]) => [name, { ...each, running: kept(name, each.running) }] as const,
  );
  const agent = { ...then.agent, running: kept(AGENT, then.agent.running) };
  return { ...then, installed: new Map(installed), agent };
}

function afterChange(state: ProcessorsState, event: ConversationEvent): ProcessorsState {
  const since = event.seq;
  if (event.type === "placed") {
    const { placement, reason } = event;
    return {
      ...state,
      placement,
      agent: reason ? { ...state.agent, placement, since } : state.agent,
    };
  }
  if (event.type !== "processor_installed" && event.type !== "processor_switched") return state;

  const old = state.installed.get(event.name) ?? { versions: [] };
  const isNew = event.type === "processor_installed";
  const versions = isNew ? [...old.versions, event] : old.versions;
  const version = isNew ? event : versions.find(({ seq }) => seq === event.version);
  const reason = isNew ? undefined : event.reason;
  const isRollback = event.name === AGENT && reason !== undefined;
  const before = isRollback ? state.agent.running?.before?.before : old.running;
  const running = version && !event.inert ? { version, since, before } : undefined;
  return {
    ...state,
    installed: new Map(state.installed).set(event.name, { versions, running, reason }),
    agent: isRollback ? { ...state.agent, running, since } : state.agent,
  };
}
