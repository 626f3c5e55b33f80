import { absentMembers, withCode } from "../errors";

type Callable = (this: unknown, ...args: unknown[]) => unknown;
type Call = {
  arguments: unknown[];
  error: unknown;
  result: unknown;
  target: unknown;
  this: unknown;
};

/** The `mock` property of a mocked function. */
class Control {
  readonly #once = new Map<number, Callable>();
  #calls: Call[] = [];
  #implementation: Callable;

  constructor(
    private readonly original: Callable,
    implementation: Callable,
    private readonly times: number,
    private readonly putBack?: () => void,
  ) {
    this.#implementation = implementation;
  }

  get calls(): Call[] {
    return [...this.#calls];
  }

  callCount(): number {
    return this.#calls.length;
  }

  mockImplementation(implementation: Callable): void {
    this.#implementation = implementation;
  }

  mockImplementationOnce(implementation: Callable, onCall = this.#calls.length): void {
    this.#once.set(onCall, implementation);
  }

  resetCalls(): void {
    this.#calls = [];
  }

  restore(): void {
    this.#implementation = this.original;
    this.putBack?.();
  }

  invoke(self: unknown, args: unknown[], target?: NewableFunction): unknown {
    const index = this.#calls.length;
    const run = this.#once.get(index) ?? this.#implementation;
    const call: Call = { arguments: args, error: undefined, result: undefined, target, this: self };
    this.#once.delete(index);
    if (index + 1 === this.times) this.restore();
    try {
      call.result = target ? Reflect.construct(run, args, target) : run.apply(self, args);
      return call.result;
    } catch (error) {
      call.error = error;
      throw error;
    } finally {
      this.#calls.push(call);
    }
  }
}

/** Node lets any of the optional arguments be left out. */
function sortArguments(args: unknown[]) {
  const functions = args.filter((arg): arg is Callable => typeof arg === "function");
  const options = args.find((arg) => typeof arg === "object") as { times?: number } | undefined;
  return { functions, times: options?.times ?? Infinity };
}

function findProperty(owner: object | null, name: PropertyKey): PropertyDescriptor | undefined {
  if (owner === null) return;
  return (
    Object.getOwnPropertyDescriptor(owner, name) ?? findProperty(Object.getPrototypeOf(owner), name)
  );
}

export function createMocks(onMock?: () => void) {
  let controls: Control[] = [];

  function spy(original: Callable, control: Control): Callable {
    controls.push(control);
    onMock?.();
    return new Proxy(original, {
      apply: (_target, self, args) => control.invoke(self, args),
      construct: (_target, args, target) => control.invoke(undefined, args, target) as object,
      get: (target, key) => (key === "mock" ? control : Reflect.get(target, key)),
    });
  }

  function replacer(slot: "value" | "get" | "set") {
    return (owner: object, name: PropertyKey, ...rest: unknown[]): Callable => {
      // Read first, as a lazy global is a getter until then.
      if (slot === "value") Reflect.get(owner, name);
      const property = findProperty(owner, name);
      const original: Callable | undefined = property?.[slot];
      if (!property || typeof original !== "function") {
        const message = `The argument 'methodName' must be a method. Received ${original}`;
        throw withCode(new TypeError(message), "ERR_INVALID_ARG_VALUE");
      }
      const { functions, times } = sortArguments(rest);
      const putBack = () => Object.defineProperty(owner, name, property);
      const mocked = spy(original, new Control(original, functions[0] ?? original, times, putBack));
      Object.defineProperty(owner, name, { ...property, [slot]: mocked });
      return mocked;
    };
  }

  function restoreAll(): void {
    for (const control of controls.toReversed()) control.restore();
  }

  return {
    fn(...args: unknown[]): Callable {
      const { functions, times } = sortArguments(args);
      const [original = function mocked() {}, implementation = original] = functions;
      return spy(original, new Control(original, implementation, times));
    },
    method: replacer("value"),
    getter: replacer("get"),
    setter: replacer("set"),
    restoreAll,
    reset(): void {
      restoreAll();
      controls = [];
    },
    timers: absentMembers("mock.timers", ["enable", "reset", "runAll", "setTime", "tick"]),
    ...absentMembers("mock", ["module"]),
  };
}
