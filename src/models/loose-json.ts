// Any field of a server's JSON may be missing, null or of another type. These read it as empty then.
import { isJsonObject } from "../log/events";

export type Fields = Record<string, unknown>;

export const asObject = (value: unknown): Fields => (isJsonObject(value) ? value : {});

export const asText = (value: unknown): string => (typeof value === "string" ? value : "");

/** A lone object counts as a list of one. */
export const asObjects = (value: unknown): Fields[] => [value].flat().filter(isJsonObject);

export function asCount(value: unknown): number | undefined {
  const count = typeof value === "string" && value !== "" ? Number(value) : value;
  return typeof count === "number" && Number.isFinite(count) && count >= 0 ? count : undefined;
}

/** Arguments should be JSON text, but some servers send the object itself. */
export const asArguments = (value: unknown): string =>
  typeof value === "object" && value !== null ? JSON.stringify(value) : asText(value);

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
