// Starts, steers and stops a conversation's turns. Requests to start one wait in a queue.

import { Failure } from "../base/failure";
import { Queue } from "../base/queue";
import { NO_USAGE, type Outcome, type Sender } from "../log/events";
import { SharedBudget } from "../loop/budget";
import type { Tools } from "../loop/tools/toolbox";
import { runTurn } from "../loop/turn";
import { abandonInterrupted, outcomeOf, stopped } from "../loop/turn-end";
import type { ModelOptions } from "../models/model";
import type { FileMap } from "../workspace/files";
import type { SendOptions } from "./api";
import { checkSend } from "./checks";
import type { Child, Inherited, Turn } from "./extension";
import { tryAgain } from "./other-writers";
import { resumeWork } from "./resume";
import type { Scope } from "./scope";
import type { Setup } from "./setup";
import { leaveGoal, takeOwnSettings, withdrawMemory } from "./state-changes";

/** A turn, or a goal with all of its turns. */
interface Running {
  /** Its end is not in the log yet. */
  isOpen(): boolean;
  stopper: AbortController;
  ended: Promise<Outcome>;
  /** `ended`, and then every `afterTurn`. Those may join the queue, so no queued task may await this. */
  outcome: Promise<Outcome>;
}

/** A way into a turn. It steers the one that is running, or else starts one. */
interface Entry {
  signal?: AbortSignal;
  inherited?: Inherited;
  prepare?(): Promise<void>;
  steer?(): void;
  start(context: Turn): void;
}

export type KeptBetweenTurns = Pick<
  Turn,
  | "journal"
  | "files"
  | "sandbox"
  | "python"
  | "live"
  | "models"
  | "images"
  | "toolbox"
  | "extensions"
  | "children"
>;

/** A turn that has begun, and whose beginning is saved. */
export type Begun = Pick<Running, "outcome">;

export class Turns {
  /** Sends, retries and resumes, in the order that they were asked for. */
  readonly queue = new Queue();
  /** The stoppers of queued tasks that have not reached a turn yet. */
  readonly #entering = new Set<AbortController>();
  /** The stoppers of `whileIdle` tasks, which do not count as running. */
  readonly #waking = new Set<AbortController>();
  /** The turn that is running in this tab. */
  #turn: Running | undefined;
  #latest: Turn | undefined;
  /** Replaces the playground's model, from the next step. */
  model: ModelOptions | undefined;

  constructor(
    private readonly kept: KeptBetweenTurns,
    private readonly scope: Scope<Child>,
  ) {}

  /** The context of the turn that is running in this tab. */
  get running(): Turn | undefined {
    return this.#turn && this.#latest;
  }

