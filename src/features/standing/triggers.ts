// Every tab keeps time and records what is due. A lock for each agent picks the tab that delivers.
import { after } from "../../base/abort";
import { codeOf, Failure, messageOf } from "../../base/failure";
import { Listeners } from "../../base/listeners";
import { Queue } from "../../base/queue";
import type { FiringRecord } from "../../storage/trigger-records";
import type { EmitOptions, Spending } from "./api";
import { clockId, Firings } from "./firings";
import { checkedEvent } from "./payload";
import {
  type AgentsPlayground,
  conversationOf,
  dailyTokensOf,
  tokensOf,
  triggersOf,
} from "./playground";
import { isTimed, slotsOf } from "./slots";

/** A timer stands still while the computer sleeps, so none is trusted for longer. */
const TICK_MS = 30_000;

export class Triggers {
  readonly firings: Firings;
  /** For what goes wrong with no caller to tell. */
  onProblem = (error: unknown): void => console.error(`Fumehood: ${messageOf(error)}`);
  /** A conversation that this tab began is now in the list. */
  readonly onBegun = new Listeners<string>();
  /** The agents that have spent their daily budget. Replaced on each change. */
  paused: readonly string[] = [];
  readonly onPausedChange = new Listeners();
  readonly #ticks = new Queue();
  /** By agent, those being delivered for, and whether something has happened since it last looked. */
  readonly #delivering = new Map<string, { isStale: boolean }>();
  readonly #followed = new WeakSet<object>();
  #clocks: string[] = [];
  #cancelTimer: (() => void) | undefined;
  #pauses = 0;
  #lastProblem = "";

