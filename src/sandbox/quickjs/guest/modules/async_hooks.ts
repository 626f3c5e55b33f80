// The engine does not tell which call a promise or a timer came from. So a store is known only
// inside the call that set it, and asking for it anywhere else fails, where a guess could be wrong.
import { absent, absentError, absentMembers } from "../errors";

type Stores = ReadonlyMap<AsyncLocalStorage, unknown>;
type Task = (...args: unknown[]) => unknown;

let current: Stores = new Map();

function within(stores: Stores, task: Task, self: unknown, args: unknown[]): unknown {
  const outer = current;
  current = stores;
  try {
    return task.apply(self, args);
  } finally {
    current = outer;
  }
}

class AsyncResource {
  readonly #stores = current;

  static bind(task: Task, _type?: string, self?: unknown): Task {
    return new AsyncResource().bind(task, self);
  }

  bind(task: Task, self?: unknown): Task {
    const stores = this.#stores;
    return function (this: unknown, ...args) {
      return within(stores, task, self ?? this, args);
    };
  }

  runInAsyncScope(task: Task, self?: unknown, ...args: unknown[]): unknown {
    return within(this.#stores, task, self, args);
  }

  emitDestroy(): this {
    return this;
  }
}

class AsyncLocalStorage {
  #hasRun = false;
  enterWith = absent("AsyncLocalStorage's enterWith");
  disable = absent("AsyncLocalStorage's disable");

  static bind = (task: Task): Task => AsyncResource.bind(task);
  static snapshot = (): Task => AsyncResource.bind((task, ...args) => (task as Task)(...args));

  run(store: unknown, task: Task, ...args: unknown[]): unknown {
    this.#hasRun = true;
    return within(new Map(current).set(this, store), task, null, args);
  }

  exit(task: Task, ...args: unknown[]): unknown {
    return this.run(undefined, task, ...args);
  }

  getStore(): unknown {
    if (current.has(this) || !this.#hasRun) return current.get(this);
    throw absentError("AsyncLocalStorage's store outside run(), as after an await,");
  }
}

export default {
  AsyncLocalStorage,
  AsyncResource,
  ...absentMembers("async_hooks", ["createHook", "executionAsyncId", "executionAsyncResource"]),
};
