import { expect, type MatcherContext } from "expect";
import { format, type Plugin, plugins } from "pretty-format";
import type { JestPlan } from "../../../test-plan";
import { type Inline, mockSerializer, type Snapshots, withMatchers } from "../snapshots";

/** Names that jest 30 dropped, and older projects use. */
const ALIASES = {
  toBeCalled: "toHaveBeenCalled",
  toBeCalledTimes: "toHaveBeenCalledTimes",
  toBeCalledWith: "toHaveBeenCalledWith",
  lastCalledWith: "toHaveBeenLastCalledWith",
  nthCalledWith: "toHaveBeenNthCalledWith",
  toReturn: "toHaveReturned",
  toReturnTimes: "toHaveReturnedTimes",
  toReturnWith: "toHaveReturnedWith",
  lastReturnedWith: "toHaveLastReturnedWith",
  nthReturnedWith: "toHaveNthReturnedWith",
  toThrowError: "toThrow",
};

type Context = MatcherContext & { testId?: unknown };

/** Jest's own `expect`, with snapshots. */
export function createExpect(plan: JestPlan, snapshots: Snapshots) {
  const serializers: Plugin[] = [...Object.values(plugins), mockSerializer];
  const isOld = plan.version < 29;
  const layout = {
    escapeRegex: true,
    printFunctionName: false,
    escapeString: isOld,
    printBasicPrototype: isOld,
    ...plan.snapshotFormat,
  };

  function match(context: Context, value: unknown, args: unknown[], isInline: boolean) {
    const { utils, currentTestName = "" } = context;
    if (context.isNot) throw new Error("Snapshot matchers cannot be used with `not`.");
    const shape = args.find((arg) => typeof arg === "object");
    const text = args.find((arg) => typeof arg === "string");
    if (shape && !context.equals(value, shape, [utils.iterableEquality, utils.subsetEquality])) {
      const labels = ["Expected properties", "Received value"] as const;
      return {
        pass: false,
        message: () => utils.printDiffOrStringify(shape, value, ...labels, false),
      };
    }
    const name = text && !isInline ? `${currentTestName}: ${text}` : currentTestName;
    const inline: Inline | undefined = isInline ? { text, stack: context.error?.stack } : undefined;
    const printed = format(shape ? withMatchers(value, shape) : value, {
      ...layout,
      plugins: serializers,
    });
    const key = plan.version < 30 ? name : name.replaceAll("\r", "\\r").replaceAll("\n", "\\n");
    const mismatch = snapshots.match(context.testId, key, printed, inline);
    if (!mismatch) return { pass: true, message: () => "" };
    const { message, expected = "", actual } = mismatch;
    const difference = utils.diff(expected, actual, { aAnnotation: "Snapshot", expand: false });
    return { pass: false, message: () => `${message}\n\n${difference}` };
  }

  function messageThrown({ promise }: Context, received: unknown): string {
    let error = received;
    if (!promise) {
      if (typeof received !== "function") throw new Error("The received value must be a function.");
      error = thrownBy(received);
    }
    const lines = [Object(error).message];
    for (let { cause } = Object(error); cause && plan.version >= 30; cause = cause.cause)
      lines.push(`Cause: ${cause.message ?? cause}`);
    return lines.length > 1 ? lines.join("\n") : lines[0];
  }

  const ofValue = (isInline: boolean) =>
    function (this: Context, value: unknown, ...args: unknown[]) {
      return match(this, value, args, isInline);
    };
  const ofError = (isInline: boolean) =>
    function (this: Context, received: unknown, ...args: unknown[]) {
      return match(this, messageThrown(this, received), args, isInline);
    };
  expect.extend({
    toMatchSnapshot: ofValue(false),
    toMatchInlineSnapshot: ofValue(true),
    toThrowErrorMatchingSnapshot: ofError(false),
    toThrowErrorMatchingInlineSnapshot: ofError(true),
  });
  expect.setState({ testPath: plan.file, expand: false });

  function withAliases(...args: [unknown]) {
    const all = expect(...args);
    const { not, resolves, rejects } = all;
    for (const matchers of [all, not, resolves, resolves.not, rejects, rejects.not]) {
      for (const [alias, name] of aliases)
        Reflect.set(matchers, alias, Reflect.get(matchers, name));
    }
    return all;
  }
  const aliases = Object.entries(ALIASES);
  Object.assign(expect, { addSnapshotSerializer: (plugin: Plugin) => serializers.unshift(plugin) });
  // What `extend` adds later is found through the prototype.
  return Object.setPrototypeOf(withAliases, expect) as typeof expect & {
    addSnapshotSerializer(plugin: unknown): void;
  };
}

function thrownBy(act: CallableFunction): unknown {
  try {
    act();
  } catch (error) {
    return error;
  }
  throw new Error("Received function did not throw");
}
