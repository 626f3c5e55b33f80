import type { Validator } from "@cfworker/json-schema";
import { untilAborted } from "../base/abort";
import { countDown } from "../base/countdown";
import { Failure, loadFailure, messageOf } from "../base/failure";
import type { HostTool, ToolSource } from "./api";
import { invalidInput } from "./invalid-input";
import type { Tool } from "./tool";

export const isSource = (tool: HostTool | ToolSource): tool is ToolSource => "listTools" in tool;

const DEFAULT_TIMEOUT_MS = 30_000;

export function fromHostTool(host: HostTool, source?: ToolSource): Tool {
  const { name, description, needsApproval = true, timeoutMs = DEFAULT_TIMEOUT_MS } = host;
  const parameters = { type: "object", properties: {}, ...host.parameters };
  let validator: Validator | undefined;

  return {
    name,
    description,
    parameters,
    isHost: true,
    actsOutside: true,
    needsApproval,
    source,
    key: source && host.key,
    async prepare(input) {
      validator ??= await validatorOf(parameters);
      const { valid, errors } = validator.validate(input);
      if (!valid) {
        const problems = errors.map(
          ({ instanceLocation, error }) => `${instanceLocation.replace("#", "input")}: ${error}`,
        );
        throw invalidInput(name, problems.slice(0, 10), parameters);
      }
      return async ({ callId, conversationId, identity, signal: stop }) => {
        const late = new AbortController();
        const signal = AbortSignal.any([stop, late.signal]);
        const message = `${name} gave no answer in ${timeoutMs / 1000} s. It had started, so: outcome unknown.`;
        const cancel = countDown(timeoutMs, () =>
          late.abort(new Failure("outcome_unknown", message)),
        );
        const run = async (): Promise<unknown> =>
          host.run(structuredClone(input), { callId, conversationId, identity, signal });
        const json = toJson(name, await untilAborted(run(), signal).finally(cancel));
        const value: unknown = json === undefined ? undefined : JSON.parse(json);
        return { output: typeof value === "string" ? value : (json ?? "Done."), value };
      };
    },
  };
}

async function validatorOf(schema: object): Promise<Validator> {
  const library = await import("@cfworker/json-schema").catch((cause) =>
    Promise.reject(loadFailure(cause)),
  );
  // It marks up the schema that it is given.
  return new library.Validator(JSON.parse(JSON.stringify(schema)), "2020-12", false);
}

function toJson(tool: string, value: unknown): string | undefined {
  try {
    return JSON.stringify(value, (key, part: unknown) => {
      // These would turn into {} or nothing, and the model would take that for the answer.
      const kind = Object.prototype.toString.call(part).slice(8, -1);
      const isLost =
        typeof part === "object"
          ? !["Object", "Array", "Null"].includes(kind) && Object.keys(part ?? {}).length === 0
          : key === "" && (typeof part === "function" || typeof part === "symbol");
      if (isLost) throw new Error(`${key === "" ? "it" : key} is of type ${kind}.`);
      return part;
    });
  } catch (error) {
    throw new Failure("bad_result", `${tool} ran, but its result is not JSON: ${messageOf(error)}`);
  }
}
