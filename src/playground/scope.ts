// A scope is the user's or one standing agent's: its memory, rules and evals. It sees no other's.

import { Failure } from "../base/failure";
import type { AgentOptions } from "../conversation/api";
import type { AskAside, ChooseModel } from "../conversation/scope";
import type { Setup } from "../conversation/setup";
import { Evals } from "../features/evals/evals";
import type { OpenThrowaway } from "../features/evals/trial";
import type { Aside } from "../features/memory/consolidation/consolidate";
import { Memory } from "../features/memory/memory";
import { CONSOLIDATION, PlaygroundMemory } from "../features/memory/playground-memory";
import { StandingSetup } from "../features/standing/setup";
import type { Triggers } from "../features/standing/triggers";
import type { Role } from "../log/events";
import { Rules } from "../loop/tools/rules";
import type { Packages } from "../packages/packages";
import { scoped } from "../storage/scoped";
import type { ShareableStorage } from "../storage/sharing";
import type { Storage } from "../storage/storage";
import type { Conversations } from "./conversations";
import type { FeatureStores, OpenConversation } from "./extensions";
import type { PlaygroundSetup } from "./setup";

/** What all scopes share. */
export interface Shared {
  setup: PlaygroundSetup;
  storage: ShareableStorage;
  conversations: Conversations;
  triggers: Triggers;
  packages: Packages;
  chooseModel: ChooseModel;
  openAside(role: Role, options: AgentOptions): Promise<Aside & { close(): Promise<void> }>;
  openThrowaway: OpenThrowaway;
}

/** The names of the caches of embeddings. */
const COLLECTIONS = ["facts", "documents", "conversations"];

export class PlaygroundScope implements FeatureStores {
  readonly storage: ShareableStorage;
  readonly conversations: Conversations;
  readonly memory: PlaygroundMemory;
  readonly rules: Rules;
  readonly evals: Evals;
  readonly #own: Storage;
  readonly #retired = new WeakMap<Setup, Setup>();

  constructor(
    private readonly shared: Shared,
    readonly standingAgent: string | undefined,
    user?: PlaygroundScope,
  ) {
    this.storage = shared.storage;
    this.conversations = shared.conversations;
    this.#own = scoped(shared.storage, standingAgent);
    this.rules = new Rules(this.#own);
    // The user's denials hold here too. If storage fails, so does the next turn.
    user?.rules.onChange.add(() => void this.rules.load().catch(() => {}));
    const stores = new Memory(this.#own, user?.memory.stores.meaning);
    this.memory = new PlaygroundMemory(stores, this.#own, (model = this.setup.model) =>
      shared.openAside("consolidation", { ...CONSOLIDATION, model }),
    );
    this.evals = new Evals(this, (options) => shared.openThrowaway(options));
  }

  /** The conversations of an agent that is gone can still be read. It has no tools. */
  get setup(): Setup {
    const [{ setup }, name] = [this.shared, this.standingAgent];
    if (name === undefined) return setup;
    const known = setup.standingAgents.get(name) ?? this.#retired.get(setup);
    if (known) return known;
    const retired = new StandingSetup(
      { name, actsAs: "itself", allowedTools: [] },
      setup.options,
      setup.ask,
    );
    this.#retired.set(setup, retired);
    return retired;
  }

  checkKnown(): void {
    const names = [...this.shared.setup.standingAgents.keys()];
    if (this.standingAgent === undefined || names.includes(this.standingAgent)) return;
    throw unknownAgent(this.standingAgent, names);
  }

  get packages(): Packages {
    return this.shared.packages;
  }

  get triggers(): Triggers {
    return this.shared.triggers;
  }

  readonly chooseModel: ChooseModel = (...given) => this.shared.chooseModel(...given);

  readonly askAside: AskAside = async (role, options, message, signal) => {
    const aside = await this.shared.openAside(role, options);
    return aside.ask(message, signal).finally(aside.close);
  };

  open(id: string): Promise<OpenConversation> {
    return this.conversations.open(id);
  }

  async stopJobs(): Promise<void> {
    await Promise.all([this.memory.stopConsolidating(), this.evals.stopAll()]);
  }

  /** Files are left for the collector. */
  async erase(): Promise<void> {
    const own = this.#own;
    await this.stopJobs();
    const ids = (await own.listConversations()).map(({ id }) => id);
    for (const id of ids) own.tellTabs({ type: "stop", id });
    for (const id of ids) await this.conversations.remove(id);
    const records = await own.memory.read();
    await this.memory.stores.records.update([], () => new Map(records.map(({ id }) => [id, null])));
    for (const name of COLLECTIONS.map((each) => own.scope + each)) {
      const keys = [...(await own.vectors.read(name)).keys()];
      await own.vectors.write(name, new Map(keys.map((key) => [key, null])));
    }
    await this.rules.write(
      [],
      (await own.listRules()).map(({ tool }) => tool),
    );
  }
}

export const unknownAgent = (name: unknown, names: string[]): Failure =>
  new Failure(
    "unknown_agent",
    `There is no standing agent named ${JSON.stringify(name)}.${names.length > 0 ? ` There are: ${names.join(", ")}.` : ""}`,
  );
