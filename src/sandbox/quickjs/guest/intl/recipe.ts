import type { IntlArgument, IntlKind } from "../../service-calls";
import { service } from "../service";

export type Locales = unknown;

export const toLocaleList = (locales: Locales = []): string[] => [locales].flat().map(String);

/** Names a formatter in the worker, which builds it on first sight. */
export function recipeFor(kind: IntlKind, locales: Locales, options: object = {}): string {
  const settings: Record<string, unknown> = {};
  // JSON would drop what is inherited, and turn NaN into null, which counts as 0.
  for (const name in options) {
    const value: unknown = Reflect.get(options, name);
    settings[name] = Number.isNaN(value) ? "NaN" : value;
  }
  if (kind === "DateTimeFormat") settings.timeZone ??= process.env.TZ || undefined;
  return JSON.stringify([kind, toLocaleList(locales), settings]);
}

export const invoke = (recipe: string, method: string, ...values: unknown[]): unknown =>
  service("intl", recipe, method, values.map(toArgument));

function toArgument(value: unknown): IntlArgument {
  if (typeof value === "string" || value instanceof String) return String(value);
  // NumberFormat reads a string exactly, however many digits it has.
  if (typeof value === "bigint") return String(value);
  if (Symbol.iterator in Object(value)) return [...(value as string[])];
  return { number: Object.is(value, -0) ? "-0" : String(Number(value)) };
}
