import type { MochaPlan, Status } from "../../../test-plan";
import { Loader, resolve } from "../loader";
import { end, failureOf, nextTurn, tell } from "../outcome";
import type { Runnable } from "./parts";
import { Context, HOOKS, interfaces, Runner, Suite, stringify, Test } from "./parts";

type Import = (file: string) => Promise<unknown>;

/** What the package exports, and the names that those have in the tdd interface. */
const EXPORTS = {
  describe: "suite",
  it: "test",
  before: "suiteSetup",
  after: "suiteTeardown",
  beforeEach: "setup",
  afterEach: "teardown",
};

/** What "mocha" exports. */
const api: Record<string, unknown> = { Context, Suite, Runner, Test };

/** A timeout has no stack, so each test and hook remembers where it was declared. */
function notePlaces(suite: Suite): void {
  suite.on("suite", notePlaces);
  for (const event of ["test", ...HOOKS])
    suite.on(event, (runnable) => Object.assign(runnable, { place: new Error().stack }));
}

/** Follows the globals, which mocha makes again for each file. */
function exportGlobals(): void {
  const global = (name: string): unknown => Reflect.get(globalThis, name);
  const define = (name: string, get: () => unknown) =>
    Object.defineProperty(api, name, { enumerable: true, get });
  for (const [bdd, tdd] of Object.entries(EXPORTS))
    for (const name of [bdd, tdd]) define(name, () => global(bdd) ?? global(tdd));
  for (const name of ["xit", "xdescribe", "context", "specify", "run"])
    define(name, () => global(name));
}

async function runFiles(plan: MochaPlan, importNatively: Import): Promise<void> {
  const loader = new Loader({ transpiles: true, resolve });
  const load: Import = plan.transpiles
    ? (file) => loader.import(file, `${plan.root}/`)
    : importNatively;
  const root = new Suite("", new Context(), true);
  const mocha = { options: { ...plan.checks, delay: plan.delay } };
  root.timeout(plan.timeoutMs);
  root.bail(plan.bail);
  if (plan.retries !== undefined) root.retries(plan.retries);
  notePlaces(root);
  interfaces[plan.ui]?.(root);
  exportGlobals();
  // As in mocha, a rejection that nothing handles fails the running test.
  process.on("unhandledRejection", (reason) =>
    process.nextTick(() => {
      throw reason;
    }),
  );

  const plugins: Record<string, unknown>[] = [];
  let file = "";
  try {
    for (file of plan.setupFiles) {
      const exports = Object(await load(file));
      const plugin = { ...Object(exports.default), ...exports };
      const { mochaHooks } = plugin;
      const hooks = Object(typeof mochaHooks === "function" ? await mochaHooks() : mochaHooks);
      for (const name of HOOKS) for (const hook of [hooks[name] ?? []].flat()) root[name](hook);
      plugins.push(plugin);
    }
    for (file of plan.files) {
      root.emit("pre-require", globalThis, file, mocha);
      const exports = Object(await load(file));
      root.emit("require", exports.default ?? exports, file, mocha);
    }
  } catch (error) {
    const failures = [failureOf(error, stringify)];
    tell({ type: "error", file, title: "The file failed to load", failures });
    return end();
  }

  const shared = {};
  async function callPlugins(name: string): Promise<void> {
    for (const act of plugins.flatMap((plugin) => plugin[name] ?? []))
      await Reflect.apply(act as CallableFunction, shared, []);
  }
  const runner = Object.assign(new Runner(root, mocha.options), plan.checks, {
    fullStackTrace: true,
  });
  if (plan.namePattern) runner.grep(new RegExp(...plan.namePattern), plan.invert);
  runner.globals(plan.allowedGlobals);
  runner.on("pass", (test) => report(test, "passed"));
  runner.on("pending", (test) => report(test, "skipped"));
  runner.on("fail", (runnable, error) => report(runnable, "failed", error));
  runner.on("start", () => tellOfEnds(root, runner));
  await callPlugins("mochaGlobalSetup");
  await runner.runAsync();
  await callPlugins("mochaGlobalTeardown");
  await nextTurn();
  end();
}

/** The tests outside any suite run first, whichever file has them. */
function tellOfEnds(root: Suite, runner: InstanceType<typeof Runner>): void {
  const last = new Map([...root.tests, ...root.suites].map((part) => [part.file, part]));
  for (const event of ["test end", "suite end"])
    runner.on(event, (part) => {
      if (part.file && last.get(part.file) === part) tell({ type: "done", file: part.file });
    });
}

function report(runnable: Runnable, status: Status, error?: unknown): void {
  const { place } = runnable.retriedTest?.() ?? runnable;
  const file = runnable.file ?? runnable.parent?.file ?? "";
  const names = runnable.titlePath();
  const failures = status === "failed" ? [failureOf(error, stringify, place)] : [];
  if (runnable.type === "test") tell({ type: "test", file, names, status, failures });
  else tell({ type: "error", file, title: names.join(" › "), failures });
}

export default { run: runFiles, api };
