import { Failure } from "../base/failure";
import { Listeners } from "../base/listeners";
import { inMemoryStorage } from "../storage/in-memory";
import { indexedDbStorage } from "../storage/indexed-db";
import type { Storage } from "../storage/storage";
import { reachable, Snapshot } from "../workspace/snapshot";
import type { CreateOptions, Playground, PlaygroundOptions, Status } from "./api";
import { OpenConversation } from "./conversation";
import { Journal, readStored } from "./journal";
import { checkCreate, checkId } from "./options";
import { type Ask, Setup } from "./setup";

const MAX_TITLE_LENGTH = 80;

/** Besides `Playground`, it has what Fumehood's own interface needs. */
export class OpenPlayground implements Playground {
  readonly onListChange = new Listeners();
  readonly onStatusChange = new Listeners();
  /** Of the conversations that have had a turn here. Replaced on each change. */
  statuses: ReadonlyMap<string, Status> = new Map();
  /** One object a conversation, so that everyone who opens it sees the same turn. */
  readonly #open = new Map<string, Promise<OpenConversation>>();
  #closed = false;
  #lastUse = 0;

  private constructor(
    readonly setup: Setup,
    readonly storage: Storage,
  ) {
    storage.onTabMessage(async (message) => {
      if (message.type === "listed") this.onListChange.emit();
      const conversation = await this.#open.get(message.id)?.catch(() => undefined);
      if (message.type === "stop") conversation?.stopHere();
      else conversation?.otherTabs.receive(message);
    });
  }

  static async start(options: PlaygroundOptions, ask?: Ask): Promise<OpenPlayground> {
    if (globalThis.isSecureContext === false) {
      throw new Failure(
        "insecure_page",
        "Fumehood needs a secure page. Serve it over https, or from localhost.",
      );
    }
    const setup = new Setup(options, ask);
    const { storageKey } = options;
    return new OpenPlayground(
      setup,
      storageKey ? await indexedDbStorage(storageKey) : inMemoryStorage(),
    );
  }

  create(options?: CreateOptions): Promise<OpenConversation> {
    return this.createAs(crypto.randomUUID(), options);
  }

  async createAs(id: string, options: CreateOptions = {}): Promise<OpenConversation> {
    this.#checkOpen();
    checkCreate(options);
    const sandbox = this.setup.sandbox(options.sandbox).name;
    const allowedTools = options.allowedTools?.slice();
    const journal = new Journal(id, this.storage);
    const edit = await new Snapshot(journal.readObject).edit(options.files ?? {});

    journal.appendQuietly("user", {
      type: "configured",
      sandbox,
      ...(allowedTools && { allowedTools }),
    });
    if (edit)
      journal.appendQuietly(
        "user",
        { type: "files_changed", imported: true, ...edit.change },
        edit.objects,
      );
    // The record comes last, so that a conversation is never listed without its first events.
    await journal.save();
    await this.storage.updateConversation(id, () => ({ id, title: "", updatedAt: this.#now() }));

    this.#checkOpen();
    const conversation = this.#watch(journal);
    this.#open.set(id, Promise.resolve(conversation));
    this.#listed(id);
    return conversation;
  }

  async open(id: string): Promise<OpenConversation> {
    this.#checkOpen();
    checkId(id);
    const known = this.#open.get(id);
    if (known) return known;
    const journal = new Journal(id, this.storage);
    const opening = journal.load().then(async () => {
      const conversation = this.#watch(journal);
      await conversation.otherTabs.look();
      return conversation;
    });
    this.#open.set(id, opening);
    opening.catch(() => this.#open.delete(id));
    return opening;
  }

  async list(): Promise<{ id: string; title: string }[]> {
    this.#checkOpen();
    const records = await this.storage.listConversations();
    return records
      .sort((a, b) => b.updatedAt - a.updatedAt)
      .map(({ id, title }) => ({ id, title: title || "Untitled" }));
  }

  async rename(id: string, title: string): Promise<void> {
    this.#checkOpen();
    if (typeof title !== "string" || title.trim() === "")
      throw new Failure("bad_input", "The title is empty.");
    await this.open(id);
    await this.storage.updateConversation(
      id,
      (record) => record && { ...record, title: title.trim() },
    );
    this.#listed(id);
  }

  async touch(id: string, message: string): Promise<void> {
    await this.storage.updateConversation(
      id,
      (record) =>
        record && { id, title: record.title || titleFrom(message), updatedAt: this.#now() },
    );
    this.#listed(id);
  }

  async delete(id: string): Promise<void> {
    this.#checkOpen();
    checkId(id);
    await this.#close(id);
    const release = await this.storage.lock(id);
    await this.storage.deleteConversation(id).finally(release);
    // It may have been opened again meanwhile.
    await this.#close(id);
    this.#listed(id);
    await this.storage.collect((roots) =>
      reachable((hash) => readStored(this.storage, hash), roots),
    );
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all([...this.#open.keys()].map((id) => this.#close(id)));
    this.storage.close();
  }

  #watch(journal: Journal): OpenConversation {
    const conversation = new OpenConversation(journal, this);
    conversation.live.onChange.add(() => {
      if (conversation.status === (this.statuses.get(journal.id) ?? "idle")) return;
      this.statuses = new Map(this.statuses).set(journal.id, conversation.status);
      this.onStatusChange.emit();
    });
    return conversation;
  }

  async #close(id: string): Promise<void> {
    const conversation = await this.#open.get(id)?.catch(() => undefined);
    await conversation?.close();
    this.#open.delete(id);
  }

  #listed(id: string): void {
    this.onListChange.emit();
    this.storage.tellTabs({ type: "listed", id });
  }

  #checkOpen(): void {
    if (this.#closed) throw new Failure("closed", "This playground is closed.");
  }

  /** Never the same twice, so that the list's order is definite. */
  #now(): number {
    this.#lastUse = Math.max(Date.now(), this.#lastUse + 1);
    return this.#lastUse;
  }
}

function titleFrom(message: string): string {
  const line = message
    .trim()
    .slice(0, 4 * MAX_TITLE_LENGTH)
    .replace(/\s+/g, " ");
  const characters = [...line];
  return characters.length > MAX_TITLE_LENGTH
    ? `${characters.slice(0, MAX_TITLE_LENGTH - 1).join("")}…`
    : line;
}
