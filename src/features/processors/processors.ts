// A conversation's processors. What runs them is loaded only once it has one.

import { Failure } from "../../base/failure";
import { checkedName } from "../../conversation/checks";
import type { BaseConversation } from "../../conversation/conversation";
import { withdrawMemory } from "../../conversation/state-changes";
import { AGENT } from "../../log/agent-name";
import type { AgentVersion, EventBody, Placement } from "../../log/events";
import { isAgentOnPage } from "../../log/processor-state";
import type { Journal } from "../../loop/journal";
import type { ListedProcessor, ProcessorsApi } from "./api";
import type { Runner } from "./runner";
import { checkedVersion } from "./version";

/** Each has a worker. */
const MAX_RUNNING = 8;

export class Processors implements ProcessorsApi {
  #runner: Runner | undefined;
  readonly #journal: Journal;

  constructor(private readonly conversation: BaseConversation) {
    this.#journal = conversation.journal;
  }

  /** Whether a module is at work. */
  get #any(): boolean {
    return !isAgentOnPage(this.#journal.state.processors) || this.#others().length > 0;
  }

  async install(given: { name: string } & AgentVersion): Promise<void> {
    const name = checkedName(given?.name);
    const { source, prompt } = given;
    if (source === undefined && (name !== AGENT || prompt === undefined))
      throw new Failure("bad_input", "The processor has no source.");
    const version = await checkedVersion(name === AGENT ? { source, prompt } : { source });
    await this.#change(() => {
      this.#checkRoom(name);
      return { type: "processor_installed", name, ...version };
    });
  }

  async list(): Promise<ListedProcessor[]> {
    return [...this.#journal.savedState.processors.installed].map(
      ([name, { versions, running, reason }]) => ({
        name,
        versions: versions.map(({ seq, source, prompt }) => ({ version: seq, source, prompt })),
        running: running?.version.seq,
        reason,
      }),
    );
  }

  use(name: string, version: number | null): Promise<void> {
    return this.#change(() => {
      const installed = this.#journal.state.processors.installed.get(name);
      if (!installed)
        throw new Failure("not_found", `There is no processor ${JSON.stringify(name)}.`);
      if (version === null) return { type: "processor_switched", name };
      if (!installed.versions.some(({ seq }) => seq === version))
        throw new Failure("not_found", `${name} has no version ${JSON.stringify(version)}.`);
      this.#checkRoom(name);
      return { type: "processor_switched", name, version };
    });
  }

  async place(placement: Placement): Promise<void> {
    if (placement !== this.#journal.state.processors.placement)
      await this.#change(() => ({ type: "placed", placement }));
  }

  async state(name: string): Promise<unknown> {
    const { inspect } = await import("./inspect");
    const inspector = inspect(this.#journal, name);
    return JSON.parse(await inspector.read().finally(inspector.close));
  }

  /** Until the turn has something to do, or is over. A module that leaves it with neither is rolled back. */
  async beforeStep(signal: AbortSignal): Promise<void> {
    for (;;) {
      await this.#catchUp(signal);
      const { turn, processors } = this.#journal.state;
      if (!turn?.isAgents || turn.open.length > 0 || isAgentOnPage(processors)) return;
      signal.throwIfAborted();
      if (!this.#runner) return;
      this.#runner.rollBack("It asked for nothing, and did not end the turn.");
    }
  }

  /** Shows them what happened outside a turn, and begins one for what they ask. Never rejects. */
  async wake(): Promise<void> {
    const { turns } = this.conversation;
    if (!turns.isIdle) return;
    if (!this.#any) return this.close();
    await turns.whileIdle(async (signal) => {
      await this.#catchUp(signal).catch(() => {});
      if (!this.#journal.state.turn) this.#runner?.rest();
    });
  }

  async close(): Promise<void> {
    await this.#runner?.close();
  }

  async #catchUp(signal: AbortSignal): Promise<void> {
    if (!this.#runner && this.#any) {
      const { Runner } = await import("./runner");
      this.#runner ??= new Runner(this.conversation);
    }
    await this.#runner?.catchUp(signal);
  }

  async #change(event: () => EventBody): Promise<void> {
    await this.#journal.write(() => {
      const change = event();
      // A fork that was shared with another has not had a turn that would do this.
      if (this.conversation.together.isShared) withdrawMemory(this.#journal);
      this.#journal.appendQuietly("user", change);
    });
    await this.wake();
  }

  #others(): string[] {
    const { installed } = this.#journal.state.processors;
    return [...installed].flatMap(([name, { running }]) => (running && name !== AGENT ? name : []));
  }

  #checkRoom(name: string): void {
    if (name !== AGENT && this.#others().filter((each) => each !== name).length >= MAX_RUNNING)
      throw new Failure("too_many", `${MAX_RUNNING} processors are running. Switch one off first.`);
  }
}
