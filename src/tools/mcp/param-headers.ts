// From revision 2026-07-28, an argument whose schema has `x-mcp-header` is also sent as a header.
// The SDK leaves these out in a browser, and its own server then refuses the call.
import { asObject } from "../../models/loose-json";

export type ParamHeaders = Record<string, string>;

/** The SDK lists no tool whose marks are invalid, so they are not checked here. */
export function paramHeaders(schema: unknown, value: unknown): ParamHeaders {
  const { "x-mcp-header": name, properties } = asObject(schema);
  if (typeof name === "string" && hasHeaderForm(value))
    return { [`Mcp-Param-${name}`]: encode(String(value)) };
  return Object.fromEntries(
    Object.entries(asObject(properties)).flatMap(([key, property]) =>
      Object.entries(paramHeaders(property, asObject(value)[key])),
    ),
  );
}

const hasHeaderForm = (value: unknown): boolean =>
  typeof value === "string" || typeof value === "boolean" || Number.isSafeInteger(value);

/** Text that a header would change, or that looks encoded already, goes as Base64. */
function encode(text: string): string {
  const isPlain = /^[ -~]+$/.test(text) && text === text.trim() && !text.startsWith("=?base64?");
  if (isPlain) return text;
  const bytes = Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte));
  return `=?base64?${btoa(bytes.join(""))}?=`;
}
