import { absent } from "../errors";
import { createMocks } from "../test/mock";
import { Report } from "../test/report";
import {
  type Body,
  Cancellation,
  type Declaration,
  type HookName,
  type Session,
  Test,
} from "../test/test";

declare const require: (name: "node:assert") => Record<string, CallableFunction>;

const STUCK = "Promise resolution is still pending but the event loop has already resolved";
const HOOKS: HookName[] = ["before", "after", "beforeEach", "afterEach"];

const { setImmediate } = globalThis;

let current: { session: Session; root: Test; onIdle(): void } | undefined;
/** The test or suite whose body is running, up to its first `await`. */
let declaring: Test | undefined;
/** Suites that are past their first `await`. Without async context, the latest is the best guess. */
const unfinishedSuites = new Set<Test>();

/** An instance serves many runs. Each clears the listeners of `process`, which tells them apart. */
function thisRun() {
  if (current && process.listeners("beforeExit").includes(current.onIdle)) return current;
  const session: Session = { report: new Report(), waits: [], contextFor };
  const root = new Test(session, { name: "<root>", isSuite: true });
  let hasEnded = false;

  function onIdle(): void {
    if (hasEnded) return;
    const interrupt = session.waits.at(-1);
    if (!interrupt && root.hooks.after.length === 0) {
      summarize();
      return;
    }
    if (interrupt) interrupt(new Cancellation(STUCK));
    else root.runAfterHooks();
    // With something to do, the process gets here again.
    setImmediate(() => {});
  }

  function summarize(): void {
    hasEnded = true;
    if (root.outcome.failure) session.report.add({ ...root.outcome, depth: 0 });
    session.report.finish();
    if (root.outcome.status !== "pass") process.exitCode = 1;
  }

  function onUncaught(error: unknown): void {
    const interrupt = session.waits.at(-1);
    if (interrupt) interrupt(error);
    else {
      // No test is to blame, so it ends the run as it would without this listener.
      process.off("uncaughtException", onUncaught);
      queueMicrotask(() => {
        throw error;
      });
    }
  }

  process.on("beforeExit", onIdle);
  process.on("uncaughtException", onUncaught);
  // By then the file has declared its hooks, and which tests are `only`.
  setImmediate(() => root.startChildren());
  declaring = undefined;
  unfinishedSuites.clear();
  current = { session, root, onIdle };
  return current;
}

function enclosing(): Test {
  const { root } = thisRun();
  return declaring ?? [...unfinishedSuites].at(-1) ?? root;
}

function declare(parent: Test, args: unknown[], settings: Partial<Declaration>): Promise<void> {
  const body = args.find((arg): arg is Body => typeof arg === "function");
  const name = typeof args[0] === "string" ? args[0] : body?.name || "<anonymous>";
  const options = args.find((arg): arg is object => typeof arg === "object");
  const scoped =
    body && new Proxy(body, { apply: (...call) => within(child, () => Reflect.apply(...call)) });
  const child: Test = new Test(
    thisRun().session,
    { ...options, ...settings, name, body: scoped },
    parent,
  );
  const ended = parent.enqueue(child);
  if (settings.isSuite && scoped && !child.outcome.skip)
    child.waitFor(declareChildren(child, scoped));
  return ended;
}

function within(test: Test, action: () => unknown): unknown {
  const outer = declaring;
  declaring = test;
  try {
    return action();
  } finally {
    declaring = outer;
  }
}

async function declareChildren(suite: Test, body: Body): Promise<void> {
  let result: unknown;
  // Later, so that the code which follows the `describe` is not taken for a part of it.
  queueMicrotask(() => result instanceof Promise && unfinishedSuites.add(suite));
  result = body.call(suite.context, suite.context);
  if (result instanceof Promise) await result.finally(() => unfinishedSuites.delete(suite));
}

function declarer(parent: () => Test, isSuite: boolean) {
  const variant =
    (settings: Partial<Declaration>) =>
    (...args: unknown[]) =>
      declare(parent(), args, { ...settings, isSuite });
  return Object.assign(variant({}), {
    skip: variant({ skip: true }),
    todo: variant({ todo: true }),
    only: variant({ only: true }),
  });
}

function hookAdders(owner: () => Test) {
  const adder = (name: HookName) => (hook: Body) => void owner().hooks[name].push(hook);
  return Object.fromEntries(HOOKS.map((name) => [name, adder(name)]));
}

/** The `t` that a test's body gets. */
function contextFor(test: Test): object {
  const { outcome } = test;
  const mock = createMocks(() => test.hooks.after.push(() => mock.reset()));
  let assertions = 0;
  const counting = (action: CallableFunction) =>
    new Proxy(action, {
      apply(...call) {
        assertions++;
        return Reflect.apply(...call);
      },
    });
  return {
    name: outcome.name,
    mock,
    signal: test.controller.signal,
    test: counting(declarer(() => test, false)),
    ...hookAdders(() => test),
    diagnostic: (message: unknown) => void outcome.diagnostics.push(String(message)),
    skip: (reason?: string) => void Object.assign(outcome, { skip: reason || true }),
    todo: (reason?: string) => void Object.assign(outcome, { todo: reason || true }),
    plan(count: number): void {
      test.hooks.after.push(() => {
        if (assertions !== count)
          throw new Error(`plan expected ${count} assertions but received ${assertions}`);
      });
    },
    get assert() {
      const methods = Object.entries(require("node:assert"));
      return Object.fromEntries(methods.map(([name, method]) => [name, counting(method)]));
    },
  };
}

const mock = createMocks(() => process.on("exit", mock.reset));
const test = declarer(enclosing, false);
const suite = declarer(enclosing, true);

export default Object.assign(test, hookAdders(enclosing), {
  test,
  it: test,
  describe: suite,
  suite,
  mock,
  run: absent("run() of node:test"),
});
