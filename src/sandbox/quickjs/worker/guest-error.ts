import type { Data } from "../system-calls";

/** Thrown in the worker to be thrown again in the guest, with `details` as its properties. */
export class GuestError extends Error {
  constructor(
    message: string,
    readonly details: Record<string, string | number | undefined> = {},
  ) {
    super(message);
  }
}

export function asText(value: unknown): string {
  if (typeof value === "string") return value;
  throw new GuestError("Expected a string.");
}

export function asInteger(value: unknown): number {
  if (typeof value === "number" && Number.isSafeInteger(value)) return value;
  throw new GuestError("Expected an integer.");
}

export function asData(value: unknown): Data {
  return value instanceof Uint8Array ? value : asText(value);
}
