import { asText } from "../guest-error";

/** A service works outside the wasm memory, so each bounds its input by how much it can grow. */
export function asShortText(value: unknown, maxLength: number): string {
  const text = asText(value);
  if (text.length <= maxLength) return text;
  throw new RangeError(`This sandbox takes at most ${maxLength} characters here.`);
}

export function asBytes(value: unknown): Uint8Array {
  if (value instanceof Uint8Array) return value;
  throw new TypeError("Expected bytes.");
}

export function asList(value: unknown, maxLength: number): unknown[] {
  if (!Array.isArray(value)) throw new TypeError("Expected a list.");
  if (value.length <= maxLength) return value;
  throw new RangeError(`This sandbox takes at most ${maxLength} items here.`);
}

export function asOneOf<Name extends string>(value: unknown, names: readonly Name[]): Name {
  const name = names.find((other) => other === value);
  if (name) return name;
  throw new TypeError(`Expected one of ${names.join(", ")}.`);
}
