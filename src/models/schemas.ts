// Tools' schemas in a form that providers take. A call is still checked against the original.
import { isJsonObject, type ToolSpec } from "../log/events";
import { asObject, asObjects, asText, type Fields } from "./loose-json";

const CHOICES = ["anyOf", "oneOf"];
/** OpenAI and Anthropic refuse these at the top. */
const NOT_AT_TOP = [...CHOICES, "allOf", "not", "enum", "const", "$ref", "if", "then", "else"];
/** Keywords whose values are schemas, and those whose values are schemas by name. */
const NESTED = [...CHOICES, "allOf", "items", "prefixItems", "additionalProperties", "not"];
const NAMED = ["properties", "$defs", "definitions"];
/** All that Gemini's own form of a schema is sure to know. */
const BASIC = [
  ...["type", "description", "properties", "required", "items", "anyOf", "enum", "default"],
  ...["minimum", "maximum", "minItems", "maxItems", "minLength", "maxLength", "pattern"],
];

const MAX_REFERENCE_DEPTH = 3;
const MAX_SHOWN_LENGTH = 4000;

/** Every step sends the same tools again. */
const fitted = { full: new WeakMap<object, Fields>(), basic: new WeakMap<object, Fields>() };

export function fitTool(tool: ToolSpec, dialect: "full" | "basic"): ToolSpec {
  const root = asObject(tool.parameters);
  const parameters =
    fitted[dialect].get(root) ??
    (dialect === "basic" ? basic(flatTop(root), root, 0) : withItems(flatTop(root)));
  fitted[dialect].set(root, parameters);
  return { ...tool, parameters };
}

/** For a tool whose schema the server has refused: the model reads it in the description instead. */
export const withSchemaAsText = ({ name, description, parameters }: ToolSpec): ToolSpec => ({
  name,
  description: `${description}\nIts input has this JSON Schema: ${JSON.stringify(parameters).slice(0, MAX_SHOWN_LENGTH)}`,
  parameters: { type: "object", properties: {} },
});

/** One object with the properties of every alternative. */
function flatTop(root: Fields): Fields {
  if (!NOT_AT_TOP.some((keyword) => keyword in root)) return root;
  const partsOf = (keywords: string[]): Fields[] =>
    keywords.flatMap((keyword) => asObjects(root[keyword])).map((part) => resolved(part, root));
  const [all, choices] = [[root, resolved(root, root), ...partsOf(["allOf"])], partsOf(CHOICES)];
  const requiredOf = ({ required }: Fields): string[] => [required ?? []].flat().map(asText);

  const forms = new Map<string, Map<string, unknown>>();
  for (const { properties } of [...all, ...choices])
    for (const [name, form] of Object.entries(asObject(properties)))
      forms.set(name, (forms.get(name) ?? new Map()).set(JSON.stringify(form), form));
  const inEvery = choices
    .flatMap(requiredOf)
    .filter((name) => choices.every((choice) => requiredOf(choice).includes(name)));
  return {
    ...Object.fromEntries(Object.entries(root).filter(([key]) => !NOT_AT_TOP.includes(key))),
    type: "object",
    properties: Object.fromEntries(
      [...forms].map(([name, each]) => [
        name,
        each.size > 1 ? { anyOf: [...each.values()] } : [...each.values()][0],
      ]),
    ),
    required: [...new Set([...all.flatMap(requiredOf), ...inEvery])],
  };
}

/** With what its `$ref` points to, if that is within `root`. */
function resolved({ $ref, ...rest }: Fields, root: Fields): Fields {
  const [start, ...path] = asText($ref).split("/");
  const target = path.reduce((node, key) => asObject(node[key]), root);
  return start === "#" ? { ...target, ...rest } : rest;
}

/** OpenAI refuses an array that does not say what it holds. */
function withItems(schema: Fields): Fields {
  const isBare = [schema.type].flat().includes("array") && schema.items === undefined;
  return { ...mapInner(schema, withItems), ...(isBare && { items: {} }) };
}

function basic(given: Fields, root: Fields, depth: number): Fields {
  if (given.$ref && depth === MAX_REFERENCE_DEPTH) return { type: "object" };
  const { oneOf, const: only, ...schema } = resolved(given, root);
  const values = only === undefined ? schema.enum : [only];
  const isText = Array.isArray(values) && values.every((value) => typeof value === "string");
  const hint = values && !isText ? `One of ${JSON.stringify(values)}.` : "";
  const plain: Fields = {
    ...schema,
    anyOf: schema.anyOf ?? oneOf,
    ...(isText ? { type: "string", enum: values } : { enum: undefined }),
    description: [schema.description, hint].filter(Boolean).join(" ") || undefined,
    items: schema.type === "array" ? (asObjects(schema.items).at(0) ?? {}) : undefined,
  };
  const kept = Object.entries(plain).filter(
    ([keyword, value]) => BASIC.includes(keyword) && value !== undefined,
  );
  return mapInner(Object.fromEntries(kept), (inner) =>
    basic(inner, root, given.$ref ? depth + 1 : depth),
  );
}

/** Changes each schema that is directly within this one. */
function mapInner(schema: Fields, change: (inner: Fields) => Fields): Fields {
  const each = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(each) : isJsonObject(value) ? change(value) : value;
  const mapValues = (fields: Fields, map: (value: unknown, key: string) => unknown): Fields =>
    Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, map(value, key)]));
  return mapValues(schema, (value, keyword) => {
    if (NAMED.includes(keyword)) return mapValues(asObject(value), each);
    return NESTED.includes(keyword) ? each(value) : value;
  });
}
