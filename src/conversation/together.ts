// What a conversation does about other tabs, devices and people.
import { codeOf, Failure } from "../base/failure";
import { Queue } from "../base/queue";
import type { ConversationEvent, Outcome, Sender } from "../log/events";
import type { Unsaved } from "../loop/journal";
import { outcomeOf, stopped } from "../loop/turn-end";
import type { Sharing } from "../storage/sharing";
import type { WriterRequest } from "../storage/storage";
import type { SendOptions } from "./api";
import { checkSend } from "./checks";
import type { ConversationFiles } from "./files";
import { leave } from "./leaving";
import { type Asker, answerLive, childrenAtWork } from "./questions";
import { resumeWork } from "./resume";
import type { Scope } from "./scope";
import { withdrawMemory } from "./state-changes";
import type { Begun, Turns } from "./turns";

export interface Party extends Asker {
  files: ConversationFiles;
  turns: Turns;
  children: Map<string, Party>;
  post(text: string, options?: SendOptions): Promise<Begun>;
}

/** The server did not take a commit, though this browser's own storage would. */
const NOT_TAKEN = ["cut_off", "overtaken", "server_full", "read_only", "bad_credentials"];

const isWork = (event: ConversationEvent): boolean =>
  ["user_message", "files_changed", "model_reply"].includes(event.type) ||
  (event.type === "tool_result" && !event.cutOff);

export class Together {
  /** Has what was done here since the log was `at` events long, and the server could not be reached. */
  #fork: { at: number; party: Promise<Party> } | undefined;
  #rescues = 0;
  readonly #followed = new Map<string, () => void>();
  readonly #following = new Queue();

  constructor(
    private readonly party: Party,
    private readonly scope: Scope<Party>,
  ) {
    const { journal, live, otherWriters } = party;
    journal.onUnsaved = (unsaved) => this.#rescue(unsaved);
    let known = "";
    live.onChange.add(() => {
      const isFollowing =
        otherWriters.writing || (!party.turns.running && journal.savedState.turn?.isHeld);
      const now = isFollowing ? `${journal.events.length}` : "";
      if (now === known) return;
      known = now;
      this.#following.run(() => this.#followChildren(now !== "")).catch(() => {});
    });
  }

  get isShared(): boolean {
    return this.scope.storage.sharing()?.isShared(this.party.id) ?? false;
  }

  post(text: string, options: SendOptions = {}): Promise<Begun> {
    const { turns, files, otherWriters } = this.party;
    const request = async (): Promise<WriterRequest> => {
      checkSend(text, options);
      if (options.attachments) await files.attach(options.attachments);
      return { type: "say", text };
    };
    return this.orInFork(
      () =>
        otherWriters.either(
          () => turns.post(text, options),
          request,
          (said) => this.#followTurn(said, options),
        ),
      (fork) => fork.post(text, options),
    );
  }

