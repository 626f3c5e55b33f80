// A playground's conversations: the list, and one object for each that is open.

import { Failure, failedToLoad } from "../base/failure";
import { Listeners } from "../base/listeners";
import type { CreateOptions, Status } from "../conversation/api";
import { checkCreate, checkId } from "../conversation/checks";
import type { NewChild } from "../conversation/scope";
import { forkTitle, isInherited, titleFrom } from "../conversation/titles";
import type { ConversationEvent } from "../log/events";
import type { NamedSnapshot } from "../log/named-snapshots";
import type { Journal, Unsaved } from "../loop/journal";
import type { ShareableStorage } from "../storage/sharing";
import { type ConversationRecord, type NewLog, noConversation } from "../storage/storage";
import type { Playground } from "./api";
import type { FeatureStores, OpenConversation } from "./extensions";
import { loadConversation } from "./load-conversation";
import { childrenOnlyOf } from "./orphans";
import { Unseen } from "./unseen";

type Row = Awaited<ReturnType<Playground["list"]>>[number];
type Listed = Omit<ConversationRecord, "id" | "updatedAt">;
type Owned = Pick<Listed, "standingAgent">;

/** Whatever is made from a conversation belongs to whoever that one does. */
const sameScope = ({ standingAgent }: Owned): Owned =>
  standingAgent === undefined ? {} : { standingAgent };

export class Conversations {
  readonly onListChange = new Listeners();
  readonly onStatusChange = new Listeners();
  /** Of the conversations that have had a turn here. Replaced on each change. */
  statuses: ReadonlyMap<string, Status> = new Map();
  readonly unseen: Unseen;
  /** For each event that this tab saves. */
  readonly onSaved = new Listeners<{ conversation: OpenConversation; event: ConversationEvent }>();
  /** Work that was meant for `parent` has gone to a fork, since its server did not take it. */
  readonly onCutOff = new Listeners<{ parent: string; fork: string }>();
  /** One object a conversation, so that everyone who opens it sees the same turn. */
  readonly #open = new Map<string, Promise<OpenConversation>>();
  #lastUse = 0;

  constructor(
    private readonly storage: ShareableStorage,
    private readonly scopeOf: (standingAgent?: string) => FeatureStores,
    private readonly checkOpen: () => void,
  ) {
    this.unseen = new Unseen(storage, (id) => this.listed(id));
    storage.onTabMessage(async (message) => {
      if (message.type === "listed" || message.type === "server") this.onListChange.emit();
      if (message.type === "server") for (const id of this.#open.keys()) void this.#follow(id);
      if (!("id" in message)) return;
      const conversation = await this.#open.get(message.id)?.catch(() => undefined);
      if (message.type === "stop") conversation?.turns.stop();
      else if (message.type === "overtaken") conversation?.together.leave("overtaken");
      else if (message.type === "listed") await this.#follow(message.id);
      else conversation?.otherWriters.receive(message);
    });
    // A turn that can save nothing would still hold its lock, and keep a newer tab out.
    storage.onLost(() => {
      for (const opening of this.#open.values())
        opening.then((conversation) => conversation.turns.stop()).catch(() => {});
    });
  }

  async create(
    id: string,
    options: CreateOptions = {},
    standingAgent?: string,
  ): Promise<OpenConversation> {
    const journal = await this.draft(id, options, standingAgent);
    return this.add(journal, { title: "", ...sameScope({ standingAgent }) });
  }

  /** The journal of a new one, which is not yet saved. */
  async draft(id: string, options: CreateOptions, standingAgent?: string): Promise<Journal> {
    this.checkOpen();
    checkCreate(options);
    const { setup } = this.scopeOf(standingAgent);
    const settings = {
      sandbox: setup.sandbox(options.sandbox).name,
      allowedTools: options.allowedTools?.slice(),
      memory: options.memory,
      placement: options.placement,
      agent: setup.agent,
    };
    const { newJournal } = await loadConversation();
    return newJournal(this.storage, id, settings, options.files ?? {});
  }

  /** One that is never stored, which shows what a new one would have. */
  async blank(standingAgent?: string): Promise<OpenConversation> {
    const { openConversation } = await loadConversation();
    return openConversation(await this.draft("", {}, standingAgent), this.scopeOf(standingAgent));
  }

  async fork(parent: Journal, at: number): Promise<OpenConversation> {
    const { forkedJournal } = await loadConversation();
    return this.#addFork(forkedJournal(parent, at, this.storage), parent, at, parent.id);
  }

  async rescue(parent: Journal, unsaved: Unsaved): Promise<OpenConversation> {
    const { rescuedJournal } = await loadConversation();
    return this.#addFork(
      rescuedJournal(parent, unsaved, this.storage),
      parent,
      parent.events.length,
    );
  }

  announceFork(parent: string, fork: string): void {
    this.onCutOff.emit({ parent, fork });
  }

  async #addFork(journal: Journal, parent: Journal, at: number, beside?: string) {
    this.checkOpen();
    (await loadConversation()).takeOwnSettings(journal, this.scopeOf().setup);
    const records = await this.storage.listConversations();
    const record = records.find(({ id }) => id === parent.id);
    if (!record) throw noConversation(parent.id);
    const title = forkTitle(record.title, new Set(records.map(({ title }) => title)));
    const upTo = record.shared ? at : record.importedUpTo;
    const listed = {
      title,
      ...(upTo && { importedUpTo: Math.min(upTo, at) }),
      ...sameScope(record),
    };
    return this.add(journal, listed, { from: { parent: parent.id, at }, beside });
  }

