// Gives each running module the events that it has not seen, and stops one that misbehaves.

import { codeOf, messageOf } from "../../base/failure";
import type { BaseConversation } from "../../conversation/conversation";
import { AGENT } from "../../log/agent-name";
import type { ConversationEvent } from "../../log/events";
import { isAgentOnPage } from "../../log/processor-state";
import { isPrompt } from "../../log/turn-state";
import type { Journal } from "../../loop/journal";
import { quickjs } from "../../sandbox/quickjs";
import type { SandboxProvider } from "../../sandbox/sandbox";
import { admit } from "./admit";
import { ownSandbox, type Place, sharedSandbox } from "./places";
import { Quota } from "./quota";
import { RunningModule, threadAfter } from "./running-module";

/** The clock stands while a processor waits, and each answer has a shorter limit of its own. */
export const PRIVATE = quickjs({ timeMs: 120_000, memoryBytes: 128 * 1024 * 1024 });

interface Wanted {
  name: string;
  source: string | undefined;
  since: number;
  isInside: boolean;
}

interface Live extends Wanted {
  instance: RunningModule;
  quota: Quota;
  /** Its answers to the events up to here are in the log. */
  answered: number;
  /** An earlier event, which the version that was rolled back left unanswered. */
  takesOverAt?: number;
}

export class Runner {
  readonly #live = new Map<string, Live>();

  constructor(private readonly conversation: BaseConversation) {}

  /** Until no module has more to say. The journal must be locked for writing. */
  async catchUp(signal: AbortSignal): Promise<void> {
    try {
      for (let next = this.#behind(); next; next = this.#behind())
        await this.#deliver(next, signal);
    } finally {
      const agent = this.#live.get(AGENT)?.instance;
      agent?.place.linger(() => void agent.rest());
    }
  }

  /** Undoes the agent's latest change: a new version, or else its move into the sandbox. */
  rollBack(reason: string): void {
    const { journal } = this.conversation;
    const { running } = journal.state.processors.agent;
    if (running?.version.source === undefined)
      journal.appendQuietly("harness", { type: "placed", placement: "outside", reason });
    else {
      const version = running.before?.version.seq;
      const back = { type: "processor_switched", name: AGENT, reason } as const;
      journal.appendQuietly("harness", { ...back, ...(version && { version }) });
    }
    const { turn } = journal.state;
    // The result of an open request will prompt it.
    if (!turn || turn.open.length > 0) return;
    const unanswered = threadAfter(journal, turn.seq - 1)?.findLast(
      (event) => isPrompt(event) || event.type === "model_reply" || event.type === "tool_result",
    );
    const module = this.#running().find(({ name }) => name === AGENT);
    if (module) module.takesOverAt = unanswered?.seq;
    else if (unanswered) journal.prompt(unanswered);
  }

  /** Their workers go back to the pool, which may keep their variables. */
  rest(): void {
    for (const { instance } of this.#live.values()) void instance.rest();
  }

  async close(): Promise<void> {
    await Promise.all([...this.#live.values()].map(({ instance }) => instance.close()));
    this.#live.clear();
  }

  /** The agent comes first, so that the others see its requests before they are carried out. */
  #behind(): Live | undefined {
    const { journal } = this.conversation;
    const { turn } = journal.state;
    return this.#running().find((live) => {
      if (live.answered >= journal.length) return false;
      if (live.name !== AGENT) return true;
      // A sandbox is not started just to tell an idle agent of an edit.
      if (!turn) return !live.isInside;
      // Its own requests can reach it with their results.
      const unseen = threadAfter(journal, live.answered);
      return turn.open.length === 0 || !unseen?.every(({ author }) => author === "agent");
    });
  }

  async #deliver(live: Live, signal: AbortSignal): Promise<void> {
    const { journal } = this.conversation;
    const { name, instance, quota } = live;
    const unseen = threadAfter(journal, live.answered) ?? threadAfter(journal, 0) ?? [];
    const settled = unseen.reduce(
      (seq, event) => Math.max(seq, settledBy(event, name, journal)),
      Math.max(live.answered, live.since),
    );
    const actsAfter = live.takesOverAt ? live.takesOverAt - 1 : settled;
    live.takesOverAt = undefined;
    if (unseen.some(({ author }) => author === "user" || author === "model")) quota.renew();
    try {
      const { appends, upTo } = await instance.catchUp(journal, actsAfter, signal);
      // The user may have switched it off meanwhile.
      if (this.#running().includes(live)) admit(journal, name, appends, quota);
      live.answered = upTo;
    } catch (error) {
      signal.throwIfAborted();
      if (!this.#running().includes(live)) return;
      const isToBlame = ["processor_fault", "bad_processor"].includes(codeOf(error));
      const reason = (isToBlame ? "" : "Its sandbox failed. ") + messageOf(error);
      if (name === AGENT) this.rollBack(reason);
      else journal.appendQuietly("harness", { type: "processor_switched", name, reason });
    }
  }

  /** Starts and ends modules to match the log. */
  #running(): Live[] {
    const { journal, turns } = this.conversation;
    const running = wantedIn(journal).map((wanted) => {
      const provider = wanted.isInside ? turns.setup.sandbox(journal.state.sandbox) : undefined;
      const id = [wanted.name, wanted.since, provider?.name].join(" ");
      const old = this.#live.get(wanted.name);
      if (old?.instance.id === id) return old;
      const instance = new RunningModule(id, wanted.source, this.#placeIn(provider));
      // After a change of sandbox it goes on where it was.
      const answered = old?.since === wanted.since ? old.answered : 0;
      return { ...wanted, instance, quota: new Quota(), answered };
    });
    for (const old of this.#live.values()) if (!running.includes(old)) void old.instance.close();
    this.#live.clear();
    for (const live of running) this.#live.set(live.name, live);
    return running;
  }

  #placeIn(provider: SandboxProvider | undefined): Place {
    const { sandbox, journal } = this.conversation;
    if (provider && !provider.oneMachine) return sharedSandbox(sandbox, journal);
    return ownSandbox(provider ?? PRIVATE);
  }
}

function wantedIn({ state: { processors } }: Journal): Wanted[] {
  const { running, placement, since } = processors.agent;
  const agent = {
    name: AGENT,
    source: running?.version.source,
    since,
    isInside: placement === "inside",
  };
  const others = [...processors.installed].flatMap(([name, { running }]) =>
    running && name !== AGENT
      ? { name, source: running.version.source ?? "", since: running.since, isInside: false }
      : [],
  );
  return isAgentOnPage(processors) ? others : [agent, ...others];
}

/** After a reload, the log itself shows up to which event a processor owes no answer. */
function settledBy(event: ConversationEvent, name: string, journal: Journal): number {
  if (event.type === "forked" || event.type === "rewind") return event.seq;
  if (event.type === "turn_end" && event.seq <= journal.loadedUpTo) return event.seq;
  return "cause" in event && (event.processor ?? AGENT) === name ? (event.cause ?? 0) : 0;
}
