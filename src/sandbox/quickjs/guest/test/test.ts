import { isChosen } from "./filter";
import type { Outcome, Report } from "./report";

export type Body = (context: object, done?: (error?: unknown) => void) => unknown;
export type HookName = "before" | "after" | "beforeEach" | "afterEach";

export interface Declaration {
  name: string;
  body?: Body;
  isSuite?: boolean;
  only?: boolean;
  skip?: boolean | string;
  todo?: boolean | string;
  timeout?: number;
}

/** What the tests of one run share. */
export interface Session {
  report: Report;
  /** Each ends a wait for a body or a hook. The innermost is last. */
  waits: ((error: unknown) => void)[];
  contextFor(test: Test): object;
}

/** Ends a test that neither passed nor threw. */
export class Cancellation {
  constructor(readonly reason: string) {}
}

// Taken now, so that a test that fakes the timers still times out.
const { setTimeout, clearTimeout } = globalThis;

/** A test, a suite or the root. Its children run one after another. */
export class Test {
  readonly hooks: Record<HookName, Body[]> = {
    before: [],
    after: [],
    beforeEach: [],
    afterEach: [],
  };
  readonly outcome: Outcome;
  readonly context: object;
  readonly controller = new AbortController();
  readonly #children: Test[] = [];
  readonly #begin = Promise.withResolvers<void>();
  readonly #timeoutMs: number;
  /** Settles when the last child so far has ended. */
  #queue: Promise<void> = this.#begin.promise;
  #isOpen = false;
  #beforeHooks: Promise<void> = Promise.resolve();

  constructor(
    private readonly session: Session,
    private readonly declaration: Declaration,
    readonly parent?: Test,
  ) {
    const { name, isSuite = false, skip, todo = parent?.outcome.todo, timeout } = declaration;
    const depth = parent ? parent.outcome.depth + 1 : -1;
    const { stack } = new Error();
    this.outcome = {
      name,
      depth,
      isSuite,
      skip,
      todo,
      stack,
      status: "pass",
      durationMs: 0,
      diagnostics: [],
    };
    this.#timeoutMs = timeout ?? (parent ? parent.#timeoutMs : Infinity);
    this.context = session.contextFor(this);
  }

  /** Resolves when `child` has ended, however it did. */
  enqueue(child: Test): Promise<void> {
    this.#children.push(child);
    this.#queue = this.#queue.then(() => this.#runChild(child));
    return this.#queue;
  }

  /** Holds the children back until an asynchronous `describe` has declared them all. */
  waitFor(declaring: unknown): void {
    this.#beforeHooks = Promise.resolve(declaring) as Promise<void>;
    this.#beforeHooks.catch(() => {});
  }

  startChildren(): void {
    this.#begin.resolve();
  }

  async runAfterHooks(): Promise<void> {
    for (const hook of this.hooks.after.splice(0)) await this.#attempt(() => this.#call(hook));
  }

  fail(error: unknown): void {
    const isCancelled = error instanceof Cancellation;
    this.outcome.failure ??= { error: isCancelled ? error.reason : error };
    if (this.outcome.status === "pass") this.outcome.status = isCancelled ? "cancelled" : "fail";
  }

  get #hasOnly(): boolean {
    return this.declaration.only || this.#children.some((child) => child.#hasOnly);
  }

  get #names(): string[] {
    return this.parent ? [...this.parent.#names, this.outcome.name] : [];
  }

  /** A suite runs for the sake of its tests, unless they are not known yet. */
  get #isChosen(): boolean {
    if (!this.outcome.isSuite) return isChosen(this.#names);
    return this.#children.length === 0 || this.#children.some((child) => child.#isChosen);
  }

  async #runChild(child: Test): Promise<void> {
    if (!child.#isChosen) return;
    const { report } = this.session;
    if (!this.#isOpen && this.parent) report.open(this.outcome.name, this.outcome.depth);
    if (!this.#isOpen && this.#hasOnly) this.#leaveOutOthers();
    this.#isOpen = true;
    const startedAt = performance.now();
    if (!child.outcome.skip) {
      if (await this.#prepare()) await child.#run();
      else child.fail(new Cancellation("a before hook failed, so the test did not run"));
    }
    child.outcome.durationMs = performance.now() - startedAt;
    report.add(child.outcome);
    if (child.outcome.status !== "pass" && !child.outcome.todo) this.outcome.status = "fail";
  }

  #leaveOutOthers(): void {
    if (!this.#children.some((child) => child.#hasOnly)) return;
    for (const child of this.#children) child.outcome.skip ||= !child.#hasOnly && "not marked only";
  }

  /** Runs the `before` hooks that have not run yet. False if one of them ever failed. */
  #prepare(): Promise<boolean> {
    this.#beforeHooks = this.#beforeHooks.then(async () => {
      for (const hook of this.hooks.before.splice(0)) await this.#call(hook);
    });
    return this.#attempt(() => this.#beforeHooks);
  }

  #inherited(name: "beforeEach" | "afterEach"): Body[] {
    if (!this.parent) return [];
    const [outer, inner] = [this.parent.#inherited(name), this.parent.hooks[name]];
    return name === "beforeEach" ? [...outer, ...inner] : [...inner, ...outer];
  }

  async #run(): Promise<void> {
    const { body, isSuite } = this.declaration;
    if (isSuite) await this.#prepare();
    this.startChildren();
    await this.#attempt(async () => {
      if (isSuite) return;
      for (const hook of this.#inherited("beforeEach")) await this.#call(hook);
      if (body) await this.#call(body);
    });
    await this.#queue;
    if (!isSuite) {
      for (const hook of this.#inherited("afterEach")) await this.#attempt(() => this.#call(hook));
    }
    await this.runAfterHooks();
    this.controller.abort();
  }

  async #attempt(action: () => Promise<void>): Promise<boolean> {
    try {
      await action();
      return true;
    } catch (error) {
      this.fail(error);
      return false;
    }
  }

  async #call(body: Body): Promise<void> {
    const { promise, resolve, reject } = Promise.withResolvers<unknown>();
    const { waits } = this.session;
    const limitMs = this.#timeoutMs;
    const timeOut = () => reject(new Cancellation(`test timed out after ${limitMs}ms`));
    const timer = Number.isFinite(limitMs) ? setTimeout(timeOut, limitMs) : undefined;
    waits.push(reject);
    try {
      const done = (error?: unknown) => (error ? reject(error) : resolve(undefined));
      const takesCallback = body.length > 1;
      const result = body.call(this.context, this.context, takesCallback ? done : undefined);
      Promise.resolve(result).then(takesCallback ? undefined : resolve, reject);
      await promise;
    } finally {
      clearTimeout(timer);
      waits.splice(waits.indexOf(reject), 1);
    }
  }
}
