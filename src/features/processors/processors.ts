// A conversation's processors. What runs them is loaded only once it has one.
import { Failure } from "../../base/failure";
import { checkedName, checkVersion } from "../../conversation/checks";
import type { AgentVersion, EventBody, Placement } from "../../log/events";
import { AGENT, isAgentOnPage } from "../../log/processor-state";
import type { Journal } from "../../loop/journal";
import type { ListedProcessor, ProcessorsApi } from "./api";
import type { Runner, Surroundings } from "./runner";

/** Each has a worker. */
const MAX_RUNNING = 8;

/** Throws if it could not run. */
export async function checkedVersion({ source, prompt }: AgentVersion): Promise<AgentVersion> {
  checkVersion({ source, prompt });
  if (source !== undefined) (await import("./compile")).compile(source);
  return { ...(source !== undefined && { source }), ...(prompt !== undefined && { prompt }) };
}

export class Processors implements ProcessorsApi {
  #runner: Runner | undefined;
  readonly #journal: Journal;

  /** `wake` resolves once they have seen the log, if no turn is running. */
  constructor(
    private readonly around: Surroundings,
    private readonly wake: () => Promise<void>,
  ) {
    this.#journal = around.journal;
  }

  /** Whether a module is at work. */
  get any(): boolean {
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

  async catchUp(signal: AbortSignal): Promise<void> {
    if (!this.#runner && this.any) {
      const { Runner } = await import("./runner");
      this.#runner ??= new Runner(this.around);
    }
    await this.#runner?.catchUp(signal);
  }

  /** False if the agent is the built-in one, on the page. */
  rollBack(reason: string): boolean {
    if (!this.#runner || isAgentOnPage(this.#journal.state.processors)) return false;
    this.#runner.rollBack(reason);
    return true;
  }

  rest(): void {
    this.#runner?.rest();
  }

  async close(): Promise<void> {
    await this.#runner?.close();
  }

  async #change(event: () => EventBody): Promise<void> {
    await this.#journal.write(() => this.#journal.appendQuietly("user", event()));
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
