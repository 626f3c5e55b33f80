import { Failure } from "../base/failure";
import { tell } from "../base/listeners";
import type { ConversationEvent, Outcome } from "../log/events";
import type { Journal } from "../loop/journal";
import { Live } from "../loop/live";
import { compact, type Measured, measure } from "../loop/model/compact";
import { ConversationImages } from "../loop/model/images";
import { KnownModels } from "../loop/model/known-models";
import { suspended } from "../loop/tools/held";
import { Toolbox } from "../loop/tools/toolbox";
import { stopHeld } from "../loop/turn-end";
import type { SandboxProvider } from "../sandbox/sandbox";
import type { ConfigureOptions, MergeOptions, Question, SendOptions, Status } from "./api";
import { rewind } from "./branching";
import { checkConfigure, checkedModel, checkedPoint } from "./checks";
import type { Child, Extension, Inherited } from "./extension";
import { ConversationFiles } from "./files";
import type { Merge } from "./merging";
import { OtherWriters } from "./other-writers";
import { type Answer, answer, notAsked, questionsOf } from "./questions";
import { resumeWork } from "./resume";
import { ConversationSandbox, type SandboxSettings } from "./sandbox";
import type { Scope } from "./scope";
import { ConversationSnapshots } from "./snapshots";
import { setMemory, takeOwnSettings } from "./state-changes";
import { Together } from "./together";
import { type Begun, type KeptBetweenTurns, Turns } from "./turns";
import { UserShell } from "./user-shell";

/** A conversation without its features. They come as extensions, which add their own members. */
export class BaseConversation implements Child {
  readonly extensions: Extension[] = [];
  readonly files: ConversationFiles;
  readonly snapshots: ConversationSnapshots<this>;
  readonly otherWriters: OtherWriters;
  readonly together: Together;
  readonly shell: UserShell;
  readonly live = new Live();
  readonly sandbox: ConversationSandbox;
  readonly python: ConversationSandbox;
  readonly toolbox: Toolbox;
  /** The children that are running, by key. */
  readonly children = new Map<string, this>();
  readonly turns: Turns;
  readonly #kept: KeptBetweenTurns;

  constructor(
    readonly journal: Journal,
    readonly scope: Scope<BaseConversation>,
  ) {
    this.toolbox = new Toolbox(scope.rules, this.extensions);
    this.files = new ConversationFiles(
      journal,
      scope.storage,
      scope.packages,
      (here, request, inFork) =>
        this.together.orInFork(
          () => this.otherWriters.either(here, request, () => {}),
          (fork) => inFork(fork.files),
        ),
    );
    this.snapshots = new ConversationSnapshots(journal, this.files, (point) =>
      this.#withModel(scope.conversations.startFrom(journal, point)),
    );
    const provider = (): SandboxProvider => this.turns.setup.sandbox(journal.state.sandbox);
    const python = (): SandboxProvider | undefined => this.turns.setup.python;
    this.shell = new UserShell(this.files, { provider, python });
    const common: Omit<SandboxSettings, "provider"> = {
      files: this.files,
      hostTools: () => [
        ...this.turns.tools().all.flatMap(({ name, isHost }) => (isHost ? name : [])),
        ...this.extensions.flatMap((each) => each.hostNames?.() ?? []),
      ],
      images: {
        read: (id) => scope.storage.heaps.read(id),
        write: (heap) => scope.storage.heaps.write(journal.id, heap),
      },
    };
    this.python = new ConversationSandbox({
      ...common,
      provider: () => python() ?? provider(),
      beside: () => this.sandbox,
    });
    this.sandbox = new ConversationSandbox({
      ...common,
      provider,
      python,
      beside: () => this.python,
      // Nobody comes back to a child, so its machine is not kept.
      conversationId: () => (journal.state.depth === 0 ? journal.id : undefined),
      onNotice(text, unavailable) {
        const notice = {
          type: "sandbox_notice",
          text,
          ...(unavailable && { unavailable }),
        } as const;
        // If the log cannot be written, the next message says so.
        journal.write(() => journal.append("harness", notice)).catch(() => {});
      },
    });
    this.sandbox.onChange.add(() => this.live.onChange.emit());
    const { files, sandbox, live, toolbox, children } = this;
    this.#kept = {
      journal,
      files,
      sandbox,
      python: this.python,
      live,
      toolbox,
      children,
      extensions: this.extensions,
      models: new KnownModels(() => journal.state.sent),
      images: new ConversationImages(files),
    };
    this.turns = new Turns(this.#kept, scope);
    this.otherWriters = new OtherWriters(journal, scope.storage, live, (...given) =>
      this.together.carryOut(...given),
    );
    this.together = new Together(this, scope);
    journal.onSaved.add((event) => {
      if ("snapshot" in event) this.sandbox.syncSoon();
      this.live.onChange.emit();
    });
  }

