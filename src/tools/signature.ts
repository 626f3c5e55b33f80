// A tool's JSON Schema as TypeScript, which is shorter and is what code is written against.
import { isJsonObject } from "../log/events";
import type { ToolSpec } from "../models/model";
import type { Tool } from "./tool";

const MAX_DEPTH = 6;
/** References can make a small schema unfold into a huge type. */
const MAX_PARTS = 400;

const isIdentifier = (name: string): boolean => /^[A-Za-z_$][\w$]*$/.test(name);

const comment = (text: unknown, most: number): string =>
  typeof text === "string" && text.trim() !== ""
    ? `/** ${text.slice(0, most).toWellFormed().replace(/\s+/g, " ").replaceAll("*/", "* /").trim()} */`
    : "";

export function signatureOf(tool: ToolSpec & Pick<Tool, "isRare">): string {
  const { name, description, parameters, isRare } = tool;
  let parts = 0;

  function typeOf(schema: unknown, depth: number): string {
    if (++parts > MAX_PARTS || depth > MAX_DEPTH || !isJsonObject(schema)) return "unknown";
    const inner = (each: unknown): string => typeOf(each, depth + 1);
    const { $ref, type, items, properties, required, additionalProperties, allOf } = schema;
    const choices = schema.enum ?? ("const" in schema && [schema.const]);
    const alternatives = schema.anyOf ?? schema.oneOf;

    if (typeof $ref === "string")
      return inner(
        $ref
          .split("/")
          .slice(1)
          .reduce<unknown>((at, key) => Object(at)[key], parameters),
      );
    if (Array.isArray(choices))
      return choices.map((each) => JSON.stringify(each)).join(" | ") || "never";
    if (Array.isArray(type))
      return type.map((each) => inner({ ...schema, type: each })).join(" | ");
    if (Array.isArray(alternatives) && !properties) return alternatives.map(inner).join(" | ");
    if (Array.isArray(allOf) && !properties)
      return allOf.map((each) => `(${inner(each)})`).join(" & ");
    if (type === "array") return `Array<${inner(items)}>`;
    if (type === "integer") return "number";
    if (typeof type === "string" && type !== "object") return type;
    if (!isJsonObject(properties))
      return type ? `Record<string, ${inner(additionalProperties)}>` : "unknown";

    const fields = Object.entries(properties).flatMap(([key, field]) => {
      if (parts > MAX_PARTS) return [];
      const mark = Array.isArray(required) && required.includes(key) ? "" : "?";
      const about = comment(Object(field).description, 200);
      return `${about && `${about} `}${isIdentifier(key) ? key : JSON.stringify(key)}${mark}: ${inner(field)}`;
    });
    return fields.length > 0 ? `{ ${fields.join("; ")} }` : "{}";
  }

  const inCode = isIdentifier(name) ? `host.${name}` : `host[${JSON.stringify(name)}]`;
  const callee = isRare ? name : inCode;
  return `${comment(description, 1000)}\n${callee}(input: ${typeOf(parameters, 0)}): Promise<unknown>`.trim();
}
