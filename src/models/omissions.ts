// The parts of a request that it can do without, once a server has refused them.
import type { ToolSpec } from "../log/events";
import { modelId } from "./endpoint";
import { asObject, type Fields } from "./loose-json";
import type { ModelOptions } from "./model";

/** By a field's path, how a server that refuses it names it. The first match goes. */
const OPTIONAL_FIELDS = {
  stream_options: /stream_options|include_usage/,
  include: /encrypted.content|['"`]include['"`]/i,
  "reasoning.summary": /reasoning[. ]summar/i,
  reasoning: /reasoning[. ]effort|['"`]reasoning['"`]/i,
  reasoning_effort: /reasoning.?effort|does not support thinking/i,
  output_config: /output_config|effort/,
  temperature: /temperature/i,
  thinking: /thinking\.|adaptive thinking|(?<!\d)\W*thinking: |not support thinking/i,
  max_tokens: /max_completion_tokens/,
  prompt_cache_key: /prompt_cache_key/,
  cache_control: /cache_control/,
  eager_input_streaming: /eager_input_streaming/,
};

const ABOUT_SCHEMA = /schema|parameters|function_?declarations/i;
/** As in "tools.3.input_schema", "tools[3].function" and "tools[0].function_declarations[3]". */
const TOOL_INDEX = /(?:tools|function_?declarations)[.[](\d+)(?!\]?\.function_?declarations)/gi;

/** Names a tool's schema among the omitted fields. */
export const schemaOf = (tool: string): string => `the schema of ${tool}`;

const refused = new Map<string, string[]>();

/** It may have been the value that was refused, so another gets its own try. */
const keyOf = (model: ModelOptions): string =>
  JSON.stringify([modelId(model), model.effort, model.temperature]);

/** Those that its server has refused since the page loaded. */
export const omittedFor = (model: ModelOptions): string[] => refused.get(keyOf(model)) ?? [];

/** Notes the parts of the request that `refusal` names, and gives those that are new. */
export function omitRefused(
  model: ModelOptions,
  refusal: string,
  sent: { json: string; tools: readonly ToolSpec[]; omitted: readonly string[] },
): string[] {
  const isNew = (part: string): boolean => !sent.omitted.includes(part);
  const indexes = [...refusal.matchAll(TOOL_INDEX)].map(([, index]) => Number(index));
  const words = refusal.split(/[^\w-]+/);
  const quoted = (name: string): boolean =>
    /[_-]/.test(name) ? words.includes(name) : new RegExp(`['"\`]${name}['"\`]`).test(refusal);
  const schemas = sent.tools
    .filter(({ name }, at) => ABOUT_SCHEMA.test(refusal) && (indexes.includes(at) || quoted(name)))
    .map(({ name }) => schemaOf(name));
  const fields = Object.entries(OPTIONAL_FIELDS)
    .filter(([path, named]) => named.test(refusal) && sent.json.includes(`"${leafOf(path)}":`))
    .map(([path]) => path);

  const parts = schemas.some(isNew) ? schemas.filter(isNew) : fields.filter(isNew).slice(0, 1);
  refused.set(keyOf(model), [...new Set([...omittedFor(model), ...parts])]);
  return parts;
}

const leafOf = (path: string): string => path.slice(path.lastIndexOf(".") + 1);

export function without(body: object, omitted: readonly string[], prefix = ""): Fields {
  return Object.fromEntries(
    Object.entries(body)
      .filter(([field]) => !omitted.includes(prefix + field))
      .map(([field, value]) => {
        const inner = `${prefix}${field}.`;
        const hasOmitted = omitted.some((path) => path.startsWith(inner));
        return [field, hasOmitted ? without(asObject(value), omitted, inner) : value];
      }),
  );
}
