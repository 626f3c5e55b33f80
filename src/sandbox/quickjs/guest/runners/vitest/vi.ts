import type { VitestRunnerConfig } from "@vitest/runner";
import * as spies from "@vitest/spy";
import type { VitestPlan } from "../../../test-plan";
import { chained } from "../clock";
import { automock, createModules } from "./modules";
import { clock, waitFor, waitUntil } from "./waiting";

const FLAGS = ["DEV", "PROD", "SSR"];

/** `import.meta.env` */
const env = new Proxy(process.env, {
  get: (all, name: string) => (FLAGS.includes(name) ? Boolean(all[name]) : all[name]),
  set: (all, name: string, value) =>
    Reflect.set(all, name, FLAGS.includes(name) && !value ? "" : value),
});

/** Replaces properties of `owner`, and can put them all back. */
function stubs(owner: object) {
  const originals = new Map<PropertyKey, PropertyDescriptor | undefined>();
  return {
    remember(name: PropertyKey): void {
      if (!originals.has(name)) originals.set(name, Object.getOwnPropertyDescriptor(owner, name));
    },
    restore(): void {
      for (const [name, original] of originals) {
        if (original) Object.defineProperty(owner, name, original);
        else Reflect.deleteProperty(owner, name);
      }
      originals.clear();
    },
  };
}

export function createVi(plan: VitestPlan, config: VitestRunnerConfig) {
  const { loader, commands } = createModules(plan, env);
  const [globals, variables] = [stubs(globalThis), stubs(process.env)];
  const firstConfig = { ...config };
  /** True while only `Date` is fake, after `setSystemTime` alone. */
  let fakesOnlyDate = false;

  const steering = {
    ...commands,
    ...clock.controls,
    useFakeTimers(options?: object): void {
      fakesOnlyDate = false;
      const defaults = { loopLimit: 10_000, shouldClearNativeTimers: true, ...plan.fakeTimers };
      clock.install({ ...defaults, ...options }, ["nextTick", "queueMicrotask"]);
    },
    setSystemTime(time: number | string | Date): void {
      if (!clock.fake) {
        clock.install({ toFake: ["Date"] }, []);
        fakesOnlyDate = true;
      }
      clock.fake?.setSystemTime(new Date(time).getTime());
    },
    isFakeTimers: () => clock.fake !== undefined && !fakesOnlyDate,
    clearAllMocks: spies.clearAllMocks,
    resetAllMocks: spies.resetAllMocks,
    restoreAllMocks(): void {
      if (plan.version < 3) spies.resetAllMocks();
      spies.restoreAllMocks();
    },
    stubGlobal(name: PropertyKey, value: unknown): void {
      globals.remember(name);
      const open = { writable: true, configurable: true, enumerable: true };
      Object.defineProperty(globalThis, name, { ...open, value });
    },
    stubEnv(name: string, value?: string): void {
      variables.remember(name);
      if (value === undefined) delete env[name];
      else env[name] = value;
    },
    unstubAllGlobals: globals.restore,
    unstubAllEnvs: variables.restore,
    setConfig: (changes: object) => void Object.assign(config, changes),
    resetConfig: () => void Object.assign(config, firstConfig),
  };
  const vi: object = {
    ...chained(steering, () => vi),
    fn: spies.fn,
    spyOn: spies.spyOn,
    isMockFunction: spies.isMockFunction,
    waitFor,
    waitUntil,
    hoisted: (factory: () => unknown) => factory(),
    mocked: (value: unknown) => value,
    defineHelper: (helper: unknown) => helper,
    mockObject: (value: unknown, wish?: object) => automock({ value }, wish).value,
    getMockedSystemTime: () => (clock.fake ? new Date(clock.fake.now) : null),
  };
  return { vi, loader };
}
