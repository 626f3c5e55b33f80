import { expect } from "expect";
import { format } from "pretty-format";
import type { Failure, JestPlan, Status } from "../../../test-plan";
import { clearTimeout, failureOf, setTimeout, tell } from "../outcome";
import type { Snapshots } from "../snapshots";
import { type Step, type Suite, type Test, testsIn } from "./suite";

export const explain = (error: unknown, place?: unknown): Failure =>
  failureOf(error, (value) => format(value, { printBasicPrototype: false }), place);

/** Runs a file's tests in the order of jest-circus, and with its rules for hooks that fail. */
export class Run {
  timeoutMs: number;
  retries = 0;
  beforeEachTest = () => {};
  #isChosen: (test: Test) => boolean = () => true;
  /** Ends the wait for the running step. */
  #interrupt: ((error: unknown) => void) | undefined;

  constructor(
    private readonly plan: JestPlan,
    private readonly snapshots: Snapshots,
  ) {
    this.timeoutMs = plan.timeoutMs;
    process.on("uncaughtException", (error) => this.#onStray(error));
  }

  async start(root: Suite): Promise<void> {
    const pattern = this.plan.namePattern && new RegExp(...this.plan.namePattern);
    const hasOnly = testsIn(root).some(({ mode }) => mode === "only");
    this.#isChosen = ({ mode, names }) =>
      mode !== "skip" &&
      (mode !== undefined || !hasOnly) &&
      (pattern?.test(names.join(" ")) ?? true);
    await this.#runSuite([root], root, {}, []);
  }

  report(title: string, failures: Failure[]): void {
    if (failures.length > 0) tell({ type: "error", file: this.plan.file, title, failures });
  }

  #onStray(error: unknown): void {
    if (this.#interrupt) this.#interrupt(error);
    else this.report("An error outside any test", [explain(error)]);
  }

  /** `inherited` are the failures of `beforeAll` hooks, which fail every test below them. */
  async #runSuite(path: Suite[], suite: Suite, shared: object, inherited: Failure[]) {
    const runs = testsIn(suite).some((test) => this.#isChosen(test) && test.mode !== "todo");
    const failures = [...inherited];
    for (const hook of runs ? suite.hooks.beforeAll : [])
      failures.push(...(await this.#attempt(hook, shared, "hook")));
    for (const child of suite.children) {
      if ("children" in child) await this.#runSuite([...path, child], child, shared, failures);
      else if (!this.#isChosen(child)) this.#tell(child, "skipped");
      else if (child.mode === "todo") this.#tell(child, "todo");
      else {
        let own = failures;
        for (let tries = 0; tries <= this.retries && (tries === 0 || own.length > 0); tries++)
          own = await this.#runTest(path, child, [...failures]);
        this.#tell(child, own.length > 0 ? "failed" : "passed", own);
      }
    }
    const title = [...suite.names, "afterAll"].join(" › ");
    for (const hook of runs ? suite.hooks.afterAll : [])
      this.report(title, await this.#attempt(hook, shared, "hook"));
  }

  async #runTest(path: Suite[], test: Test, failures: Failure[]): Promise<Failure[]> {
    const context = {};
    const currentTestName = test.names.join(" ");
    expect.setState({ currentTestName, assertionCalls: 0, suppressedErrors: [] });
    Object.assign(expect.getState(), { testId: test });
    this.snapshots.startTry(test);
    this.beforeEachTest();
    for (const hook of path.flatMap(({ hooks }) => hooks.beforeEach))
      if (failures.length === 0) failures.push(...(await this.#attempt(hook, context, "hook")));
    if (failures.length === 0) {
      const own = await this.#attempt(test, context, "test");
      const surprise = new Error("Failing test passed even though it was supposed to fail.");
      if (!test.isFailing) failures.push(...own);
      else if (own.length === 0) failures.push(explain(surprise, test.place));
    }
    for (const hook of path.toReversed().flatMap(({ hooks }) => hooks.afterEach))
      failures.push(...(await this.#attempt(hook, context, "hook")));
    const miscounts = expect.extractExpectedAssertionsErrors().map(({ error }) => error);
    const late = [...expect.getState().suppressedErrors, ...miscounts];
    return [...failures, ...late.map((error) => explain(error, test.place))];
  }

  #tell({ names }: Test, status: Status, failures: Failure[] = []): void {
    if (status !== "passed") this.snapshots.keep(names.join(" "));
    tell({ type: "test", file: this.plan.file, names, status, failures });
  }

  async #attempt(step: Step, context: object, kind: "test" | "hook"): Promise<Failure[]> {
    const { promise, resolve, reject } = Promise.withResolvers<unknown>();
    const { body, place } = step;
    const timeoutMs = step.timeoutMs || this.timeoutMs;
    const takesDone = body.length > 0;
    const waited = takesDone ? " while waiting for `done()` to be called" : "";
    const timeOut = () =>
      reject(new Error(`Exceeded timeout of ${timeoutMs} ms for a ${kind}${waited}.`));
    const timer = setTimeout(timeOut, timeoutMs);
    let calls = 0;
    const done = (error?: unknown) => {
      if (++calls > 1) this.#onStray(new Error("Expected done to be called once."));
      // Later, so that what the body returns or throws comes first.
      else Promise.resolve().then(() => (error ? reject(error) : resolve(undefined)));
    };
    this.#interrupt = reject;
    try {
      const result: unknown = Reflect.apply(body, context, takesDone ? [done] : []);
      const isPromise = typeof Object(result).then === "function";
      if (takesDone && result !== undefined) {
        Promise.resolve(result).catch(() => {});
        throw new Error("Test functions cannot both take a 'done' callback and return something.");
      }
      if (kind === "test" && result !== undefined && !isPromise)
        throw new Error(`Test functions can only return a Promise. Returned: ${format(result)}`);
      if (!takesDone) Promise.resolve(result).then(resolve, reject);
      await promise;
      return [];
    } catch (error) {
      promise.catch(() => {});
      return [explain(error, place)];
    } finally {
      clearTimeout(timer);
      this.#interrupt = undefined;
    }
  }
}
