import { expect, test } from "vitest";
import * as z from "zod";
import { hostToolProblems } from "./check-host-tools";
import { fromHostTool } from "./host-tool";

const tool = { name: "a", description: "", parameters: {}, run() {} };
const withField = (schema) => ({ parameters: { type: "object", properties: { x: schema } } });
const circular = { type: "object" };
circular.properties = { self: circular };

test.each([
  [{ name: "shell" }, "Two tools are named shell"],
  [{ run: undefined }, "tools.0.run: expected a function"],
  [{ timeoutMs: 0 }, "timeoutMs"],
  [{ parameters: undefined }, 'whose type is "object"'],
  [{ parameters: { type: "string" } }, 'whose type is "object"'],
  [{ parameters: z.object({}) }, "z.toJSONSchema()"],
  [{ parameters: circular }, "expected JSON"],
  [{ parameters: { properties: [] } }, "properties: expected schemas by name"],
  [withField("string"), "properties.x: expected a schema"],
  [withField({ type: "text" }), "properties.x.type: expected one of string, number"],
  [withField({ type: "string", required: true }), "properties.x.required"],
  [withField({ pattern: "(" }), "pattern: expected a regular expression"],
  [withField({ enum: "a" }), "enum: expected a list"],
  [withField({ $ref: "#/$defs/missing" }), "$ref: expected a place"],
  [withField({ anyOf: [{ items: { type: "int" } }] }), "x.anyOf.0.items.type"],
])("%o is refused", (change, message) => {
  expect(hostToolProblems([{ ...tool, ...change }])).toEqual([expect.stringContaining(message)]);
});

test("what zod writes is accepted, with fields named like keywords", () => {
  const tree = z.object({
    type: z.enum(["a", "b"]),
    required: z.tuple([z.int(), z.email().nullable()]),
    pattern: z.record(z.string(), z.iso.datetime()),
    get items() {
      return z.array(tree);
    },
  });
  expect(hostToolProblems([{ ...tool, parameters: z.toJSONSchema(tree) }])).toEqual([]);
});

const run = async (change) =>
  (await fromHostTool({ ...tool, ...change }).prepare({}))({
    signal: new AbortController().signal,
  });

test.each([
  [new Map([[1, 2]]), "it is of type Map"],
  [{ rows: Promise.resolve() }, "rows is of type Promise"],
  [new Response("x"), "it is of type Response"],
  [() => {}, "it is of type Function"],
  [1n, "BigInt"],
])("the result %o is not taken for JSON", (value, message) =>
  expect(run({ run: () => value })).rejects.toThrow(message),
);

test("dates, instances and empty values are JSON", async () => {
  class Order {
    id = 1;
  }
  const { output } = await run({ run: () => [new Date(0), new Order(), {}, [], null] });
  expect(output).toBe('["1970-01-01T00:00:00.000Z",{"id":1},{},[],null]');
});

test("a tool that hangs is signalled, and its outcome is unknown", async () => {
  const signals = [];
  const hang = (_, { signal }) => new Promise(() => signals.push(signal));
  await expect(run({ timeoutMs: 5, run: hang })).rejects.toThrow("outcome unknown");
  expect(signals[0].aborted).toBe(true);
});