  get id(): string {
    return this.journal.id;
  }

  get standingAgent(): string | undefined {
    return this.scope.standingAgent;
  }

  /** Its sandbox's provider, or the default one if the playground no longer has that. */
  get provider(): SandboxProvider {
    const { sandbox } = this.journal.savedState;
    return (
      this.turns.setup.sandboxes.find(({ name }) => name === sandbox) ?? this.turns.setup.sandbox()
    );
  }

  get status(): Status {
    const { turn, goal } = this.journal.savedState;
    const isOpen = turn !== undefined || goal?.status === "active";
    if (isOpen && (this.turns.running || this.otherWriters.writing)) {
      const childAsks = [...this.children.values()].some(({ status }) => status === "waiting");
      return turn?.asking !== undefined || turn?.isHeld || childAsks ? "waiting" : "running";
    }
    if (this.turns.isEntering) return "running";
    if (turn?.isHeld) return "waiting";
    return isOpen ? "interrupted" : "idle";
  }

  async send(text: string, options: SendOptions = {}): Promise<Outcome> {
    return (await this.post(text, options)).outcome;
  }

  post(text: string, options?: SendOptions): Promise<Begun> {
    return this.together.post(text, options);
  }

  get shared(): boolean {
    return this.together.isShared;
  }

  share(): Promise<void> {
    return this.together.share();
  }

  unshare(): Promise<void> {
    return this.together.unshare();
  }

  continueOnRunner(): Promise<void> {
    return this.together.continueOnRunner();
  }

  get questions(): Question[] {
    if (this.status !== "waiting") return [];
    return questionsOf(this).map(({ id, request }) => ({
      id,
      tool: request.name,
      input: structuredClone(request.input),
    }));
  }

  async answer(id: string, allow: boolean): Promise<void> {
    if (typeof allow !== "boolean")
      throw new Failure("bad_input", "The answer must be true or false.");
    await this.decide(id, allow ? "once" : "deny");
  }

  async decide(id: string, decision: Answer): Promise<void> {
    const question = questionsOf(this).find((each) => each.id === id);
    if (!question) throw notAsked();
    await answer(this, question, decision);
  }

  async resume(): Promise<Outcome> {
    return (await this.turns.enter({ start: resumeWork })).outcome;
  }

  child(key: string): Promise<this> {
    return this.scope.conversations.openChild(this.id, key) as Promise<this>;
  }

  async workFor(inherited: Inherited, signal: AbortSignal): Promise<Outcome> {
    this.turns.model = inherited.model;
    const { outcome } = await this.turns.enter({ signal, inherited, start: resumeWork });
    return outcome.finally(() => this.releaseSandboxes());
  }

  hear(text: string): void {
    const steer = (): void => void this.journal.append("harness", { type: "user_message", text });
    if (this.turns.running) this.turns.enter({ steer, start() {} }).catch(() => {});
  }

  async stop(): Promise<void> {
    await Promise.all([
      this.turns.stop(),
      !this.turns.running && this.otherWriters.writing && this.otherWriters.interrupt("stop"),
    ]);
    await stopHeld(this.journal);
  }

  async events(): Promise<readonly ConversationEvent[]> {
    return [...this.journal.events];
  }

