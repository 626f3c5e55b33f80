import type fakeTimers from "./fake-timers";

declare const require: (name: "node:internal/fake-timers") => typeof fakeTimers;

type Options = NonNullable<Parameters<typeof fakeTimers.install>[0]>;
type Installed = ReturnType<typeof fakeTimers.install>;

const { now: realNow } = Date;

/** The fake time of jest and vitest. */
export class Clock {
  fake: Installed | undefined;

  /** `withoutFakes` is told of a call that needs fake timers when there are none. */
  constructor(private readonly withoutFakes: () => void) {}

  /** Fakes `options.toFake`, or else all but `spared`. */
  install(options: Options, spared: string[]): void {
    const { install, timers } = require("node:internal/fake-timers");
    const all = Object.keys(timers).filter((name) => !spared.includes(name));
    const now = options.now ?? Date.now();
    this.uninstall();
    const toFake = options.toFake ?? (all as Options["toFake"]);
    this.fake = install({ ...options, now, toFake, ignoreMissingTimers: true });
  }

  uninstall(): void {
    this.fake?.uninstall();
    this.fake = undefined;
  }

  use<Result>(act: (fake: Installed) => Result): Result | undefined {
    if (this.fake) return act(this.fake);
    this.withoutFakes();
    return undefined;
  }

  /** The members that `jest` and `vi` share. */
  readonly controls = {
    useRealTimers: () => this.uninstall(),
    runAllTicks: () => void this.use((fake) => fake.runMicrotasks()),
    runAllTimers: () => void this.use((fake) => fake.runAll()),
    runAllTimersAsync: async () => void (await this.use((fake) => fake.runAllAsync())),
    runOnlyPendingTimers: () => void this.use((fake) => fake.runToLast()),
    runOnlyPendingTimersAsync: async () => void (await this.use((fake) => fake.runToLastAsync())),
    advanceTimersByTime: (ms: number) => void this.use((fake) => fake.tick(ms)),
    advanceTimersByTimeAsync: async (ms: number) =>
      void (await this.use((fake) => fake.tickAsync(ms))),
    advanceTimersToNextFrame: () => void this.use((fake) => fake.runToFrame()),
    advanceTimersToNextTimer: (steps = 1) =>
      this.use((fake) => {
        for (let step = 0; step < steps && fake.countTimers() > 0; step++) {
          fake.next();
          fake.tick(0);
        }
      }),
    advanceTimersToNextTimerAsync: async (steps = 1) =>
      this.use(async (fake) => {
        for (let step = 0; step < steps && fake.countTimers() > 0; step++) {
          await fake.nextAsync();
          fake.tick(0);
        }
      }),
    clearAllTimers: () => void this.fake?.reset(),
    getTimerCount: () => this.use((fake) => fake.countTimers()) ?? 0,
    getRealSystemTime: () => realNow(),
  };
}

/** Has each member that gives nothing give the object, so that calls can be chained. */
export function chained<Members extends Record<string, (...args: never[]) => unknown>>(
  members: Members,
  owner: () => object,
): Members {
  const entries = Object.entries(members).map(([name, member]) => [
    name,
    (...args: never[]) => member(...args) ?? owner(),
  ]);
  return Object.fromEntries(entries);
}
