// Any field of a server's JSON may be missing, null or of another type. These read it as empty then.
import { isJsonObject } from "../log/events";
import { isDeeper, MAX_VALUE_NESTING } from "../log/nesting";

/** No server means more, and sums of more would stop being whole numbers. */
const MAX_COUNT = 2 ** 32;

export type Fields = Record<string, unknown>;

export const asObject = (value: unknown): Fields => (isJsonObject(value) ? value : {});

export const asText = (value: unknown): string => (typeof value === "string" ? value : "");

/** A lone object counts as a list of one. */
export const asObjects = (value: unknown): Fields[] => [value].flat().filter(isJsonObject);

export function asCount(value: unknown): number | undefined {
  const count = typeof value === "string" && value !== "" ? Number(value) : value;
  return typeof count === "number" && count >= 0 && count <= MAX_COUNT ? count : undefined;
}

/** Arguments should be JSON text, but some servers send the object itself. */
export const asArguments = (value: unknown): string =>
  typeof value === "object" && value !== null ? JSON.stringify(value) : asText(value);

/** Undefined if it is broken, or nests more deeply than the log can hold. */
export function parseJson(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    const mayBeDeep = text.length > 2 * MAX_VALUE_NESTING;
    return mayBeDeep && isDeeper(value, MAX_VALUE_NESTING) ? undefined : value;
  } catch {
    return undefined;
  }
}