  subscribe(
    listener: (event: ConversationEvent) => void,
    options: { after?: number } = {},
  ): () => void {
    const { events, onSaved } = this.journal;
    const missed = events.filter(({ seq }) => seq > (options.after ?? events.length));
    const seen = Math.max(events.length, options.after ?? 0);
    for (const event of missed) tell(listener, event);
    return onSaved.add((event) => event.seq > seen && listener(event));
  }

  onText(listener: (delta: string) => void): () => void {
    return this.live.onText.add(listener);
  }

  async configure(options: ConfigureOptions = {}): Promise<void> {
    const { model, sandbox, memory } = options;
    checkConfigure(options);
    if (memory && this.shared)
      throw new Failure("bad_input", "A shared conversation does not use memory.");
    const name = sandbox === undefined ? undefined : this.scope.setup.sandbox(sandbox).name;
    if (model) this.turns.model = checkedModel(model);
    if (memory !== undefined) await this.journal.write(() => setMemory(this.journal, memory));
    for (const each of this.extensions) await each.configure?.(options);
    if (name === undefined) return;
    await this.journal.write(() => {
      const { allowedTools, sandbox: before } = this.journal.state;
      if (name !== before)
        this.journal.append("user", { type: "configured", sandbox: name, allowedTools });
    });
    // During a turn, the next tool call does this.
    if (!this.turns.running) await this.sandbox.sync();
  }

  compact(): Promise<void> {
    return this.turns.betweenTurns((context) => compact(context, "asked"));
  }

  /** How full the context of that model would be. */
  measure(model = this.turns.model ?? this.turns.setup.model): Measured {
    return measure({ ...this.#kept, tools: () => this.turns.tools(model), model: () => model });
  }

  async fork({ at }: { at?: number } = {}): Promise<this> {
    const { journal } = this;
    if (at === undefined && !this.turns.running) await this.sandbox.sync();
    const point = checkedPoint(at ?? journal.events.length, journal.events);
    return this.#withModel(
      this.files.goingBack(point, () => this.scope.conversations.fork(journal, point)),
    );
  }

  async rewind(options: { to: number }): Promise<void> {
    const { journal } = this;
    const to = checkedPoint(options?.to, journal.events);
    const stopping = this.stop();
    // Queued at once, so that a message sent after this call comes after the rewind.
    await this.turns.queue.run(async () => {
      await stopping;
      await this.sandbox.sync();
      await this.files.goingBack(to, () =>
        journal.write(async () => {
          if (to < journal.events.length) await rewind(journal, this.files, to);
          takeOwnSettings(journal, this.scope.setup);
        }),
      );
    });
    await this.sandbox.sync();
  }

  async merge(other: { id: string }, options: MergeOptions = {}): Promise<{ conflicts: string[] }> {
    const { settle } = await import("./merging");
    return { conflicts: await settle(await this.prepareMerge(other?.id), options) };
  }

  async prepareMerge(otherId: string): Promise<Merge> {
    const { prepareMerge } = await import("./merging");
    return prepareMerge(this, await this.scope.conversations.open(otherId), this.scope.storage);
  }

  sandboxLabel(name: string): string {
    const { sandboxes, python } = this.scope.setup;
    return [...sandboxes, python].find((provider) => provider?.name === name)?.label ?? name;
  }

  /** The next run starts another. */
  async releaseSandboxes(): Promise<void> {
    await Promise.all([this.sandbox.release(), this.python.release()]);
  }

  async close(): Promise<void> {
    await this.turns.stop(this.journal.state.turn?.isUnattended ? suspended() : undefined);
    await Promise.all([this.sandbox.close(), this.python.close(), this.shell.close()]);
    this.journal.close();
    // A listener may have answered the stop with a new message.
    await this.turns.stop();
    for (const each of this.extensions) await each.close?.();
  }

  async #withModel(starting: Promise<BaseConversation>): Promise<this> {
    // `openConversation` makes every conversation, so this one has the same extensions.
    const conversation = (await starting) as this;
    conversation.turns.model = this.turns.model;
    return conversation;
  }
}
