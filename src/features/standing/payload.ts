import * as z from "zod/mini";
import { Failure, messageOf } from "../../base/failure";
import { check } from "../../conversation/checks";
import { isDeeper } from "../../log/nesting";
import type { EmitOptions } from "./api";

/** As JSON. All of it goes into the model's context. */
const MAX_LENGTH = 32_000;
const MAX_DEPTH = 32;

const emit = z.object({ id: z.optional(z.string().check(z.minLength(1), z.maxLength(200))) });

/** A copy, so that the log holds what was emitted. */
export function checkedEvent(data: unknown, options: EmitOptions): { id?: string; data: unknown } {
  check(emit, options, "The event");
  const refusal = (why: string): Failure =>
    new Failure("bad_input", `The event's payload cannot be used. ${why}`);
  let json: string;
  try {
    json = JSON.stringify(data ?? null, refuseLosses);
  } catch (error) {
    throw refusal(`It is not JSON: ${messageOf(error).split("\n")[0]}.`);
  }
  if (json.length > MAX_LENGTH)
    throw refusal(
      `It has ${json.length.toLocaleString("en")} characters, and the limit is ${MAX_LENGTH.toLocaleString("en")}. Send an id, and give the agent a tool that reads the rest.`,
    );
  const copy: unknown = JSON.parse(json);
  if (isDeeper(copy, MAX_DEPTH)) throw refusal(`It nests more than ${MAX_DEPTH} deep.`);
  return { id: options.id, data: copy };
}

/** These would turn into {}, null or nothing. */
function refuseLosses(key: string, part: unknown): unknown {
  const kind = Object.prototype.toString.call(part).slice(8, -1);
  const isKept =
    typeof part === "number"
      ? Number.isFinite(part)
      : ["Object", "Array", "String", "Boolean", "Null", "Undefined"].includes(kind);
  if (isKept) return part;
  throw new Error(`${key || "it"} is ${typeof part === "number" ? part : `of type ${kind}`}`);
}