  startFrom(source: Journal, { at, name }: NamedSnapshot): Promise<OpenConversation> {
    this.checkOpen();
    return this.storage.pauseCollection(async () => {
      // While it exists, and collection is paused, so do its files.
      const record = await this.#recordOf(source.id);
      await (await this.open(source.id)).files.checkStored(at);
      const { setup } = this.scopeOf(record.standingAgent);
      const { sandbox, allowedTools, snapshot } = source.stateAt(at);
      const { newJournal, Snapshot } = await loadConversation();
      const files = await new Snapshot(source.readObject).changesTo(
        new Snapshot(source.readObject, snapshot),
      );
      const provider = setup.sandboxes.find(({ name }) => name === sandbox);
      const settings = {
        sandbox: (provider ?? setup.sandbox()).name,
        allowedTools,
        memory: source.savedState.usesMemory,
        agent: setup.agent,
      };
      const journal = await newJournal(this.storage, crypto.randomUUID(), settings, files);
      return this.add(journal, { title: name, ...sameScope(record) }, { beside: source.id });
    });
  }

  async open(id: string): Promise<OpenConversation> {
    this.checkOpen();
    checkId(id);
    const known = this.#open.get(id);
    if (known) return known;
    const load = async (): Promise<OpenConversation> => {
      const sharing = this.storage.sharing();
      if (sharing) await sharing.follow(id);
      const [record, journal] = await Promise.all([
        this.#recordOf(id),
        this.#read(id),
        loadConversation(),
      ]);
      const conversation = await this.#watch(journal, record.standingAgent);
      await conversation.otherWriters.look();
      return conversation;
    };
    const opening = load();
    this.#open.set(id, opening);
    opening.catch(() => this.#open.delete(id));
    return opening;
  }

  /** It needs little code, so the log is read while the rest loads. */
  async #read(id: string): Promise<Journal> {
    const { Journal } = await import("../loop/journal").catch(failedToLoad);
    const journal = new Journal(id, this.storage);
    await journal.load();
    return journal;
  }

