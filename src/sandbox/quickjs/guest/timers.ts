import { NO_TIMER } from "../system-calls";
import { failWith } from "./uncaught";

type Task = () => void;
type Kind = "timeout" | "interval" | "immediate";

const MAX_DELAY_MS = 2 ** 31 - 1;
const { now } = Date;

/** Soonest first. */
const schedule: Timeout[] = [];
const byId = new Map<number, Timeout>();
const ticks: Task[] = [];
let lastId = 0;
/** When the task that is running began. The main script is in no turn of the loop. */
let turnStart = Infinity;

class Timeout {
  readonly #id = ++lastId;
  readonly #task: Task;
  readonly #delayMs: number;
  readonly #kind: Kind;
  #due = 0;
  #keepsRunAlive = true;

  constructor(task: Task, delay: unknown, kind: Kind) {
    const delayMs = Math.trunc(Number(delay));
    this.#task = task;
    this.#delayMs = delayMs >= 1 && delayMs <= MAX_DELAY_MS ? delayMs : Number(kind === "interval");
    this.#kind = kind;
    this.refresh();
  }

  static runDue(isKeptAlive: boolean): number {
    turnStart = now();
    const [next] = schedule;
    if (!next) return NO_TIMER;
    if (!isKeptAlive && !schedule.some((timer) => timer.hasRef())) return NO_TIMER;
    const waitMs = next.#due - turnStart;
    // Node makes a delay of 0 into 1 ms. That sets its place, but is not worth waiting for.
    if (waitMs > 0 && next.#delayMs > 0) return waitMs;
    if (next.#kind === "interval") next.refresh();
    else next.close();
    runTask(() => next.#task());
    return 0;
  }

  refresh(): this {
    this.close();
    this.#due = now() + Math.max(this.#delayMs, 1);
    // It goes before the timeouts of its own turn.
    if (this.#kind === "immediate") this.#due = Math.min(this.#due, turnStart);
    let low = 0;
    for (let high = schedule.length; low < high; ) {
      const middle = (low + high) >> 1;
      if ((schedule[middle] as Timeout).#due <= this.#due) low = middle + 1;
      else high = middle;
    }
    schedule.splice(low, 0, this);
    byId.set(this.#id, this);
    return this;
  }

  close(): this {
    if (!byId.delete(this.#id)) return this;
    if (schedule[0] === this) schedule.shift();
    else schedule.splice(schedule.indexOf(this), 1);
    return this;
  }

  ref(): this {
    this.#keepsRunAlive = true;
    return this;
  }

  unref(): this {
    this.#keepsRunAlive = false;
    return this;
  }

  hasRef(): boolean {
    return this.#keepsRunAlive;
  }

  [Symbol.toPrimitive](): number {
    return this.#id;
  }
}

/** Runs the next timer if it is due. Gives the ms until there is more to do, or NO_TIMER. */
export const runDueTimer = Timeout.runDue;

/** Drops what an earlier run left scheduled. */
export function abandonTimers(): void {
  schedule.length = ticks.length = 0;
  byId.clear();
  turnStart = Infinity;
}

/** Runs a task and the ticks that it queued. An error that escapes ends the run. */
export function runTask(task?: Task): void {
  try {
    task?.();
    while (ticks.length > 0) for (const tick of ticks.splice(0)) tick();
  } catch (error) {
    failWith(error);
  }
}

export function nextTick(callback: unknown, ...args: unknown[]): void {
  ticks.push(toTask(callback, args));
}

/** Runs the ticks that promise jobs queued. Gives how many there were. */
export function runTicks(): number {
  const { length } = ticks;
  runTask();
  return length;
}

function toTask(callback: unknown, args: unknown[]): Task {
  if (typeof callback === "function") {
    return function (this: unknown) {
      callback.apply(this, args);
    };
  }
  const error = new TypeError('The "callback" argument must be of type function.');
  throw Object.assign(error, { code: "ERR_INVALID_ARG_TYPE" });
}

function clear(timer: unknown): void {
  byId.get(Number(timer))?.close();
}

export const timers = {
  setTimeout: (callback: unknown, delay?: unknown, ...args: unknown[]): object =>
    new Timeout(toTask(callback, args), delay, "timeout"),
  setInterval: (callback: unknown, delay?: unknown, ...args: unknown[]): object =>
    new Timeout(toTask(callback, args), delay, "interval"),
  setImmediate: (callback: unknown, ...args: unknown[]): object =>
    new Timeout(toTask(callback, args), 0, "immediate"),
  clearTimeout: clear,
  clearInterval: clear,
  clearImmediate: clear,
  queueMicrotask(callback: unknown): void {
    const task = toTask(callback, []);
    Promise.resolve().then(task).catch(failWith);
  },
};
