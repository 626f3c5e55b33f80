import { ModuleMocker } from "jest-mock";
import type { JestPlan } from "../../../test-plan";
import { Clock, chained } from "../clock";
import { end, nextTurn, refusal, silenceConsole } from "../outcome";
import { Snapshots } from "../snapshots";
import { createExpect } from "./expect";
import { createModules } from "./modules";
import { explain, Run } from "./run";
import { declarations } from "./suite";

const HEADER = "// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing";

interface TimerOptions {
  advanceTimers?: boolean | number;
  doNotFake?: string[];
  now?: number | Date;
  timerLimit?: number;
  enableGlobally?: boolean;
  legacyFakeTimers?: boolean;
}

/** What "@jest/globals" exports. */
const api: Record<string, unknown> = {};

function createTimers(defaults: TimerOptions) {
  const clock = new Clock(() =>
    console.warn("A function to advance timers was called, but not jest.useFakeTimers()."),
  );
  return {
    ...clock.controls,
    useFakeTimers(given?: TimerOptions | string): void {
      const options = { ...defaults, ...(typeof given === "object" && given) };
      const { advanceTimers, doNotFake = [], now, timerLimit = 100_000 } = options;
      if (given === "legacy" || options.legacyFakeTimers)
        refusal("legacyFakeTimers", "Call jest.useFakeTimers() without it.")();
      clock.uninstall();
      clock.install(
        {
          now,
          loopLimit: timerLimit,
          shouldAdvanceTime: Boolean(advanceTimers),
          advanceTimeDelta: typeof advanceTimers === "number" ? advanceTimers : undefined,
          shouldClearNativeTimers: true,
        },
        doNotFake,
      );
    },
    setSystemTime: (now?: number | Date) => void clock.use((fake) => fake.setSystemTime(now)),
    now: () => clock.fake?.now ?? Date.now(),
  };
}

async function runFile(plan: JestPlan): Promise<void> {
  const snapshots = new Snapshots(plan.file, plan.update, HEADER);
  const run = new Run(plan, snapshots);
  const mocker = new ModuleMocker(globalThis);
  const { loader, commands, queries } = createModules(plan, mocker);
  const { globals, close } = declarations(plan.version);
  const expect = createExpect(plan, snapshots);
  const timerOptions: TimerOptions = plan.fakeTimers;
  const steering = {
    ...commands,
    ...createTimers(timerOptions),
    clearAllMocks: () => mocker.clearAllMocks(),
    resetAllMocks: () => mocker.resetAllMocks(),
    restoreAllMocks(): void {
      if (plan.version < 30) mocker.resetAllMocks();
      mocker.restoreAllMocks();
    },
    setTimeout: (timeoutMs: number) => void Object.assign(run, { timeoutMs }),
    retryTimes: (retries: number) => void Object.assign(run, { retries }),
  };
  const jest: object = {
    ...chained(steering, () => jest),
    ...queries,
    fn: mocker.fn.bind(mocker),
    spyOn: mocker.spyOn.bind(mocker),
    replaceProperty: mocker.replaceProperty.bind(mocker),
    isMockFunction: mocker.isMockFunction.bind(mocker),
    mocked: (value: unknown) => value,
    getSeed: () => 0,
    isEnvironmentTornDown: () => false,
  };
  run.beforeEachTest = () => {
    for (const name of plan.resets) Reflect.get(jest, name)();
  };
  if (plan.isSilent) silenceConsole();
  Object.assign(api, globals, { expect, jest });
  Object.assign(globalThis, plan.variables, { jest });

  try {
    for (const file of plan.earlySetupFiles) {
      const setUp: unknown = Object(await loader.import(file, plan.file)).default;
      if (typeof setUp === "function") await setUp();
    }
    if (plan.globals) Object.assign(globalThis, api);
    if (timerOptions.enableGlobally) steering.useFakeTimers();
    for (const file of plan.serializers.toReversed())
      expect.addSnapshotSerializer(Object(await loader.import(file, plan.file)).default);
    for (const file of [...plan.setupFiles, plan.file]) await loader.import(file, plan.file);
  } catch (error) {
    run.report("The file failed to load", [explain(error)]);
    return end();
  }
  await run.start(close());
  await nextTurn();
  end({ type: "end", snapshots: snapshots.save() });
}

export default { run: runFile, api };
