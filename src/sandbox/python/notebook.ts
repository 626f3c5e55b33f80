import { PIP_LOCK, type Wheels } from "../../packages/python/api";
import type { Clock } from "../clock";
import { type Change, type FileTree, reportOf } from "../file-tree";
import type { ProgramContext } from "../programs";
import type { Turn } from "../run-queue";
import type { Limits, RunResult, SandboxOptions, Work } from "../sandbox";
import { bareResult, stoppedResult, withPrinted } from "../stops";
import type { Interpreter } from "./interpreter";
import { rest, retire, startSpare, takeInterpreter, wake } from "./pool";
import type { Job } from "./protocol";
import { lockedWheels } from "./run-program";
import { type Outcome, supervise } from "./supervise";
import { type Saved, SavedVariables } from "./variables";

/** Saving and restoring variables does not count against a run, and has a limit of its own. */
const VARIABLES_TIME_MS = 120_000;

const NOT_SAVED =
  "[This run's variables could not be saved, so the next run has those from before it.]\n";

/** An interpreter, and what it holds. */
interface Session {
  interpreter: Interpreter;
  variables?: Saved;
  /** The hashes of the packages that the lock file gave it. */
  locked: string[];
  /** What it needs, besides the tree's own changes, to have the true files. */
  behind: Change[];
}

/** Runs code among the variables that earlier code left, in an interpreter that can be lost at any time. */
export class Notebook {
  readonly #saved: SavedVariables;
  #session?: Session;

  constructor(
    private readonly tree: FileTree,
    private readonly limits: Required<Limits>,
    private readonly clock: Clock,
    private readonly options: SandboxOptions,
  ) {
    this.#saved = new SavedVariables(options.images);
  }

  async run(work: Work & { code: string }, turn: Turn): Promise<RunResult> {
    const { signal, onOutput } = turn;
    const printed = { stdout: "", stderr: "" };
    const decoders = { stdout: new TextDecoder(), stderr: new TextDecoder() };
    const context: ProgramContext = {
      signal,
      clock: this.clock,
      host: this.options.host ?? {},
      packages: this.options.packages,
      onProgress: (text) => void (signal.aborted || onOutput?.(`${text}\n`, "stderr")),
      onPrint(stream, bytes) {
        const text = decoders[stream].decode(bytes, { stream: true });
        printed[stream] += text;
        if (text) onOutput?.(text, stream);
      },
    };
    if (this.#session) wake(this.#session.interpreter);
    try {
      const wanted = this.options.images ? work.image : this.#saved.latest?.id;
      const wheels = await lockedWheels(this.tree.get(PIP_LOCK), this.options.packages);
      const session = await this.#prepare(await this.#saved.find(wanted), wheels, context);
      signal.throwIfAborted();
      turn.onStart();
      const fresh = !session.variables;
      const result = await this.#runCell(session, work.code, wheels, context);
      return withPrinted({ ...result, fresh }, printed);
    } catch (error) {
      if (signal.aborted) return stoppedResult("abort", this.limits);
      throw error;
    } finally {
      if (this.#session) rest(this.#session.interpreter);
      if (!signal.aborted) startSpare();
    }
  }

  close(): void {
    if (this.#session) retire(this.#session.interpreter);
    this.#session = undefined;
  }

  /** A session with these variables, or with none if they cannot be restored. */
  async #prepare(
    variables: Saved | undefined,
    wheels: Wheels,
    context: ProgramContext,
  ): Promise<Session> {
    const locked = wheels.wheels.map(({ hash }) => hash);
    const old = this.#session;
    if (old && old.variables?.id === variables?.id && canContinue(old, wheels))
      return Object.assign(old, { locked });

    this.close();
    const interpreter = await takeInterpreter(context.signal, context.onProgress);
    const session = { interpreter, variables, locked, behind: this.tree.takeEverything() };
    this.#session = session;
    if (!variables) return session;
    const task = { restore: variables.id, packs: variables.packs };
    const { done } = await this.#keepHouse(session, task, wheels, context);
    // An import may have written files, as it did the first time.
    for (const [path] of done?.changes ?? []) session.behind.push([path, this.tree.get(path)]);
    if (done?.exitCode === 0) return session;
    this.close();
    context.signal.throwIfAborted();
    return this.#prepare(undefined, wheels, context);
  }

  async #runCell(
    session: Session,
    code: string,
    wheels: Wheels,
    context: ProgramContext,
  ): Promise<RunResult> {
    const { done, result } = await this.#ask(session, { code }, wheels, context, this.limits);
    if (!done) return result;
    let isSpoiled = done.isWorn;
    const saved = await this.#saved.save(session.variables, async (task) => {
      const outcome = await this.#keepHouse(session, task, wheels, context);
      if (outcome.done?.changes.length) isSpoiled = true;
      return outcome.done;
    });
    if (!saved || isSpoiled || context.signal.aborted) this.close();
    if (context.signal.aborted) return stoppedResult("abort", this.limits);

    const report = reportOf(done.changes, this.tree);
    this.tree.follow(done.changes);
    session.variables = saved ?? session.variables;
    this.#saved.latest = session.variables;
    return {
      ...bareResult(done.exitCode, saved ? "" : NOT_SAVED),
      ...report,
      ...(done.pictures.length > 0 && { pictures: done.pictures }),
      ...(saved && this.options.images && { image: saved.id }),
    };
  }

  /** Saving or restoring may run code of the user's, which may call no tool. */
  #keepHouse(
    session: Session,
    task: Job["task"],
    wheels: Wheels,
    context: ProgramContext,
  ): Promise<Outcome> {
    const limits = { ...this.limits, timeMs: VARIABLES_TIME_MS };
    const quiet = { ...context, host: {}, onPrint() {} };
    return this.#ask(session, task, wheels, quiet, limits);
  }

  #ask(
    session: Session,
    task: Job["task"],
    wheels: Wheels,
    context: ProgramContext,
    limits: Required<Limits>,
  ): Promise<Outcome> {
    const changes = [...session.behind.splice(0), ...this.tree.takeChanges()];
    return supervise(session.interpreter, { ...wheels, task, changes, limits }, context);
  }
}

/** A package can be added to an interpreter, but not replaced or removed. */
function canContinue({ interpreter, locked }: Session, { wheels }: Wheels): boolean {
  return (
    !interpreter.ended.aborted &&
    locked.every((hash) => wheels.some((wheel) => wheel.hash === hash)) &&
    wheels.every(({ name, hash }) => (interpreter.wheels.get(name)?.hash ?? hash) === hash)
  );
}
