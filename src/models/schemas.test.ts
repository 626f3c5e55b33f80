import { expect, test } from "vitest";
import { fitTool } from "./schemas";

const fitted = (parameters, dialect = "full") =>
  fitTool({ name: "a", description: "", parameters }, dialect).parameters;
const [text, number] = [{ type: "string" }, { type: "number" }];

test("alternatives at the top become one object, which requires what all of them do", () => {
  const $defs = { byId: { properties: { kind: { const: "id" }, id: number }, required: ["kind"] } };
  const byName = {
    properties: { kind: { const: "name" }, name: text },
    required: ["kind", "name"],
  };
  const allOf = [{ properties: { token: text }, required: ["token"] }];
  expect(fitted({ $defs, oneOf: [{ $ref: "#/$defs/byId" }, byName], allOf })).toEqual({
    $defs,
    type: "object",
    properties: {
      token: text,
      kind: { anyOf: [{ const: "id" }, { const: "name" }] },
      id: number,
      name: text,
    },
    required: ["token", "kind"],
  });
});

test("an array says what it holds, and a property may have a keyword's name", () => {
  const properties = { anyOf: { type: "array" }, type: { enum: ["array"] } };
  expect(fitted({ type: "object", properties }).properties).toEqual({
    ...properties,
    anyOf: { type: "array", items: {} },
  });
});

test("the basic dialect has no references, constants or numbers in an enum", () => {
  const node = { type: "object", properties: { next: { $ref: "#/$defs/node" } } };
  const properties = {
    kind: { const: "a" },
    size: { type: "integer", enum: [1, 2] },
    const: { type: "object", additionalProperties: text, propertyNames: text },
    list: { $ref: "#/$defs/node" },
  };
  const linked = (next) => ({ type: "object", properties: { next } });
  expect(fitted({ type: "object", properties, $defs: { node } }, "basic")).toEqual({
    type: "object",
    properties: {
      kind: { type: "string", enum: ["a"] },
      size: { type: "integer", description: "One of [1,2]." },
      const: { type: "object" },
      list: linked(linked(linked({ type: "object" }))),
    },
  });
});