  async openChild(parent: string, key: string, make?: () => NewChild): Promise<OpenConversation> {
    const { storage } = this;
    const sharing = storage.sharing();
    const isShared = sharing?.isShared(parent);
    if (isShared) await sharing?.follow(key);
    // A log from a server must not lead to a conversation of this browser's own.
    const mayBeIt = (record?: ConversationRecord): boolean =>
      Boolean(record && (record.shared || !isShared));
    if (mayBeIt(await storage.getConversation(key))) return this.open(key);
    if (make) {
      const record = await this.#recordOf(parent);
      const { journal, listed, from } = make();
      const imported = from && record.importedUpTo && { importedUpTo: record.importedUpTo };
      return this.add(
        journal,
        { ...listed, key, ...imported, ...sameScope(record) },
        { from, beside: parent },
      );
    }
    const restored = (await this.#records()).find((each) => each.key === key && mayBeIt(each));
    if (!restored) throw noConversation(key);
    return this.open(restored.id);
  }

  async list(): Promise<Row[]> {
    return (await this.dated()).map(({ updatedAt: _, ...row }) => row);
  }

  /** The list, with the time at which each was last used. */
  async dated(): Promise<(Row & { updatedAt: number })[]> {
    this.checkOpen();
    return (await this.#records())
      .filter(({ hidden }) => !hidden)
      .sort((a, b) => b.updatedAt - a.updatedAt)
      .map((each) => ({
        id: each.id,
        title: each.title || "Untitled",
        updatedAt: each.updatedAt,
        ...sameScope(each),
        ...(each.shared && { shared: true }),
      }));
  }

  async rename(id: string, title: string): Promise<void> {
    this.checkOpen();
    if (typeof title !== "string" || title.trim() === "")
      throw new Failure("bad_input", "The title is empty.");
    await this.open(id);
    await this.#update(id, (record) => ({ ...record, title: title.trim() }));
  }

  /** A fork's first message says how it differs from its relatives, so it names the fork. */
  async touch(id: string, message: string, isFirst: boolean): Promise<void> {
    const records = isFirst ? await this.storage.listConversations() : [];
    const taken = new Set(records.flatMap((record) => (record.id === id ? [] : record.title)));
    const [given, updatedAt] = [titleFrom(message), this.now()];
    await this.#update(id, ({ title, ...record }) => ({
      ...record,
      title: (isInherited(title, taken) && forkTitle(given, taken)) || title || given,
      updatedAt,
    }));
  }

  /** Puts a hidden one in the list. */
  reveal(id: string): Promise<void> {
    return this.#update(id, ({ hidden: _, ...record }) => ({ ...record, updatedAt: this.now() }));
  }

  /** With its children. Their files are left for the collector. */
  async remove(id: string): Promise<void> {
    await this.#close(id);
    for (const each of (await this.storage.sharing()?.remove(id)) ?? [id])
      await this.#removeHere(each);
  }

  async #removeHere(id: string): Promise<void> {
    const { local } = this.storage;
    for (const each of [id, ...(await childrenOnlyOf(id, local))]) {
      await this.#close(each);
      const release = await local.lock(each);
      await this.storage.deleteConversation(each).finally(release);
      // It may have been opened again meanwhile.
      await this.#close(each);
      this.listed(each);
    }
  }

  async add(
    journal: Journal,
    listed: Listed,
    place: Pick<NewLog, "from" | "beside"> = {},
  ): Promise<OpenConversation> {
    // First, so that nothing is stored which cannot be opened.
    await loadConversation();
    await journal.create({ listed: { ...listed, updatedAt: this.now() }, ...place });
    return this.adopt(journal, listed.standingAgent);
  }

  /** For one that is stored already. */
  adopt(journal: Journal, standingAgent?: string): Promise<OpenConversation> {
    this.checkOpen();
    const opening = this.#watch(journal, standingAgent);
    this.#open.set(journal.id, opening);
    opening.catch(() => this.#open.delete(journal.id));
    this.listed(journal.id);
    return opening;
  }

  async closeAll(): Promise<void> {
    await Promise.all([...this.#open.keys()].map((id) => this.#close(id)));
  }

  listed(id: string): void {
    this.onListChange.emit();
    this.storage.tellTabs({ type: "listed", id });
  }

  /** Never the same twice, so that the list's order is definite. */
  now(): number {
    this.#lastUse = Math.max(Date.now(), this.#lastUse + 1);
    return this.#lastUse;
  }

  /** Those that are stored here, and those that only the server has. */
  async #records(): Promise<ConversationRecord[]> {
    const there = (await this.storage.sharing()?.list()) ?? [];
    const here = await this.storage.listConversations();
    return [...new Map([...there, ...here].map((each) => [each.id, each])).values()];
  }

  /** It may have been shared or unshared, or the server connected. */
  async #follow(id: string): Promise<void> {
    const conversation = await this.#open.get(id)?.catch(() => undefined);
    const sharing = this.storage.sharing();
    if (!conversation) return;
    if (!sharing && !conversation.otherWriters.writing) return conversation.live.onChange.emit();
    if (!sharing?.isShared(id)) await sharing?.follow(id).catch(() => {});
    await conversation.together.leaveMemory();
    await conversation.otherWriters.look();
  }

  async #recordOf(id: string): Promise<ConversationRecord> {
    const record = await this.storage.getConversation(id);
    if (!record) throw noConversation(id);
    return record;
  }

  async #update(id: string, change: (record: ConversationRecord) => ConversationRecord) {
    await this.storage.updateConversation(id, (record) => record && change(record));
    this.listed(id);
  }

  async #watch(journal: Journal, standingAgent: string | undefined): Promise<OpenConversation> {
    const { openConversation } = await loadConversation();
    const scope = this.scopeOf(standingAgent);
    const conversation = openConversation(journal, scope);
    journal.onSaved.add((event) => {
      if (event.seq > journal.loadedUpTo) this.onSaved.emit({ conversation, event });
    });
    conversation.live.onChange.add(() => {
      if (conversation.status === (this.statuses.get(journal.id) ?? "idle")) return;
      this.statuses = new Map(this.statuses).set(journal.id, conversation.status);
      this.unseen.follow(conversation);
      this.onStatusChange.emit();
    });
    return conversation;
  }

  async #close(id: string): Promise<void> {
    const conversation = await this.#open.get(id)?.catch(() => undefined);
    await conversation?.close();
    this.#open.delete(id);
  }
}
