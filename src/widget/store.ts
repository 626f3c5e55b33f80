// A widget's playground and the conversation that it shows. Both are opened on first use.

import { codeOf, Failure, loadFailure, messageOf } from "../base/failure";
import { Listeners } from "../base/listeners";
import { Queue } from "../base/queue";
import { endIdleWorkers } from "../base/worker";
import type { ConversationEvent } from "../log/events";
import type { OpenConversation, OpenPlayground } from "../playground";
import { loadPlayground } from "../playground";
import { placeOfDraft } from "../storage/draft-keys";
import type { Storage } from "../storage/storage";
import { Approvals } from "../ui/chat/approvals";
import type { FileMap } from "../workspace/files";
import { type Announce, announceEvents } from "./announce";
import type { Settings } from "./settings";

/** What is stored can be read and erased whatever is wrong with the options. */
const NO_MODEL = { baseURL: "https://model.invalid", name: "none" };

export class Store {
  readonly onChange = new Listeners();
  readonly approvals = new Approvals();
  playground: OpenPlayground | undefined;
  conversation: OpenConversation | undefined;
  /** Why the last thing that was tried failed. */
  problem: string | undefined;
  /** Counts erasures and changes of key. The view keeps nothing from one to the next. */
  era = 0;
  /** Until somebody acts, nothing is stored again, not even the starting files. */
  isErased = false;

  readonly #steps = new Queue();
  #key: string | undefined;
  /** From before the widget left the page. Without a key, the storage is the only copy. */
  #kept: { id?: string; storage?: Storage } = {};
  /** How the shown conversation began, if this widget created it. */
  #began: { files?: FileMap; events: number } | undefined;
  /** What was last wrong with the options, or with these files. */
  #refusal: { message: string; files?: FileMap } | undefined;
  /** As they were when the current step was asked for. */
  #asked: Settings | undefined;
  #unsubscribe: (() => void) | undefined;

  constructor(
    private readonly latest: () => Settings,
    readonly announce: Announce,
  ) {}

  /** Catches up with the settings. It loads the harness only if there is something to show. */
  async update(): Promise<void> {
    await this.#step(async () => {
      const { isVisible, workbench, files, faults, options } = this.#settings;
      // Triggers fire, and calls wait, whether or not the panel is open.
      const hasAgents = Boolean(options.standingAgents?.length) && !this.isErased;
      const isWanted = async () =>
        isVisible && (workbench || options.sync || (await this.#hasStored()));
      if (!this.playground && !hasAgents && !(await isWanted())) return;
      const playground = await this.#open();
      if (faults.length > 0) return;
      this.#configure(playground);
      const { message, files: refused } = this.#refusal ?? {};
      const isMended = !refused || !areSame(files, refused);
      if (message && this.problem === message && isMended) this.setProblem(undefined);
      const outdated = this.#isUntouched && !areSame(files, this.#began?.files);
      const replaced = outdated ? this.conversation : undefined;
      if (outdated || (workbench && !this.conversation && !this.isErased))
        await this.#create(playground);
      if (replaced) await playground.delete(replaced.id);
    }).catch(this.report);
  }

  open(): Promise<OpenPlayground> {
    return this.#step(() => this.#open());
  }

