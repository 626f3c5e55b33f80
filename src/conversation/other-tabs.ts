import { untilAborted } from "../base/abort";
import { Queue } from "../base/queue";
import type { Journal } from "../loop/journal";
import type { Live } from "../loop/live";
import type { ConversationMessage, Storage } from "../storage/storage";

/** A tab that the browser has frozen cannot stop its turn. */
const STOP_WAIT_MS = 5000;

/** Keeps one conversation in sync across tabs. Whichever holds its lock writes, and the rest follow. */
export class OtherTabs {
  /** Another tab holds the lock, so an open turn is running and not interrupted. */
  writing = false;
  readonly #looks = new Queue();
  #released: Promise<void> | undefined;

  constructor(
    private readonly journal: Journal,
    private readonly storage: Storage,
    private readonly live: Live,
  ) {
    live.onDelta.add((delta) => storage.tellTabs({ type: "delta", id: journal.id, ...delta }));
  }

  receive(message: ConversationMessage): void {
    if (message.type === "saved") this.look();
    if (message.type !== "delta") return;
    // In order with the events that it follows.
    this.#looks.run(() => this.live.follow(message));
  }

  /** Catches up with the log and the lock. Never rejects. */
  look(): Promise<void> {
    const { journal, storage } = this;
    const catchUp = async (): Promise<void> => {
      const locked = (await storage.isLocked(journal.id)) && !journal.writing;
      // In this order, so that a turn which has just begun or ended never looks interrupted.
      this.writing ||= locked;
      await journal.refresh();
      this.writing = locked;
      this.live.onChange.emit();
      if (!locked) return;
      // A tab that closes or crashes says nothing, but its lock is freed.
      this.#released ??= storage.untilUnlocked(journal.id).then(() => {
        this.#released = undefined;
        return this.look();
      });
    };
    // Once the conversation is deleted or the database closed, there is nothing to follow.
    return this.#looks.run(catchUp).catch(() => {});
  }

  async stop(): Promise<void> {
    this.storage.tellTabs({ type: "stop", id: this.journal.id });
    await this.look();
    if (this.#released)
      await untilAborted(this.#released, AbortSignal.timeout(STOP_WAIT_MS)).catch(() => {});
  }
}
