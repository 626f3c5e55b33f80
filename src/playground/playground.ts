import { untilAborted } from "../base/abort";
import { Failure, failedToLoad } from "../base/failure";
import type { Listeners } from "../base/listeners";
import { tell } from "../base/listeners";
import type { Task } from "../base/pace";
import { IN_PAGE } from "../base/platform";
import { Queue } from "../base/queue";
import { writtenBytes } from "../base/streams";
import type { AgentOptions, CreateOptions, Status } from "../conversation/api";
import { checkArchive, checkId, checkStream } from "../conversation/checks";
import type { ChooseModel } from "../conversation/scope";
import type { Restored } from "../features/archive/restore";
import type { Evals } from "../features/evals/evals";
import type { Aside } from "../features/memory/consolidation/consolidate";
import type { PlaygroundMemory } from "../features/memory/playground-memory";
import type { EmitOptions } from "../features/standing/api";
import { HeldCalls } from "../features/standing/held-calls";
import { checkSchedules } from "../features/standing/slots";
import { Triggers } from "../features/standing/triggers";
import type { Role } from "../log/events";
import type { Ask } from "../loop/settings";
import type { Rules } from "../loop/tools/rules";
import { Packages } from "../packages/packages";
import { indexedDbStorage } from "../storage/indexed-db";
import { readStored } from "../storage/read-stored";
import { type ShareableStorage, shareable } from "../storage/sharing";
import type { OnGarbage, Storage } from "../storage/storage";
import type { Playground, PlaygroundOptions, StandingAgent, StorageUse } from "./api";
import { Conversations } from "./conversations";
import type { OpenConversation } from "./extensions";
import { loadConversation } from "./load-conversation";
import { refusePageOptions } from "./page-options";
import { PlaygroundScope, unknownAgent } from "./scope";
import { PlaygroundSetup } from "./setup";

async function inMemoryStorage(): Promise<Storage> {
  return (await import("../storage/in-memory").catch(failedToLoad)).inMemoryStorage();
}

/** Besides `Playground`, it has what Fumehood's own interface needs. */
export class OpenPlayground implements Playground {
  readonly conversations: Conversations;
  readonly packages: Packages;
  readonly memory: PlaygroundMemory;
  readonly rules: Rules;
  readonly evals: Evals;
  readonly triggers: Triggers;
  readonly inbox: HeldCalls;
  readonly onListChange: Listeners;
  readonly onStatusChange: Listeners;
  /** For an interface whose `model` is only a placeholder. */
  chooseModel: ChooseModel = (last) => last;
  /** By a standing agent's name. The user's has none. */
  readonly #scopes = new Map<string | undefined, PlaygroundScope>();
  readonly #restores = new Queue();
  #sync: PlaygroundOptions["sync"];
  #connecting: Promise<void> | undefined;
  #closed = false;

  private constructor(
    public setup: PlaygroundSetup,
    readonly storage: ShareableStorage,
  ) {
    this.packages = new Packages(storage.packages, () => this.setup.packages);
    this.conversations = new Conversations(
      storage,
      (name) => this.scopeOf(name),
      () => this.#checkOpen(),
    );
    this.onListChange = this.conversations.onListChange;
    this.onStatusChange = this.conversations.onStatusChange;
    const { memory, rules, evals } = this.scopeOf();
    [this.memory, this.rules, this.evals] = [memory, rules, evals];
    this.triggers = new Triggers(this);
    this.inbox = new HeldCalls(this, this.triggers.firings);
  }

  /** `kept` is the storage of a closed playground that had no storage key. */
  static async start(
    options: PlaygroundOptions,
    ask?: Ask,
    kept?: Storage,
  ): Promise<OpenPlayground> {
    if (globalThis.isSecureContext === false) {
      throw new Failure(
        "insecure_page",
        "Fumehood needs a secure page. Serve it over https, or from localhost.",
      );
    }
    const setup = new PlaygroundSetup(options, ask);
    if (!IN_PAGE) refusePageOptions(options);
    await checkSchedules(options.standingAgents);
    const { storageKey } = options;
    const storage = storageKey
      ? await indexedDbStorage(storageKey)
      : (kept ?? (await inMemoryStorage()));
    const playground = new OpenPlayground(setup, shareable(storage));
    await playground.#connect(options);
    playground.#follow(options);
    return playground;
  }

