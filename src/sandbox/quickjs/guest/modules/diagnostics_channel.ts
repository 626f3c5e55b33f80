// Packages publish here for monitors, and mostly nothing listens.
import { absent } from "../errors";

type Name = string | symbol;
type Listener = (message: unknown, name: Name) => void;
type Task = (...args: unknown[]) => unknown;

const STAGES = ["start", "end", "asyncStart", "asyncEnd", "error"];

class Channel {
  #listeners: Listener[] = [];
  bindStore = absent("A channel's bindStore");

  constructor(readonly name: Name) {}

  get hasSubscribers(): boolean {
    return this.#listeners.length > 0;
  }

  subscribe(listener: Listener): void {
    this.#listeners = [...this.#listeners, listener];
  }

  unsubscribe(listener: Listener): boolean {
    const at = this.#listeners.indexOf(listener);
    if (at >= 0) this.#listeners = this.#listeners.toSpliced(at, 1);
    return at >= 0;
  }

  publish(message: unknown): void {
    for (const listener of this.#listeners) {
      try {
        listener(message, this.name);
      } catch (error) {
        process.nextTick(() => {
          throw error;
        });
      }
    }
  }

  runStores(message: unknown, task: Task, self?: unknown, ...args: unknown[]): unknown {
    this.publish(message);
    return task.apply(self, args);
  }
}

const channels = new Map<Name, Channel>();

function channel(name: Name): Channel {
  const found = channels.get(name) ?? new Channel(name);
  channels.set(name, found);
  return found;
}

/** It runs what it is given, and cannot be listened to. */
function tracingChannel(given: string | Record<string, Channel>) {
  const stages = STAGES.map((stage) =>
    typeof given === "string" ? channel(`tracing:${given}:${stage}`) : given[stage],
  );
  const subscribe = absent("Listening to a tracing channel");
  function trace(task: Task, _context?: unknown, self?: unknown, ...args: unknown[]): unknown {
    if (stages.some((stage) => stage?.hasSubscribers)) subscribe();
    return task.apply(self, args);
  }
  return {
    ...Object.fromEntries(STAGES.map((stage, index) => [stage, stages[index]])),
    get hasSubscribers() {
      return stages.some((stage) => stage?.hasSubscribers);
    },
    subscribe,
    traceSync: trace,
    tracePromise: trace,
    traceCallback: (task: Task, _position?: number, ...rest: unknown[]) => trace(task, ...rest),
  };
}

export default {
  Channel,
  channel,
  tracingChannel,
  hasSubscribers: (name: Name) => channel(name).hasSubscribers,
  subscribe: (name: Name, listener: Listener) => channel(name).subscribe(listener),
  unsubscribe: (name: Name, listener: Listener) => channel(name).unsubscribe(listener),
};
