import { inspect } from "node:util";
import library from "assert/";

// The package follows an older Node. This file brings its messages up to date.

type Message = string | Error | undefined;

const { AssertionError } = library;

function fail(message: Message, generated: string, details: object): never {
  if (message instanceof Error) throw message;
  const error = new AssertionError({ ...details, message: message ?? generated });
  throw Object.assign(error, { generatedMessage: message === undefined });
}

function ok(actual: unknown, message?: Message): void {
  if (actual) return;
  const details = { actual, expected: true, operator: "==" };
  fail(message, "The expression evaluated to a falsy value", details);
}

/** Why a thrown value does not meet a pattern, a class or a validation function. */
function mismatch(actual: unknown, expected: RegExp | CallableFunction): string | undefined {
  if (expected instanceof RegExp) {
    if (String(actual).search(expected) >= 0) return;
    const input = inspect(String(actual));
    return `The input did not match the regular expression ${expected}. Input:\n\n${input}\n`;
  }
  if (expected.prototype && actual instanceof expected) return;
  const isError = actual instanceof Error;
  if (Object.is(expected, Error) || expected.prototype instanceof Error) {
    const received = isError ? actual.constructor.name : inspect(actual, { depth: -1 });
    const text = isError && actual.message ? `\n\nError message:\n\n${actual.message}` : "";
    return `The error is expected to be an instance of "${expected.name}". Received "${received}"${text}`;
  }
  const result: unknown = Reflect.apply(expected, {}, [actual]);
  if (result === true) return;
  const name = expected.name ? `"${expected.name}" ` : "";
  const caught = isError ? `\n\nCaught error:\n\n${actual}` : "";
  return `The ${name}validation function is expected to return "true". Received ${inspect(result)}${caught}`;
}

/** The package rethrows an error that does not match, which hides why the assertion failed. */
function explaining(operator: string, [expected, message]: unknown[]): unknown[] | undefined {
  if (!(expected instanceof RegExp || typeof expected === "function")) return;
  function validate(actual: unknown): true {
    const reason = mismatch(actual, expected as RegExp | CallableFunction);
    return !reason || fail(message as Message, reason, { actual, expected, operator });
  }
  // The name appears in "Missing expected exception".
  const value = typeof expected === "function" ? expected.name : "";
  return [Object.defineProperty(validate, "name", { value }), message];
}

const throws = (action: unknown, ...rest: unknown[]): void =>
  Reflect.apply(library.throws, library, [action, ...(explaining("throws", rest) ?? rest)]);

async function rejects(action: unknown, ...rest: unknown[]): Promise<void> {
  // Taken now, while the stack still leads to the caller.
  const { stack } = new Error();
  try {
    await Reflect.apply(library.rejects, library, [
      action,
      ...(explaining("rejects", rest) ?? rest),
    ]);
  } catch (error) {
    throw error instanceof AssertionError ? Object.assign(error, { stack }) : error;
  }
}

const NEWER_WORDS = {
  "Values identical but": "Values have same structure but are",
  "\n\nshould equal\n\n": "\n\nshould loosely deep-equal\n\n",
};

function comparing(operator: "strictEqual" | "deepStrictEqual" | "deepEqual") {
  return (actual: unknown, expected: unknown, message?: Message): void => {
    try {
      Reflect.apply(library[operator], library, [actual, expected]);
    } catch (error) {
      if (!(error instanceof AssertionError)) throw error;
      let text = error.message;
      for (const [old, newer] of Object.entries(NEWER_WORDS)) text = text.replace(old, newer);
      // A message of the caller's replaces only the heading of a diff.
      const keepsDiff = typeof message === "string" && operator !== "deepEqual";
      const own = keepsDiff ? message + text.slice(text.indexOf("\n")) : message;
      fail(own, text, { actual, expected, operator });
    }
  };
}

/** The package takes NaN to differ from itself. */
const withNaN =
  (operator: "equal" | "notEqual") =>
  (actual: unknown, expected: unknown, message?: Message): void => {
    if (!(Number.isNaN(actual) && Number.isNaN(expected)))
      Reflect.apply(library[operator], library, [actual, expected, message]);
    else if (operator === "notEqual")
      fail(message, "NaN != NaN", { actual, expected, operator: "!=" });
  };

const strictEqual = comparing("strictEqual");
const deepStrictEqual = comparing("deepStrictEqual");
const updates = { ok, throws, rejects, strictEqual, deepStrictEqual };

const strict = (actual: unknown, message?: Message) => ok(actual, message);
Object.assign(strict, library.strict, updates, {
  strict,
  equal: strictEqual,
  deepEqual: deepStrictEqual,
});

export default Object.assign(ok, library, updates, {
  strict,
  equal: withNaN("equal"),
  notEqual: withNaN("notEqual"),
  deepEqual: comparing("deepEqual"),
});