  constructor(private readonly playground: AgentsPlayground) {
    this.firings = new Firings(playground.storage);
    const { onStatusChange, onListChange } = playground.conversations;
    for (const changes of [this.firings.records.onChange, onStatusChange, onListChange])
      changes.add(() => this.#deliverAll());
    playground.storage.onLost(() => this.close());
  }

  /** Catches up with the options and the time. */
  update(): void {
    for (const agent of this.paused)
      if (!this.#agents.includes(agent)) this.#setPaused(agent, false);
    if (this.#agents.length + this.#clocks.length === 0) return;
    this.#ticks.run(() => this.#tick()).catch(this.#report);
  }

  async emit(name: string, data: unknown, options: EmitOptions = {}): Promise<boolean> {
    const namesOf = (agent: string): string[] =>
      triggersOf(this.playground, agent).flatMap((each) =>
        each.kind === "event" ? each.name : [],
      );
    const agents = this.#agents.filter((agent) => namesOf(agent).includes(name));
    if (agents.length > 0) return this.firings.record(agents, name, checkedEvent(data, options));
    const known = [...new Set(this.#agents.flatMap(namesOf))].join(", ");
    throw new Failure(
      "unknown_event",
      `No standing agent has a trigger for the event ${JSON.stringify(name)}.${known && ` There are triggers for: ${known}.`}`,
    );
  }

  async spending(agent: string): Promise<Spending> {
    const tokens = await this.firings.spentToday(agent);
    const dailyTokens = dailyTokensOf(this.playground, agent);
    return { tokens, dailyTokens, paused: tokens >= dailyTokens };
  }

  /** Before each model call, since turns that leave the inbox run beside each other. False at the limit. */
  async charge(agent: string, conversation: string, tokens: number): Promise<boolean> {
    const firing = (await this.firings.of(agent)).find(
      (each) => each.conversation === conversation,
    );
    if (firing) await this.firings.charge(firing, tokens);
    return !(await this.spending(agent)).paused;
  }

  /** Outside its schedule. */
  async fire(agent: string, trigger: string): Promise<void> {
    await this.firings.record([agent], trigger);
  }

  /** Drops the firings of one agent, or of all, and delivers none until `erase` is done. */
  async without(agent: string | undefined, erase: () => Promise<void>): Promise<void> {
    this.#pauses++;
    try {
      await this.#ticks.idle();
      await this.firings.clear(agent);
      await erase();
    } finally {
      this.#pauses--;
      this.firings.records.reread();
      this.update();
    }
  }

  close(): void {
    this.#pauses = Number.POSITIVE_INFINITY;
    this.#cancelTimer?.();
  }

  get #agents(): string[] {
    return [...this.playground.setup.standingAgents.keys()];
  }

  async #tick(): Promise<void> {
    this.#cancelTimer?.();
    if (this.#pauses > 0) return;
    const timed = this.#agents.flatMap((agent) =>
      triggersOf(this.playground, agent).flatMap((each) =>
        isTimed(each) ? [[agent, each] as const] : [],
      ),
    );
    const slots = [];
    for (const [agent, trigger] of timed) {
      const recording = slotsOf(trigger).then((next) =>
        this.firings.recordSlot(agent, trigger, next),
      );
      slots.push((await recording.catch(this.#report)) ?? Number.POSITIVE_INFINITY);
    }
    if (this.#pauses > 0) return;
    const wait = Math.min(TICK_MS, ...slots.map((slot) => slot - Date.now()));
    if (this.#agents.length > 0) this.#cancelTimer = after(wait, () => this.update());
    this.#deliverAll();

    // One that was switched off has missed nothing when it is switched on again.
    const [before, clocks] = [this.#clocks, timed.map((each) => clockId(...each))];
    this.#clocks = clocks;
    await this.firings.remove(before.filter((id) => !clocks.includes(id)));
  }

  #deliverAll(): void {
    for (const agent of this.#agents) {
      const running = this.#delivering.get(agent);
      if (running) running.isStale = true;
      else void this.#deliverFor(agent);
    }
  }

  async #deliverFor(agent: string): Promise<void> {
    const run = { isStale: true };
    this.#delivering.set(agent, run);
    try {
      while (run.isStale && this.#pauses === 0) {
        run.isStale = false;
        const { paused } = await this.spending(agent);
        this.#setPaused(agent, paused && triggersOf(this.playground, agent).length > 0);
        for (const firing of await this.firings.of(agent))
          if (await this.#needsWork(firing)) await this.#deliver(firing);
      }
    } catch (error) {
      // The next tick tries again.
      this.#report(error);
    } finally {
      this.#delivering.delete(agent);
    }
  }

  #setPaused(agent: string, isPaused: boolean): void {
    if (isPaused === this.paused.includes(agent)) return;
    this.paused = isPaused ? [...this.paused, agent] : this.paused.filter((each) => each !== agent);
    if (isPaused)
      console.warn(`Fumehood paused ${agent} until tomorrow: it has spent its dailyTokens.`);
    this.onPausedChange.emit();
  }

  async #needsWork(firing: FiringRecord): Promise<boolean> {
    const { state, standingAgent, trigger } = firing;
    if (state === "over" || this.#pauses > 0) return false;
    const conversation = await conversationOf(this.playground, firing);
    // Its status is "waiting" before the log says that it is held, and does not change then.
    if (conversation && !this.#followed.has(conversation)) {
      this.#followed.add(conversation);
      conversation.journal.onSaved.add(({ type }) => type === "turn_held" && this.#deliverAll());
    }
    // A tab died as it was held, or an answer from the inbox took it as far as another question.
    if (
      conversation?.journal.savedState.turn?.isHeld &&
      (firing.tries > 0 || tokensOf(conversation) > (firing.tokens ?? 0))
    )
      return true;
    if (conversation)
      return conversation.status === "interrupted" || conversation.status === "idle";
    // Another tab, with newer options, may have the trigger.
    const isKnown = triggersOf(this.playground, standingAgent).some(({ name }) => name === trigger);
    return state === "started" || (isKnown && !this.paused.includes(standingAgent));
  }

  async #deliver({ id, standingAgent }: FiringRecord): Promise<void> {
    const { playground, firings, onBegun } = this;
    const lock = `standing ${standingAgent}`;
    const { deliver } = await import("./deliver");
    const release = await playground.storage.lock(lock).catch(() => undefined);
    // The tab that has it may finish the firing, or die.
    if (!release) return playground.storage.untilUnlocked(lock).then(() => this.#deliverAll());
    try {
      const firing = this.#pauses === 0 ? await firings.read(id) : undefined;
      if (firing && firing.state !== "over")
        await deliver(firing, { playground, firings, onBegun });
    } finally {
      release();
    }
  }

  readonly #report = (error: unknown): undefined => {
    const message = messageOf(error);
    const isExpected = this.#pauses > 0 || ["busy", "closed", "not_found"].includes(codeOf(error));
    if (isExpected || message === this.#lastProblem) return;
    this.#lastProblem = message;
    this.onProblem(error);
  };
}
