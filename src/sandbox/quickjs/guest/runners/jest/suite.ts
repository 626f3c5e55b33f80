import { bind } from "jest-each";

export type Done = (error?: unknown) => void;
export type Body = (this: object, done: Done) => unknown;
type Mode = "skip" | "only" | "todo" | undefined;
export type HookName = "beforeAll" | "afterAll" | "beforeEach" | "afterEach";

/** A test's body or a hook. */
export interface Step {
  body: Body;
  timeoutMs?: number;
  /** The stack at its declaration. */
  place: unknown;
}

export interface Test extends Step {
  names: string[];
  mode: Mode;
  /** It passes by failing. */
  isFailing: boolean;
}

export interface Suite {
  names: string[];
  mode: Mode;
  children: (Suite | Test)[];
  hooks: Record<HookName, Step[]>;
}

const newSuite = (names: string[], mode: Mode): Suite => ({
  names,
  mode,
  children: [],
  hooks: { beforeAll: [], afterAll: [], beforeEach: [], afterEach: [] },
});

const titleOf = (name: unknown) => (typeof name === "function" ? name.name : String(name));

export const testsIn = (suite: Suite): Test[] =>
  suite.children.flatMap((child) => ("children" in child ? testsIn(child) : child));

/** Gives `describe`, `test` and the hooks, and the tree that they fill until it is closed. */
export function declarations(version: number) {
  const root = newSuite([], undefined);
  let current: Suite | undefined = root;

  function enclosing(what: string, body: unknown): Suite {
    if (!current) throw new Error(`${what} cannot be declared inside a test, or after an await.`);
    if (typeof body !== "function") throw new Error(`${what} needs a callback function.`);
    return current;
  }

  function describer(mode: Mode) {
    function describe(name: unknown, body: () => unknown): void {
      const parent = enclosing("A describe block", body);
      const suite = newSuite([...parent.names, titleOf(name)], mode ?? parent.mode);
      if (parent.mode === "skip") suite.mode = "skip";
      parent.children.push(suite);
      current = suite;
      try {
        if (body() instanceof Promise && version >= 27)
          throw new Error('Returning a Promise from "describe" is not supported.');
      } finally {
        current = parent;
      }
      const tests = suite.children.filter((child) => "body" in child);
      const narrows = suite.mode === "only" && tests.some((test) => test.mode === "only");
      for (const test of tests) {
        if (suite.mode === "skip") test.mode = "skip";
        else if (!narrows) test.mode ??= suite.mode;
      }
    }
    return Object.assign(describe, { each: bind(describe as never, false) });
  }

  function tester(mode: Mode, isFailing = false) {
    function test(name: unknown, body: Body, timeoutMs?: number): void {
      const { children, names } = enclosing("A test", body);
      const place = new Error().stack;
      children.push({ names: [...names, titleOf(name)], mode, isFailing, body, timeoutMs, place });
    }
    return Object.assign(test, { each: bind(test as never) });
  }

  const withFailing = (mode: Mode) => Object.assign(tester(mode), { failing: tester(mode, true) });
  const withModes = <Declare extends object>(variant: (mode: Mode) => Declare) =>
    Object.assign(variant(undefined), { skip: variant("skip"), only: variant("only") });
  const hook = (name: HookName) => (body: Body, timeoutMs?: number) =>
    void enclosing("A hook", body).hooks[name].push({ body, timeoutMs, place: new Error().stack });

  const describe = withModes(describer);
  const test = Object.assign(withModes(withFailing), {
    concurrent: withModes(withFailing),
    todo: (name: string) => tester("todo")(name, () => {}),
  });
  const globals = {
    describe,
    fdescribe: describe.only,
    xdescribe: describe.skip,
    test,
    it: test,
    fit: test.only,
    xit: test.skip,
    xtest: test.skip,
    beforeAll: hook("beforeAll"),
    afterAll: hook("afterAll"),
    beforeEach: hook("beforeEach"),
    afterEach: hook("afterEach"),
  };
  function close(): Suite {
    current = undefined;
    return root;
  }
  return { globals, close };
}
