import { chai, type ExpectStatic, GLOBAL_EXPECT } from "@vitest/expect";
import * as runner from "@vitest/runner";
import { stringify } from "@vitest/utils/display";
import { setSafeTimers } from "@vitest/utils/timers";
import { expectTypeOf } from "expect-type";
import { disableDefaultColors } from "tinyrainbow";
import type { Failure, Status, VitestPlan } from "../../../test-plan";
import { end, failureOf, nextTurn, refusal, silenceConsole, tell } from "../outcome";
import { Snapshots } from "../snapshots";
import { addMatchers, checkCounts, createExpect, resetCounts, snapshotName } from "./expect";
import { createVi } from "./vi";

const HEADER = "// Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html";

const { describe, suite, it, test, beforeAll, afterAll, beforeEach, afterEach } = runner;
const { aroundAll, aroundEach, onTestFailed, onTestFinished } = runner;

/** What "vitest" exports. */
const api = {
  ...{ describe, suite, it, test, beforeAll, afterAll, beforeEach, afterEach },
  ...{ aroundAll, aroundEach, onTestFailed, onTestFinished },
  ...{ chai, assert: chai.assert, should: chai.should, createExpect, expectTypeOf },
  assertType() {},
  bench: refusal("bench", "Time the code with performance.now()."),
};

/** The stack at the declaration of each test. */
const places = new Map<runner.Task, unknown>();

/** The runner has already made its own diff. */
function explain(error: unknown, place?: unknown): Failure {
  const { expected, actual, ...failure } = failureOf(error, stringify, place);
  const { diff } = Object(error);
  return diff ? { ...failure, message: `${failure.message}\n\n${diff}` } : failure;
}

function report(task: runner.Task, names: string[], snapshots: Snapshots): void {
  const file = task.file.filepath;
  const failures = task.result?.errors?.map((error) => explain(error, places.get(task))) ?? [];
  const state = task.result?.state ?? task.mode;
  if (task.type === "test") {
    const others = task.mode === "todo" ? "todo" : "skipped";
    const status: Status = state === "pass" ? "passed" : state === "fail" ? "failed" : others;
    if (status !== "passed") snapshots.keep(snapshotName(task));
    tell({ type: "test", file, names, status, failures: status === "failed" ? failures : [] });
    return;
  }
  for (const child of task.tasks) report(child, [...names, child.name], snapshots);
  const title = names.join(" › ") || `The file failed${task.tasks.length > 0 ? "" : " to load"}`;
  if (failures.length > 0) tell({ type: "error", file, title, failures });
}

function configOf(plan: VitestPlan): runner.VitestRunnerConfig {
  return {
    root: plan.root,
    name: undefined,
    setupFiles: plan.setupFiles,
    passWithNoTests: false,
    testNamePattern: plan.namePattern && new RegExp(...plan.namePattern),
    allowOnly: plan.allowOnly,
    sequence: { seed: 0, hooks: plan.hookOrder, setupFiles: "list", concurrent: plan.concurrent },
    chaiConfig: undefined,
    maxConcurrency: plan.maxConcurrency,
    testTimeout: plan.timeoutMs,
    hookTimeout: plan.hookTimeoutMs,
    retry: plan.retry,
    includeTaskLocation: false,
    tags: [],
    tagsFilter: undefined,
    strictTags: false,
  };
}

async function runFile(plan: VitestPlan): Promise<void> {
  const { file } = plan;
  setSafeTimers();
  disableDefaultColors();
  if (plan.isSilent) silenceConsole();
  const snapshots = new Snapshots(file, plan.update, HEADER, (text) => text.trim());
  addMatchers(plan, snapshots);
  const config = configOf(plan);
  const { vi, loader } = createVi(plan, config);
  const expect = createExpect();
  const inject = (key: string) => plan.provided[key];
  Object.assign(api, { vi, vitest: vi, expect, inject });
  Object.assign(globalThis, plan.variables, plan.globals && api, { [GLOBAL_EXPECT]: expect });
  process.on("uncaughtException", (error) => {
    if (!plan.ignoresUnhandled)
      tell({ type: "error", file, title: "An unhandled error", failures: [explain(error)] });
  });
  for (const path of plan.serializers)
    Reflect.get(expect, "addSnapshotSerializer")(Object(await loader.import(path, file)).default);

  /** The `expect` of each test that took one from its context. */
  const locals = new Map<runner.Test, ExpectStatic>();
  const files = await runner.startTests([file], {
    config,
    importFile: (path) => loader.import(path, file),
    injectValue: inject,
    onBeforeTryTask(test) {
      for (const name of plan.resets) Reflect.get(vi, name)();
      snapshots.startTry(test);
      locals.delete(test);
      resetCounts(expect, test);
    },
    onAfterTryTask: (test) => checkCounts(locals.get(test) ?? expect),
    extendTaskContext(context) {
      places.set(context.task, new Error().stack);
      return Object.defineProperty(context, "expect", {
        get() {
          const local = locals.get(context.task) ?? createExpect(context.task);
          locals.set(context.task, local);
          return local;
        },
      });
    },
  });
  await nextTurn();
  for (const task of files) report(task, [], snapshots);
  // Tests that never loaded must not lose their snapshots.
  if (files.some(({ result }) => result?.errors?.length)) snapshots.keep("");
  end({ type: "end", snapshots: snapshots.save() });
}

export default { run: runFile, api };