  /** Work that is begun while the server cannot be reached is done in a fork. */
  async orInFork<T>(work: () => Promise<T>, inFork: (fork: Party) => Promise<T>): Promise<T> {
    const [{ journal }, rescues] = [this.party, this.#rescues];
    try {
      return await work();
    } catch (error) {
      if (codeOf(error) !== "cut_off" || this.#rescues !== rescues || journal.writing) throw error;
      const at = journal.events.length;
      const unsaved = { error, events: [], objects: new Map() };
      if (this.#fork?.at !== at) this.#fork = { at, party: this.#forkWith(unsaved) };
      const fork = await this.#fork.party
        .then(({ id }) => this.scope.conversations.open(id))
        .catch(() => {
          this.#fork = { at, party: this.#forkWith(unsaved) };
          return this.#fork.party;
        });
      this.scope.conversations.announceFork(journal.id, fork.id);
      return inFork(fork);
    }
  }

  async carryOut(request: WriterRequest, sender: Sender): Promise<void> {
    const { party } = this;
    await this.leaveMemory();
    if (request.type === "say") await party.turns.steer(request.text, sender);
    else if (request.type === "edit") await party.files.takeEdit(request, sender);
    else if (request.type === "decide")
      await answerLive(party, request.request, request.decision, sender);
    else if (request.type === "stop") await party.turns.stop(stopped(sender.by));
    else await this.leave("handed_over");
  }

  leave(code: "handed_over" | "overtaken"): Promise<void> {
    const where = code === "handed_over" ? "the runner" : "another device";
    return leave(this.party, this.party.turns, new Failure(code, `The turn goes on in ${where}.`));
  }

  async share(): Promise<void> {
    const { journal } = this.party;
    const sharing = this.#sharing();
    await sharing.checkWritable();
    if (this.isShared) return;
    await journal.write(async () => {
      await journal.save();
      await sharing.share(journal.id);
      withdrawMemory(journal);
    });
    this.party.live.onChange.emit();
  }

  /** For a fork or a child that was at work when it was shared with another. Never rejects. */
  async leaveMemory(): Promise<void> {
    const { journal, turns } = this.party;
    if (this.isShared && turns.running && !journal.state.withdrawnAt)
      await journal.write(() => withdrawMemory(journal)).catch(() => {});
  }

  async unshare(): Promise<void> {
    await this.#sharing().unshare(this.party.id);
    await this.party.otherWriters.look();
  }

  /** A runner takes any shared turn that has no writer, so it is enough to leave it. */
  async continueOnRunner(): Promise<void> {
    const { turns, otherWriters, journal } = this.party;
    if (!this.isShared) throw new Failure("not_shared", "Share the conversation first.");
    await this.#sharing().findRunner();
    const { turn, goal } = journal.savedState;
    if (!turn && goal?.status !== "active") throw new Failure("no_turn", "No turn is under way.");
    if (turns.running) await this.leave("handed_over");
    else if (otherWriters.writing) await otherWriters.interrupt("leave");
  }

  /** For a runner. Unlike `resume`, it leaves alone a goal that is paused and a turn that is held. */
  takeOver(): Promise<Begun> {
    const text = `${this.#sharing().name} has taken this turn over.`;
    return this.party.turns.enter({
      start(context) {
        const { turn, goal } = context.journal.state;
        if (turn ? turn.isHeld : goal?.status !== "active")
          throw new Failure("busy", "Another has gone on with it.");
        resumeWork(context);
        context.journal.appendQuietly("harness", { type: "sandbox_notice", text });
      },
    });
  }

  #sharing(): Sharing {
    const sharing = this.scope.storage.sharing();
    if (sharing) return sharing;
    throw new Failure(
      "no_server",
      "No server is connected. In the library, give the option `sync`.",
    );
  }

  #followTurn(said: ConversationEvent | undefined, { signal }: SendOptions): Begun {
    const { journal, live, otherWriters } = this.party;
    const seq = said?.seq ?? journal.events.length;
    const last = journal.stateAt(seq).goal?.status === "active" ? "goal_end" : "turn_end";
    const stop = (): void => void otherWriters.interrupt("stop").catch(() => {});
    async function follow(): Promise<Outcome> {
      for (;;) {
        const end = journal.events.slice(seq).find((event) => event.type === last);
        if (end && "outcome" in end) return end.outcome;
        const cause = new Failure("interrupted", "Whoever was running the turn has gone.");
        if (!otherWriters.writing && !journal.writing)
          return outcomeOf(cause, journal.savedState.turn);
        await live.nextChange();
      }
    }
    if (signal?.aborted) stop();
    signal?.addEventListener("abort", stop);
    return { outcome: follow().finally(() => signal?.removeEventListener("abort", stop)) };
  }

  async #rescue({ events, objects, error }: Unsaved): Promise<void> {
    const isChild = this.party.journal.savedState.depth > 0;
    if (!NOT_TAKEN.includes(codeOf(error)) || isChild || !events.some(isWork)) return;
    this.#rescues++;
    const fork = await this.#forkWith({ events, objects, error });
    this.scope.conversations.announceFork(this.party.id, fork.id);
  }

  async #forkWith(unsaved: Unsaved): Promise<Party> {
    const fork = await this.scope.conversations.rescue(this.party.journal, unsaved);
    fork.turns.model = this.party.turns.model;
    return fork;
  }

  /** So that their questions show here too. */
  async #followChildren(isFollowing: boolean): Promise<void> {
    const { journal, children, live, turns } = this.party;
    const keys = isFollowing ? childrenAtWork(journal) : [];
    for (const [key, stop] of this.#followed) {
      if (keys.includes(key)) continue;
      stop();
      this.#followed.delete(key);
      if (!turns.running) children.delete(key);
    }
    for (const key of keys.filter((each) => !this.#followed.has(each))) {
      const child = await this.#openWhenMade(key);
      if (!child || turns.running) continue;
      children.set(key, child);
      this.#followed.set(
        key,
        child.live.onChange.add(() => live.onChange.emit()),
      );
      live.onChange.emit();
    }
  }

  /** It is logged a moment before it exists. */
  async #openWhenMade(key: string): Promise<Party | undefined> {
    for (let waitMs = 100; waitMs < 10_000; waitMs *= 2) {
      const child = await this.scope.conversations
        .openChild(this.party.id, key)
        .catch(() => undefined);
      if (child || !this.party.otherWriters.writing) return child;
      await new Promise((resolve) => setTimeout(resolve, waitMs));
    }
    return undefined;
  }
}