  /** Applies from each conversation's next turn. The storage stays as it is. */
  reconfigure(options: PlaygroundOptions, ask?: Ask): void {
    this.setup = new PlaygroundSetup(options, ask);
    this.#follow(options);
    this.#connect(options).catch(this.triggers.onProblem);
  }

  async checkServer(): Promise<{ canWrite: boolean }> {
    await this.#connecting;
    const sharing = this.storage.sharing();
    if (!sharing) throw new Failure("no_server", "No server was given. Give the option `sync`.");
    return sharing.check();
  }

  get statuses(): ReadonlyMap<string, Status> {
    return this.conversations.statuses;
  }

  scopeOf(standingAgent?: string): PlaygroundScope {
    const scope =
      this.#scopes.get(standingAgent) ??
      new PlaygroundScope(this, standingAgent, this.#scopes.get(undefined));
    this.#scopes.set(standingAgent, scope);
    return scope;
  }

  standingAgent(name: string): StandingAgent & { create(): Promise<OpenConversation> } {
    const { standingAgents } = this.setup;
    if (!standingAgents.has(name)) throw unknownAgent(name, [...standingAgents.keys()]);
    return {
      memory: this.scopeOf(name).memory,
      create: (options?: CreateOptions) =>
        this.conversations.create(crypto.randomUUID(), options, name),
      spending: () => this.triggers.spending(name),
      erase: async () => {
        this.#checkOpen();
        await this.triggers.without(name, () => this.scopeOf(name).erase());
        await this.collect();
      },
    };
  }

  announce(conversation: OpenConversation): void {
    const { onTriggered } = this.setup.options;
    if (onTriggered) tell(onTriggered, conversation);
  }

  async emit(name: string, data?: unknown, options?: EmitOptions): Promise<boolean> {
    this.#checkOpen();
    return this.triggers.emit(name, data, options);
  }

  create(options?: CreateOptions): Promise<OpenConversation> {
    return this.createAs(crypto.randomUUID(), options);
  }

  createAs(id: string, options?: CreateOptions): Promise<OpenConversation> {
    return this.conversations.create(id, options);
  }

  open(id: string): Promise<OpenConversation> {
    return this.conversations.open(id);
  }

  list(): ReturnType<Playground["list"]> {
    return this.conversations.list();
  }

  rename(id: string, title: string): Promise<void> {
    return this.conversations.rename(id, title);
  }

  async delete(id: string): Promise<void> {
    this.#checkOpen();
    checkId(id);
    await this.conversations.remove(id);
    void this.#forgetMachines([id]);
    await this.collect();
    for (const { memory } of this.#scopes.values()) await memory.stores.episodes.prune();
  }

  async import(archive: Uint8Array | Blob, task: Task = {}): Promise<OpenConversation> {
    this.#checkOpen();
    checkArchive(archive);
    const { importConversation } = await import("../features/archive/import");
    const { conversations } = this;
    return conversations.adopt(await importConversation(archive, this, conversations.now(), task));
  }

  backup(task?: Task): Promise<Uint8Array> {
    return writtenBytes((stream) => this.backupTo(stream, task));
  }

  /** `records` are the caller's own, and come back from `restoreWithRecords`. */
  async backupTo(
    stream: WritableStream<Uint8Array>,
    task: Task = {},
    records: Record<string, unknown> = {},
  ): Promise<void> {
    this.#checkOpen();
    checkStream(stream);
    const { backUp } = await import("../features/archive/export");
    return backUp(this.storage, stream, task, records);
  }

  async restore(backup: Uint8Array | Blob, task?: Task): Promise<Restored["added"]> {
    return (await this.restoreWithRecords(backup, task)).added;
  }

  async restoreWithRecords(backup: Uint8Array | Blob, task: Task = {}): Promise<Restored> {
    this.#checkOpen();
    checkArchive(backup);
    const { restoreBackup } = await import("../features/archive/restore");
    const release = await this.storage.lock("restore").catch(() => {
      throw new Failure("busy", "Another backup is being restored. Wait for it to finish.");
    });
    // One at a time, or each would add what the other is adding.
    return this.#restores
      .run(() => restoreBackup(backup, this, task))
      .finally(() => {
        release();
        // Even a failure may come after the conversations are in.
        this.conversations.listed("");
        this.#reloadMemory();
      });
  }

  /** Removes the stored files that no kept event leads to. */
  collect(onGarbage?: OnGarbage): Promise<void> {
    const read = (hash: string): Promise<Uint8Array> => readStored(this.storage.local, hash);
    return this.storage.collect(async (roots) => {
      const { reachable } = await import("../workspace/snapshot").catch(failedToLoad);
      return reachable(read, roots);
    }, onGarbage);
  }

  async storageUse(id: string, task: Task = {}): Promise<StorageUse> {
    this.#checkOpen();
    checkId(id);
    return (await import("./old-versions")).storageUse(id, this.storage.local, task);
  }

  async dropOldVersions(id: string, task: Task = {}): Promise<number> {
    this.#checkOpen();
    checkId(id);
    return (await import("./old-versions")).dropOldVersions(id, this.storage.local, task);
  }

  async erase({ signal = new AbortController().signal }: Task = {}): Promise<void> {
    this.#checkOpen();
    await this.triggers.without(undefined, async () => {
      const ids = (await this.storage.listConversations()).map(({ id }) => id);
      for (const id of ids) this.storage.tellTabs({ type: "stop", id });
      await this.#stopAll();
      const locks = ids.map((id) => this.storage.local.lock(id));
      try {
        await untilAborted(Promise.all(locks), signal);
        this.storage.sharing()?.forget();
        await this.storage.erase();
      } finally {
        for (const lock of locks) lock.then((release) => release()).catch(() => {});
      }
      await Promise.all([this.conversations.closeAll(), this.packages.clear()]);
      void this.#forgetMachines(ids);
      for (const id of ids) this.storage.tellTabs({ type: "listed", id });
      this.onListChange.emit();
      this.#reloadMemory();
      for (const { rules } of this.#scopes.values()) await rules.write([]);
    });
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.triggers.close();
    await this.#stopAll();
    for (const { memory } of this.#scopes.values()) memory.stores.close();
    await this.storage.connect(undefined);
    this.storage.close();
  }

  async openThrowaway(options: PlaygroundOptions): Promise<OpenPlayground> {
    this.#checkOpen();
    const storage = { ...(await inMemoryStorage()), packages: this.storage.packages };
    return OpenPlayground.start({ ...options, packages: this.setup.packages }, undefined, storage);
  }

  async openAside(
    role: Role,
    { model, ...options }: AgentOptions,
  ): Promise<Aside & { close(): Promise<void> }> {
    this.#checkOpen();
    const aside = new OpenPlayground(
      new PlaygroundSetup({ ...options, model: { ...model, small: false } }),
      shareable(await inMemoryStorage()),
    );
    const settings = { sandbox: aside.setup.sandbox().name, role };
    return {
      memory: aside.memory.stores,
      async window(signal = new AbortController().signal) {
        const models = new (await import("../loop/model/known-models")).KnownModels();
        await models.learn(model, signal);
        return models.window(model);
      },
      async ask(message, signal) {
        const { newJournal } = await loadConversation();
        const journal = await newJournal(aside.storage, crypto.randomUUID(), settings, {});
        const conversation = await aside.conversations.add(journal, { title: "" });
        return { ...(await conversation.send(message, { signal })), sent: journal.state.sent };
      },
      close: () => aside.close(),
    };
  }

  /** A machine that cannot be reached deletes itself later. */
  async #forgetMachines(ids: string[]): Promise<void> {
    for (const id of ids)
      await Promise.allSettled(this.setup.sandboxes.map((provider) => provider.forget?.(id)));
  }

  async #connect({ sync, runsAgents }: PlaygroundOptions): Promise<void> {
    if (sync === this.#sync) return;
    this.#sync = sync;
    const agents = runsAgents ? [...this.setup.standingAgents.keys()] : [];
    this.#connecting = this.storage.connect(sync?.connector, { agents });
    await this.#connecting;
  }

  #follow(options: PlaygroundOptions): void {
    this.memory.searchByMeaning(options.searchByMeaning);
    this.triggers.update();
    this.inbox.update();
  }

  async #stopAll(): Promise<void> {
    const jobs = [...this.#scopes.values()].map((scope) => scope.stopJobs());
    await Promise.all([this.conversations.closeAll(), ...jobs]);
  }

  #reloadMemory(): void {
    for (const { memory } of this.#scopes.values()) memory.stores.records.reload();
  }

  #checkOpen(): void {
    if (this.#closed) throw new Failure("closed", "This playground is closed.");
  }
}
