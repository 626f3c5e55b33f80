// Mocha's own runner, without its command line and reporters, and the types of what we use.
import context from "mocha/lib/context.js";
import bdd from "mocha/lib/interfaces/bdd.js";
import exported from "mocha/lib/interfaces/exports.js";
import qunit from "mocha/lib/interfaces/qunit.js";
import tdd from "mocha/lib/interfaces/tdd.js";
import runner from "mocha/lib/runner.js";
import suite from "mocha/lib/suite.js";
import test from "mocha/lib/test.js";
import utils from "mocha/lib/utils.js";

export interface Runnable {
  type: "test" | "hook";
  file?: string;
  /** The stack at its declaration, which we add. */
  place?: unknown;
  parent?: Suite;
  titlePath(): string[];
  retriedTest?(): Runnable | undefined;
}

export const HOOKS = ["beforeAll", "beforeEach", "afterAll", "afterEach"] as const;

export interface Suite extends Record<(typeof HOOKS)[number], (hook: unknown) => void> {
  file?: string;
  tests: Runnable[];
  suites: Suite[];
  timeout(ms: number): void;
  retries(count: number): void;
  bail(bails: boolean): void;
  emit(event: string, ...args: unknown[]): void;
  on(event: string, listener: (child: Runnable & Suite) => void): void;
}

interface Runner {
  grep(pattern: RegExp, invert: boolean): void;
  globals(names: string[]): void;
  on(event: string, listener: (runnable: Runnable, error?: unknown) => void): void;
  runAsync(): Promise<number>;
}

export const Context = context as new () => object;
export const Suite = suite as new (title: string, context: object, isRoot: boolean) => Suite;
export const Runner = runner as new (root: Suite, options: object) => Runner;
export const Test = test;
export const { stringify } = utils as { stringify(value: unknown): string };
export const interfaces = { bdd, tdd, qunit, exports: exported } as Record<
  string,
  (root: Suite) => void
>;
