import type inspection from "./modules/internal/inspect";
import { require } from "./require";

export const loadInspect = () => require("internal/inspect") as typeof inspection;

/** Node's `util.format`. The library behind it is slow to evaluate, so simple values skip it. */
export function format(...values: unknown[]): string {
  const [first] = values;
  const hasPattern = values.length > 1 && typeof first === "string" && first.includes("%");
  if (hasPattern || !values.every(isSimple)) return loadInspect().format(...values);
  return values.map(String).join(" ");
}

function isSimple(value: unknown): boolean {
  if (typeof value === "number") return !Object.is(value, -0);
  return typeof value === "string" || typeof value === "boolean" || value == null;
}