  /** With the latest settings, for somebody who acts. */
  configured(): Promise<OpenPlayground> {
    return this.#step(async () => {
      const playground = await this.#open();
      this.isErased = false;
      this.#configure(playground);
      return playground;
    });
  }

  /** The conversation, made if need be, and ready for a turn with the latest settings. */
  ready(): Promise<OpenConversation> {
    return this.#step(async () => {
      const playground = await this.#open();
      this.#configure(playground);
      // Or a message sent just after the page loads would go to a fork.
      if (this.#settings.options.sync) await playground.checkServer().catch(() => {});
      const conversation = this.conversation ?? (await this.#create(playground));
      const offered = playground.setup.sandboxes.map(({ name }) => name);
      const { sandbox } = conversation.journal.state;
      if (sandbox !== undefined && !offered.includes(sandbox))
        await conversation.configure({ sandbox: offered[0] });
      return conversation;
    });
  }

  show(conversation: OpenConversation): Promise<void> {
    return this.#step(() => this.#show(conversation));
  }

  reset(): Promise<void> {
    return this.#step(async () => {
      const playground = await this.#open();
      if (!this.conversation || this.#isUntouched) return;
      this.#configure(playground);
      await this.#create(playground);
    });
  }

  erase(): Promise<void> {
    return this.#step(async () => {
      const wasOpen = this.playground !== undefined;
      const playground = await this.#open();
      // Or its triggers would store their clocks again.
      playground.reconfigure({ model: NO_MODEL });
      await playground.erase();
      if (this.#key) sessionStorage.removeItem(shownKey(this.#key));
      await this.#show(undefined);
      if (!wasOpen) await this.#close();
      this.isErased = true;
      this.#beginEra();
    });
  }

  /** Ends the turn and frees the workers. The next use goes on from where this left off. */
  close(): Promise<void> {
    return this.#step(() => this.#close());
  }

  /** For what a person does in the view. It says whether that worked. */
  readonly attempt = (action: () => Promise<unknown>): Promise<boolean> => {
    this.setProblem(undefined);
    return action().then(
      () => true,
      (error: unknown) => Boolean(this.report(error)),
    );
  };

  readonly report = (error: unknown): void => {
    const message = messageOf(error);
    if (this.problem !== message) this.announce("fumehood-error", { code: codeOf(error), message });
    this.setProblem(message);
  };

  readonly setProblem = (problem: string | undefined): void => {
    this.problem = problem;
    this.onChange.emit();
  };

  /** One at a time, and never on what another key stored. */
  #step<T>(work: () => Promise<T>): Promise<T> {
    const asked = this.latest();
    const { storageKey } = asked.options;
    return this.#steps.run(async () => {
      if (storageKey !== this.#key) {
        const wasOpen = this.playground !== undefined;
        await this.#close();
        [this.#key, this.#kept] = [storageKey, {}];
        this.isErased = false;
        if (wasOpen) this.#beginEra();
      }
      this.#asked = asked;
      return work();
    });
  }

  /** A step that a change of key overtook must not get the next user's files and credentials. */
  get #settings(): Settings {
    const latest = this.latest();
    return latest.options.storageKey === this.#key ? latest : (this.#asked ?? latest);
  }

  /** In this tab, before a reload. */
  get #shownBefore(): string | null {
    return this.#key ? sessionStorage.getItem(shownKey(this.#key)) : null;
  }

  async #hasStored(): Promise<boolean> {
    if (this.#key === undefined) return this.#kept.storage !== undefined;
    return (await indexedDB.databases()).some(({ name }) => name === this.#key);
  }

  async #open(): Promise<OpenPlayground> {
    if (this.playground) return this.playground;
    const { OpenPlayground } = await loadPlayground().catch((error: unknown) => {
      throw loadFailure(error);
    });
    const { id = this.#shownBefore, storage } = this.#kept;
    const options = { model: NO_MODEL, storageKey: this.#key };
    const playground = await OpenPlayground.start(options, undefined, storage);
    this.playground = playground;
    playground.onListChange.add(() => void this.#leaveIfGone(playground).catch(() => {}));
    playground.inbox.subscribe((held) => this.announce("fumehood-inbox-change", { held }));
    playground.conversations.onCutOff.add(({ parent, fork }) => {
      this.#step(async () => {
        if (playground === this.playground && parent === this.conversation?.id)
          await this.#show(await playground.open(fork));
      }).catch(this.report);
    });
    playground.triggers.onProblem = this.report;
    playground.triggers.onBegun.add((id) => void this.#offer(playground, id).catch(() => {}));
    const listed = await playground.list();
    const last = listed.find((each) => each.id === id) ?? listed[0];
    await this.#show(last && (await playground.open(last.id)));
    // There may be a draft and no conversation.
    if (!last) this.onChange.emit();
    return playground;
  }

  #configure(playground: OpenPlayground): void {
    const { options, faults } = this.#settings;
    try {
      if (faults.length > 0) throw new Failure("bad_input", faults.join("\n"));
      const allowed = this.isErased ? { ...options, standingAgents: undefined } : options;
      playground.reconfigure(allowed, options.onApproval ? undefined : this.approvals.ask);
    } catch (error) {
      this.#refusal = { message: messageOf(error) };
      throw error;
    }
  }

  async #create(playground: OpenPlayground): Promise<OpenConversation> {
    const { files } = this.#settings;
    const conversation = await playground.create({ files }).catch((error: unknown) => {
      this.#refusal = { message: messageOf(error), files };
      throw error;
    });
    const { isErased } = this;
    await this.#show(conversation);
    if (isErased) this.#configure(playground);
    this.#began = { files, events: conversation.journal.events.length };
    return conversation;
  }

  get #isUntouched(): boolean {
    const { conversation } = this;
    return (
      conversation?.status === "idle" && conversation.journal.all.length === this.#began?.events
    );
  }

  async #show(conversation: OpenConversation | undefined): Promise<void> {
    if (conversation === this.conversation) return;
    // Out of sight, nobody could stop it or answer it. An unattended turn needs nobody.
    if (!this.conversation?.journal.state.turn?.isUnattended) await this.conversation?.turns.stop();
    this.#unsubscribe?.();
    if (conversation) this.isErased = false;
    if (conversation && this.#key) sessionStorage.setItem(shownKey(this.#key), conversation.id);
    [this.conversation, this.#began] = [conversation, undefined];
    this.#unsubscribe = conversation && announceEvents(conversation, this.announce);
    this.onChange.emit();
  }

  /** Shows what a trigger began, unless that would take the user away from something. */
  #offer(playground: OpenPlayground, id: string): Promise<void> {
    return this.#step(async () => {
      if (playground !== this.playground || (await isTyping(playground.storage))) return;
      const { status = "idle", journal } = this.conversation ?? {};
      const isUsers = !this.#isUntouched && journal?.events.slice(1).some(isUsersDeed);
      if (status === "idle" && !isUsers) await this.#show(await playground.open(id));
    });
  }

  /** Another tab may have erased it. */
  async #leaveIfGone(playground: OpenPlayground): Promise<void> {
    const { conversation } = this;
    if (!conversation || (await playground.storage.getConversation(conversation.id))) return;
    await this.#step(async () => {
      if (conversation !== this.conversation) return;
      await this.#close();
      this.isErased = true;
      this.#beginEra();
    });
  }

  async #close(): Promise<void> {
    const { playground, conversation } = this;
    if (!playground) return;
    await this.#show(undefined);
    this.playground = undefined;
    this.#kept = { id: conversation?.id, storage: this.#key ? undefined : playground.storage };
    this.onChange.emit();
    await playground.close();
    if (playground.inbox.held.length > 0) this.announce("fumehood-inbox-change", { held: [] });
    // Sandboxes hand their workers back just after they are closed.
    setTimeout(endIdleWorkers);
  }

  #beginEra(): void {
    this.era++;
    this.setProblem(undefined);
  }
}

const shownKey = (storageKey: string): string => `fumehood-shown:${storageKey}`;

const isTyping = async (storage: Storage): Promise<boolean> =>
  (await storage.listDrafts()).some((key) => placeOfDraft(key).name === "");

const isUsersDeed = ({ type, author }: ConversationEvent): boolean =>
  author === "user" && (type === "user_message" || type === "files_changed");

/** A framework gives an equal object on every render. */
function areSame(a: FileMap = {}, b: FileMap = {}): boolean {
  const bytes = (content?: string | Uint8Array): unknown =>
    typeof content === "string" ? content : content?.join();
  return Object.keys({ ...a, ...b }).every(
    (path) => a[path] === b[path] || bytes(a[path]) === bytes(b[path]),
  );
}
