// Needs no library, so that the widget can report a mistake before the harness has loaded.
import { messageOf } from "../base/failure";
import { isJsonObject } from "../log/events";
import { isDeeper, MAX_VALUE_NESTING } from "../log/nesting";
import { RESERVED_NAMES } from "./names";

const TYPES = ["string", "number", "integer", "boolean", "object", "array", "null"];
const HOLD_ONE = ["items", "additionalProperties", "not", "contains", "if", "then", "else"];
const HOLD_LIST = ["anyOf", "oneOf", "allOf", "prefixItems"];
const HOLD_NAMED = ["properties", "patternProperties", "$defs", "definitions"];

/** Each problem starts with its place in the options, and says what belongs there. */
export function hostToolProblems(tools: unknown): string[] {
  if (!Array.isArray(tools)) return ["tools: expected a list"];
  const names: unknown[] = [...RESERVED_NAMES];
  return tools.flatMap((tool: unknown, index) => {
    const at = `tools.${index}`;
    if (!isJsonObject(tool)) return `${at}: expected { name, description, parameters, run }`;
    if ("listTools" in tool) {
      const isNew = !names.includes(`source ${tool.name}`);
      names.push(`source ${tool.name}`);
      const isSource = typeof tool.listTools === "function" && typeof tool.name === "string";
      return isSource && isNew
        ? []
        : `${at}: expected a source with a name of its own, and listTools`;
    }
    const { name, description, parameters, needsApproval = true, timeoutMs = 1, run } = tool;
    const isTaken = names.includes(name);
    names.push(name);
    return [
      (typeof name !== "string" || !/^[\w-]{1,64}$/.test(name)) &&
        `${at}.name: expected up to 64 letters, digits, _ and -`,
      isTaken && `Two tools are named ${name}. Rename the host tool`,
      typeof description !== "string" && `${at}.description: expected text`,
      typeof needsApproval !== "boolean" && `${at}.needsApproval: expected true or false`,
      !(typeof timeoutMs === "number" && timeoutMs > 0) && `${at}.timeoutMs: expected more than 0`,
      typeof run !== "function" && `${at}.run: expected a function`,
      ...parameterProblems(parameters, `${at}.parameters`).map((text) => `${text} (in ${name})`),
    ].filter((problem) => problem !== false);
  });
}

function parameterProblems(parameters: unknown, at: string): string[] {
  if (!isJsonObject(parameters) || (parameters.type ?? "object") !== "object")
    return [`${at}: expected a JSON Schema whose type is "object"`];
  if (typeof parameters.parse === "function")
    return [`${at}: expected JSON Schema. Convert it, as with z.toJSONSchema()`];
  try {
    const schema: unknown = JSON.parse(JSON.stringify(parameters));
    if (isDeeper(schema, MAX_VALUE_NESTING)) return [`${at}: expected less nesting`];
    return [...schemaProblems(schema, at, schema)];
  } catch (error) {
    return [`${at}: expected JSON (${messageOf(error).split("\n")[0]})`];
  }
}

/** The mistakes that would make a provider refuse every request, or the validator throw. */
function* schemaProblems(schema: unknown, at: string, root: unknown): Generator<string> {
  if (typeof schema === "boolean") return;
  if (!isJsonObject(schema)) return yield `${at}: expected a schema, such as { type: "string" }`;
  const { type = [], required = [], enum: choices = [], pattern = "", $ref } = schema;

  if (![type].flat().every((each) => TYPES.includes(each as string)))
    yield `${at}.type: expected one of ${TYPES.join(", ")}`;
  if (!Array.isArray(required) || required.some((name) => typeof name !== "string"))
    yield `${at}.required: expected a list of the properties' names`;
  if (!Array.isArray(choices)) yield `${at}.enum: expected a list`;
  if (!isPattern(pattern)) yield `${at}.pattern: expected a regular expression, as text`;
  if ($ref !== undefined && !leadsInside($ref, root))
    yield `${at}.$ref: expected a place in this schema, such as "#/$defs/item"`;

  for (const [key, value] of Object.entries(schema)) {
    const isList = HOLD_LIST.includes(key) || (key === "items" && Array.isArray(value));
    if (isList || HOLD_NAMED.includes(key)) {
      if (!(isList ? Array.isArray(value) : isJsonObject(value)))
        yield `${at}.${key}: expected ${isList ? "a list of schemas" : "schemas by name"}`;
      else
        for (const [name, inner] of Object.entries(value as object))
          yield* schemaProblems(inner, `${at}.${key}.${name}`, root);
    } else if (HOLD_ONE.includes(key)) yield* schemaProblems(value, `${at}.${key}`, root);
  }
}

export function isPattern(pattern: unknown): boolean {
  try {
    return typeof pattern === "string" && Boolean(new RegExp(pattern, "u"));
  } catch {
    return false;
  }
}

function leadsInside(ref: unknown, root: unknown): boolean {
  if (typeof ref !== "string" || !ref.startsWith("#")) return false;
  const step = (place: unknown, key: string): unknown =>
    Object(place)[decodeURIComponent(key).replaceAll("~1", "/").replaceAll("~0", "~")];
  return ref.split("/").slice(1).reduce(step, root) !== undefined;
}
