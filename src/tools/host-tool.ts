import { type Schema, Validator } from "@cfworker/json-schema";
import { untilAborted } from "../base/abort";
import { Failure, messageOf } from "../base/failure";
import { type CallContext, invalidInput, type Tool } from "./tool";

export interface HostTool {
  name: string;
  description: string;
  /** JSON Schema. Input is checked against it. */
  parameters: object;
  /** True by default. With no one to ask, the call is denied. */
  needsApproval?: boolean;
  run(input: unknown, context: CallContext): unknown;
}

export function fromHostTool(host: HostTool): Tool {
  const { name, description, needsApproval = true } = host;
  const parameters = { type: "object", properties: {}, ...host.parameters };
  // The validator marks up the schema that it is given.
  const validator = new Validator(
    JSON.parse(JSON.stringify(parameters)) as Schema,
    "2020-12",
    false,
  );

  return {
    name,
    description,
    parameters,
    reach: "host",
    needsApproval,
    prepare(input) {
      const { valid, errors } = validator.validate(input);
      if (!valid) {
        const problems = errors.map(
          ({ instanceLocation, error }) => `${instanceLocation.replace("#", "input")}: ${error}`,
        );
        throw invalidInput(name, problems.slice(0, 10), parameters);
      }
      return async ({ callId, conversationId, signal }) => {
        const running = host.run(structuredClone(input), { callId, conversationId, signal });
        const json = toJson(name, await untilAborted(running, signal));
        const value: unknown = json === undefined ? undefined : JSON.parse(json);
        return { output: typeof value === "string" ? value : (json ?? "Done."), value };
      };
    },
  };
}

function toJson(tool: string, value: unknown): string | undefined {
  try {
    return JSON.stringify(value);
  } catch (error) {
    throw new Failure("bad_result", `${tool} ran, but its result is not JSON: ${messageOf(error)}`);
  }
}
