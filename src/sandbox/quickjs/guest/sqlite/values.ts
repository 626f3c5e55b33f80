import type { Wire } from "../../sqlite-calls";
import { withCode } from "../errors";

export const wrongType = (message: string): TypeError =>
  withCode(new TypeError(message), "ERR_INVALID_ARG_TYPE");

export const wrongState = (message: string): Error =>
  withCode(new Error(message), "ERR_INVALID_STATE");

export function checkText(name: string, value: unknown): string {
  if (typeof value === "string") return value;
  throw wrongType(`The "${name}" argument must be a string.`);
}

export function checkFlag(name: string, value: unknown): boolean {
  if (typeof value === "boolean") return value;
  throw wrongType(`The "${name}" argument must be a boolean.`);
}

/** Gives nothing for what SQLite cannot hold. */
export function toWire(value: unknown): Wire | undefined {
  if (value === null || typeof value === "string") return value;
  if (Object.is(value, -0)) return ["real", "-0"];
  if (typeof value === "number") return Number.isFinite(value) ? value : ["real", String(value)];
  if (typeof value === "bigint") {
    if (BigInt.asIntN(64, value) === value) return ["integer", String(value)];
    throw withCode(new TypeError("BigInt value is too large to bind."), "ERR_INVALID_ARG_VALUE");
  }
  if (!ArrayBuffer.isView(value)) return undefined;
  return ["blob", Buffer.from(value.buffer, value.byteOffset, value.byteLength).toString("base64")];
}

export function fromWire(wire: Wire): unknown {
  if (typeof wire !== "object" || wire === null) return wire;
  const [kind, text] = wire;
  if (kind === "blob") return new Uint8Array(Buffer.from(text, "base64"));
  return kind === "real" ? Number(text) : BigInt(text);
}
