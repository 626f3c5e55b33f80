import type { IntlArgument, IntlKind } from "../../service-calls";
import { service } from "../service";

export type Locales = unknown;

export const toLocaleList = (locales: Locales = []): string[] => [locales].flat().map(String);

/** Names a formatter in the worker, which builds it on first sight. */
export function recipeFor(kind: IntlKind, locales: Locales, options: object = {}): string {
  return JSON.stringify([kind, toLocaleList(locales), options]);
}

export const invoke = (recipe: string, method: string, ...values: unknown[]): unknown =>
  service("intl", recipe, method, values.map(toArgument));

function toArgument(value: unknown): IntlArgument {
  if (typeof value === "string") return value;
  // NumberFormat reads a string exactly, however many digits it has.
  if (typeof value === "bigint") return String(value);
  if (Symbol.iterator in Object(value)) return [...(value as string[])];
  return { number: Object.is(value, -0) ? "-0" : String(Number(value)) };
}