  /** The context for an extension's tools, which run only during a turn. */
  get current(): Turn {
    if (this.#latest) return this.#latest;
    throw new Failure("no_turn", "No turn has begun.");
  }

  get isIdle(): boolean {
    const { turn, goal } = this.kept.journal.state;
    return !this.#turn && !turn && goal?.status !== "active";
  }

  get isEntering(): boolean {
    return this.#entering.size > 0;
  }

  /** A turn keeps the setup that it began with. */
  get setup(): Setup {
    return this.running?.setup ?? this.scope.setup;
  }

  tools(model = this.model ?? this.setup.model, setup = this.setup): Tools {
    const { journal, toolbox, models } = this.kept;
    const [window, isSmall] = [models.window(model), models.isSmall(model)];
    return toolbox.tools({ setup, state: journal.state, window, isSmall });
  }

  async post(text: string, options: SendOptions = {}): Promise<Begun> {
    checkSend(text, options);
    const { journal } = this.kept;
    const saying = this.#saying(text, { ...options.attachments });
    const begun = await this.enter({
      ...saying,
      signal: options.signal,
      start() {
        leaveGoal(journal, "paused");
        abandonInterrupted(journal);
        saying.steer();
      },
    });
    await this.touch(text);
    return begun;
  }

  /** For a follower's message, which never starts a turn: that would spend this user's key unasked. */
  async steer(text: string, sender: Sender): Promise<void> {
    const start = (): never => {
      throw tryAgain();
    };
    await this.enter({ ...this.#saying(text, {}, sender), start });
    await this.touch(text);
  }

  #saying(text: string, attachments: FileMap, sender?: Sender) {
    const { journal, files, images } = this.kept;
    let shown: string[] = [];
    return {
      async prepare(): Promise<void> {
        await files.attach(attachments);
        shown = await images.attached(journal.all);
      },
      steer(): void {
        const pictures = shown.length > 0 && { pictures: shown };
        journal.append("user", { type: "user_message", text, ...pictures, ...sender });
      },
    };
  }

  /** Goes on from a turn that failed, was stopped or hit a limit, with no new message. */
  retry(): Promise<Begun> {
    return this.enter({
      start(context) {
        const { journal } = context;
        const last = journal.all.at(-1);
        if (last?.type === "goal_end" && last.paused) return resumeWork(context);
        leaveGoal(journal, "paused");
        abandonInterrupted(journal);
        journal.append("user", { type: "retry" });
      },
    });
  }

  /** For a turn that nobody chose a model for. */
  enterUnprompted({ start, ...entry }: Entry): Promise<Begun> {
    return this.enter({
      ...entry,
      start: (context) => {
        this.#chooseModel();
        start(context);
      },
    });
  }

  enter({ signal, inherited, prepare, steer, start }: Entry): Promise<Begun> {
    const stopper = new AbortController();
    const stop = (): void => stopper.abort(stopped());
    if (signal?.aborted) stop();
    signal?.addEventListener("abort", stop);
    const forgetSignal = (): void => signal?.removeEventListener("abort", stop);

    const join = async (): Promise<Begun> => {
      await prepare?.();
      if (this.#turn?.stopper.signal.aborted) await this.#turn.ended;
      const running = this.#turn?.isOpen() ? this.#turn : undefined;
      if (!running) return this.#run(start, stopper, inherited);

      steer?.();
      if (stopper.signal.aborted) running.stopper.abort(stopped());
      stopper.signal.addEventListener("abort", () => running.stopper.abort(stopped()));
      return running;
    };
    const begun = this.#inLine(stopper, () => this.kept.journal.write(join));
    begun.then(({ outcome }) => outcome).then(forgetSignal, forgetSignal);
    return begun;
  }

  /** Runs `task` unless there is work by then, and runs the turn that it opens, if any. Never rejects. */
  whileIdle(task: (signal: AbortSignal) => Promise<void>): Promise<void> {
    const { journal } = this.kept;
    const stopper = new AbortController();
    const run = async (): Promise<void> => {
      if (!this.isIdle) return;
      await task(stopper.signal);
      if (journal.state.turn) this.#run(() => this.#chooseModel(), stopper);
    };
    this.#waking.add(stopper);
    return this.queue
      .run(() => journal.write(run))
      .catch(() => {})
      .finally(() => this.#waking.delete(stopper));
  }

  async stop(reason = stopped()): Promise<void> {
    for (const stopper of [...this.#entering, ...this.#waking, this.#turn?.stopper])
      stopper?.abort(reason);
    const [running, entering] = [this.#turn, this.queue.idle()];
    await Promise.all([running?.ended, entering]);
    if (this.#turn?.stopper.signal.aborted) await this.#turn.ended;
  }

  /** Waits for the running turn to end. A message that comes during `task` waits for it. */
  async betweenTurns(task: (context: Turn) => Promise<unknown>): Promise<void> {
    await this.#turn?.ended;
    const stopper = new AbortController();
    const wasFree = await this.#inLine(stopper, async () => {
      if (this.#turn) return false;
      await this.kept.journal.write(() => task(this.#context(stopper.signal)));
      return true;
    });
    if (!wasFree) await this.betweenTurns(task);
  }

  /** Until `task` is done, the conversation counts as running, and Stop aborts `stopper`. */
  #inLine<T>(stopper: AbortController, task: () => Promise<T>): Promise<T> {
    this.#entering.add(stopper);
    this.kept.live.onChange.emit();
    return this.queue.run(task).finally(() => {
      this.#entering.delete(stopper);
      this.kept.live.onChange.emit();
    });
  }

  #run(start: Entry["start"], stopper: AbortController, inherited?: Inherited): Begun {
    const context = this.#context(stopper.signal, inherited);
    const { journal } = this.kept;
    // Others have written its log.
    if (this.#isShared || journal.state.othersSandbox !== undefined)
      takeOwnSettings(journal, context.setup, context.budget.root);
    start(context);
    const openNow = (): number | undefined => {
      const { turn, goal } = this.kept.journal.state;
      return goal?.status === "active" ? goal.seq : turn?.seq;
    };
    const [open, last] = [openNow(), this.kept.journal.state.outcome];
    if (!open)
      return { outcome: Promise.resolve(last ?? { status: "done", text: "", usage: NO_USAGE }) };

    const ended = work(context, stopper).finally(() => {
      if (this.#turn?.stopper === stopper) this.#turn = undefined;
      this.kept.live.onChange.emit();
    });
    const outcome = ended.finally(() =>
      Promise.all(context.extensions.map((each) => each.afterTurn?.(inherited !== undefined))),
    );
    this.#turn = { isOpen: () => openNow() === open, stopper, ended, outcome };
    return this.#turn;
  }

  get #isShared(): boolean {
    return this.scope.storage.sharing()?.isShared(this.kept.journal.id) ?? false;
  }

  /** The journal must be locked for writing. */
  #context(signal: AbortSignal, inherited?: Inherited): Turn {
    const { kept, scope } = this;
    scope.checkKnown();
    if (this.#isShared) withdrawMemory(kept.journal);
    const { setup } = inherited ?? scope;
    const model = (): ModelOptions => this.model ?? setup.model;
    this.#latest = {
      ...kept,
      setup,
      storage: scope.storage,
      rules: scope.rules,
      questions: new Queue(),
      model,
      tools: () => this.tools(model(), setup),
      budget: inherited?.budget ?? new SharedBudget(kept.journal, setup.limits, kept.extensions),
      isTentative: inherited?.isTentative ?? false,
      openChild: (key, make) => scope.conversations.openChild(kept.journal.id, key, make),
      signal,
    };
    return this.#latest;
  }

  #chooseModel(): void {
    this.model = this.scope.chooseModel(this.model, this.kept.journal);
  }

  /** Updates the list of conversations. A failure is ignored, since the message is saved already. */
  touch(text: string): Promise<void> {
    const { id, events } = this.kept.journal;
    const isMark = ({ type }: { type: string }): boolean =>
      type === "user_message" || type === "forked";
    const own = events.findLastIndex(isMark);
    const before = events.findLast((event, at) => at < own && isMark(event));
    return this.scope.conversations.touch(id, text, before?.type === "forked").catch(() => {});
  }
}

/** Runs whatever the log has open, a turn or a goal. Never rejects. */
async function work(context: Turn, stopper: AbortController): Promise<Outcome> {
  const { journal, budget } = context;
  const isRoot = budget.root === journal;
  if (isRoot) budget.startClock(() => stopper.abort(budget.outOfTime));
  try {
    for (const each of context.extensions) {
      const outcome = each.drive?.(context);
      if (outcome) return await outcome;
    }
    return await runTurn(context);
  } catch (error) {
    // Storage failed, so the log cannot say so. The goal stays in it as interrupted.
    return outcomeOf(error, undefined);
  } finally {
    if (isRoot) budget.stopClock();
  }
}
