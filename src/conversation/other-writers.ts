// One tab or runner at a time writes a conversation. The rest follow it, and send it what they would do.
import { untilAborted } from "../base/abort";
import { codeOf, Failure, messageOf } from "../base/failure";
import { Queue } from "../base/queue";
import type { ConversationEvent, ErrorInfo, Sender } from "../log/events";
import type { Journal } from "../loop/journal";
import type { Live } from "../loop/live";
import type { ShareableStorage } from "../storage/sharing";
import type { ConversationMessage, WriterRequest } from "../storage/storage";

/** A tab that the browser has frozen keeps its lock, and does nothing. */
const ANSWER_MS = { usual: 10_000, edit: 120_000 };
const STOP_WAIT_MS = 5000;
const MAX_TRIES = 5;

/** The writer cannot do it as things stand, so the sender looks again. */
export const tryAgain = (): Failure =>
  new Failure("try_again", "This conversation keeps changing elsewhere. Try again.");

export class OtherWriters {
  /** Another holds the lock, so an open turn is running and not interrupted. */
  writing = false;
  /** Why the server's copy cannot be followed. */
  problem: string | undefined;
  readonly #looks = new Queue();
  readonly #waiting = new Map<string, (error?: ErrorInfo) => void>();
  readonly #seen = new Set<string>();
  #released: Promise<void> | undefined;

  /** `carryOut` is for the requests of others, while this tab is the writer. */
  constructor(
    private readonly journal: Journal,
    private readonly storage: ShareableStorage,
    private readonly live: Live,
    private readonly carryOut: (request: WriterRequest, sender: Sender) => Promise<void>,
  ) {
    live.onDelta.add((delta) => storage.tellTabs({ type: "delta", id: journal.id, ...delta }));
  }

  receive(message: ConversationMessage): void {
    if (message.type === "saved") this.look();
    // In order with the events that it follows.
    else if (message.type === "delta") this.#looks.run(() => this.live.follow(message));
    else if (message.type === "answer") this.#waiting.get(message.key)?.(message.error);
    else if (message.type === "request") void this.#serve(message);
    else if (message.type === "problem") {
      this.problem = message.message;
      this.live.onChange.emit();
    }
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

  /**
   * Does `here`, or has the writer do what `requestOf` gives and then does `after`, with the event
   * that was logged. Whoever dies meanwhile, it is logged once.
   */
  async either<T>(
    here: () => Promise<T>,
    requestOf: () => Promise<WriterRequest | undefined>,
    after: (logged?: ConversationEvent) => T,
  ): Promise<T> {
    const { journal } = this;
    const key = crypto.randomUUID();
    const logged = (): ConversationEvent | undefined =>
      journal.events.findLast(({ sentAs }) => sentAs === key);
    const unlessLogged = (): Promise<T> =>
      journal.write(() => (logged() ? after(logged()) : here()));
    let wasSent = false;
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      if (!this.writing || journal.writing) {
        try {
          return await (wasSent ? unlessLogged() : here());
        } catch (error) {
          if (codeOf(error) !== "busy") throw error;
          await this.look();
          if (!this.writing) throw error;
        }
      }
      const request = await requestOf();
      wasSent = true;
      const isDone = !request || (await this.#send(request, key));
      if (!logged()) await this.storage.sharing()?.follow(journal.id);
      await this.look();
      if (isDone || logged()) return after(logged());
    }
    throw tryAgain();
  }

  /** Has the writer stop its turn, or leave it for another to go on with. */
  async interrupt(type: "stop" | "leave"): Promise<void> {
    await this.#check();
    this.storage.tellTabs({
      type: "request",
      id: this.journal.id,
      key: crypto.randomUUID(),
      request: { type },
    });
    await this.look();
    await this.#untilReleased(STOP_WAIT_MS);
  }

  /** False if it was not done, as far as is known. */
  async #send(request: WriterRequest, key: string): Promise<boolean> {
    await this.#check();
    const ms = ANSWER_MS[request.type === "edit" ? "edit" : "usual"];
    const answer = new Promise<ErrorInfo | undefined>((resolve) => this.#waiting.set(key, resolve));
    const gone = (this.#released ?? Promise.resolve()).then(tryAgain);
    const silence = Promise.withResolvers<ErrorInfo>();
    const message =
      "The tab that is running this conversation does not answer. Close it, or use it there.";
    const timer = setTimeout(() => silence.resolve({ code: "busy", message }), ms);
    this.storage.tellTabs({
      type: "request",
      id: this.journal.id,
      key,
      request,
      until: Date.now() + ms,
    });
    const error = await Promise.race([answer, gone, silence.promise]);
    clearTimeout(timer);
    this.#waiting.delete(key);
    if (error && error.code !== "try_again") throw new Failure(error.code, error.message);
    if (error && request.type !== "edit") await this.#untilReleased(ANSWER_MS.usual / MAX_TRIES);
    return !error;
  }

  async #serve({ key, by, request, until }: Extract<ConversationMessage, { type: "request" }>) {
    const { journal, storage } = this;
    // Its sender has given up on a tab that was frozen, and may have sent it anew.
    if (!journal.writing || this.#seen.has(key) || Date.now() > (until ?? Number.POSITIVE_INFINITY))
      return;
    this.#seen.add(key);
    const isLogged = journal.all.some(({ sentAs }) => sentAs === key);
    const work = isLogged
      ? Promise.resolve()
      : this.carryOut(request, { sentAs: key, ...(by && { by }) });
    const error = await work.then(
      () => undefined,
      // If this tab cannot save, the next writer can.
      (error: unknown) => (journal.hasFailed ? tryAgain() : error),
    );
    this.#seen.delete(key);
    const failure = error !== undefined && {
      error: { code: codeOf(error), message: messageOf(error).slice(0, 2000) },
    };
    storage.tellTabs({ type: "answer", id: journal.id, key, ...failure });
  }

  async #check(): Promise<void> {
    const sharing = this.storage.sharing();
    if (sharing?.isShared(this.journal.id)) await sharing.checkWritable();
  }

  async #untilReleased(ms: number): Promise<void> {
    await untilAborted(this.#released, AbortSignal.timeout(ms)).catch(() => {});
  }
}
