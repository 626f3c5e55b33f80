import * as parts from "@vitest/expect";
import { format, type Plugin, plugins } from "@vitest/pretty-format";
import { getCurrentTest, type Test } from "@vitest/runner";
import type { VitestPlan } from "../../../test-plan";
import { folderOf } from "../loader";
import { type Mismatch, mockSerializer, type Snapshots, withMatchers } from "../snapshots";
import { waitFor } from "./waiting";

declare const require: (name: "node:path") => typeof import("node:path");

const { chai, getState, setState } = parts;
const { flag, addMethod } = chai.util;

type Assertion = Chai.Assertion & {
  withTest(test: Test): Assertion;
  withContext(flags: object): Assertion;
};

export const serializers: Plugin[] = [...Object.values(plugins), mockSerializer].filter(
  (plugin) => plugin !== plugins.Error,
);

export const snapshotName = (test: Test): string => test.fullTestName ?? test.name;

/** Gives chai the matchers of vitest. */
export function addMatchers(plan: VitestPlan, snapshots: Snapshots): void {
  for (const plugin of [parts.JestExtend, parts.JestChaiExpect, parts.ChaiStyleAssertions])
    chai.use(plugin);
  chai.use(parts.JestAsymmetricMatchers);
  const print = (value: unknown) =>
    format(value, {
      escapeRegex: true,
      printFunctionName: false,
      printBasicPrototype: false,
      escapeString: false,
      plugins: serializers,
      ...plan.snapshotFormat,
    });

  function match(assertion: object, value: unknown, args: unknown[], isInline: boolean): void {
    const test: Test | undefined = flag(assertion, "vitest-test");
    if (!test) throw new Error("Snapshots cannot be used outside a test.");
    const shape = args.find((arg) => typeof arg === "object");
    const strings = args.filter((arg) => typeof arg === "string");
    const text = isInline ? strings.shift() : undefined;
    if (shape && !parts.equals(value, shape, [parts.iterableEquality, parts.subsetEquality]))
      fail({
        message: "Snapshot properties mismatched",
        expected: print(shape),
        actual: print(value),
      });
    const name = [snapshotName(test), ...strings].join(" > ");
    const { stack } = (flag(assertion, "promise") && flag(assertion, "error")) || new Error();
    const printed = print(shape ? withMatchers(value, shape) : value);
    fail(snapshots.match(test, name, printed, isInline ? { text, stack } : undefined));
  }

  function add(
    name: string,
    check: (assertion: object, value: unknown, args: unknown[]) => unknown,
  ) {
    function method(this: object, ...args: unknown[]) {
      if (flag(this, "negate")) throw new Error(`${name} cannot be used with "not"`);
      return check(this, flag(this, "object"), args);
    }
    addMethod(
      chai.Assertion.prototype,
      name,
      parts.wrapAssertion(chai.util, name, method as never),
    );
  }

  for (const kind of ["", "Inline"]) {
    add(`toMatch${kind}Snapshot`, (assertion, value, args) =>
      match(assertion, value, args, !!kind),
    );
    add(`toThrowErrorMatching${kind}Snapshot`, (assertion, value, args) =>
      match(assertion, flag(assertion, "promise") ? value : thrownBy(value), args, !!kind),
    );
  }
  add("matchSnapshot", (assertion, value, args) => match(assertion, value, args, false));
  add("toMatchFileSnapshot", (_, value, [name]) => {
    const path = require("node:path").resolve(folderOf(plan.file), String(name));
    fail(snapshots.matchFile(path, typeof value === "string" ? value : print(value)));
    return Promise.resolve();
  });
}

function fail(mismatch: Mismatch | undefined): void {
  if (mismatch) throw Object.assign(new Error(), mismatch);
}

function thrownBy(act: unknown): unknown {
  if (typeof act !== "function")
    throw new Error(`expected must be a function, received ${typeof act}`);
  try {
    act();
  } catch (error) {
    return error;
  }
  throw new Error("snapshot function didn't throw");
}

/** An `expect` for one test, or else for whichever is running. */
export function createExpect(own?: Test): parts.ExpectStatic {
  function assert(value: unknown, message?: string): Assertion {
    setState({ assertionCalls: getState(expect).assertionCalls + 1 }, expect);
    const assertion = chai.expect(value, message) as Assertion;
    const test = own ?? getCurrentTest();
    return test ? assertion.withTest(test) : assertion;
  }

  /** Collects `.not.toBe(…)`, and tries that on each new value. */
  function poll(read: () => unknown, options: object = {}, path: PropertyKey[] = []): unknown {
    return new Proxy(() => {}, {
      get: (_, key) => poll(read, options, [...path, key]),
      apply(_target, _self, args) {
        const test = own ?? getCurrentTest();
        const checking = waitFor(async () => {
          let owner: object = assert(await read());
          for (const key of path.slice(0, -1)) owner = Reflect.get(owner, key);
          await Reflect.apply(Reflect.get(owner, path.at(-1) ?? ""), owner, args);
        }, options);
        return parts.recordAsyncExpect(test, checking, "expect.poll()", new Error());
      },
    });
  }

  /** The error is made here, for the sake of its line. */
  const demand = (state: object): void =>
    setState({ ...state, isExpectingAssertionsError: new Error() }, expect);

  const asymmetric: object = Reflect.get(globalThis, parts.ASYMMETRIC_MATCHERS_OBJECT);
  const expect = Object.assign(assert, chai.expect, asymmetric, {
    assert: chai.assert,
    getState: () => getState(expect),
    setState: (state: object) => setState(state, expect),
    extend: (matchers: object) => Object(chai.expect).extend(expect, matchers),
    addEqualityTesters: parts.addCustomEqualityTesters,
    addSnapshotSerializer: (plugin: Plugin) => void serializers.unshift(plugin),
    soft: (value: unknown, message?: string) => assert(value, message).withContext({ soft: true }),
    poll: (read: () => unknown, options?: object) => poll(read, options),
    unreachable: (message?: string) =>
      chai.assert.fail(`expected${message ? ` "${message}" ` : " "}not to be reached`),
    assertions: (count: number) => demand({ expectedAssertionsNumber: count }),
    hasAssertions: () => demand({ isExpectingAssertions: true }),
  }) as unknown as parts.ExpectStatic;
  resetCounts(expect, own);
  expect.extend(parts.customMatchers);
  return expect;
}

export function resetCounts(expect: parts.ExpectStatic, test?: Test): void {
  const counts = {
    assertionCalls: 0,
    isExpectingAssertions: false,
    expectedAssertionsNumber: null,
  };
  const names = { currentTestName: test && snapshotName(test), testPath: test?.file.filepath };
  setState({ ...counts, ...names }, expect);
}

export function checkCounts(expect: parts.ExpectStatic): void {
  const state = getState(expect);
  const { assertionCalls: count, expectedAssertionsNumber: wanted } = state;
  const error = (message: string) =>
    Object.assign(state.isExpectingAssertionsError ?? new Error(), { message });
  if (wanted !== null && count !== wanted)
    throw error(`expected number of assertions to be ${wanted}, but got ${count}`);
  if (state.isExpectingAssertions && count === 0)
    throw error("expected any number of assertion, but got none");
}
