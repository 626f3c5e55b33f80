import { call, loadBundle } from "./bridge";

export const builtinNames = call("names").builtins;

const loaded = new Map<string, unknown>();

export function require(specifier: string): unknown {
  const name = String(specifier).replace(/^node:/, "");
  if (!builtinNames.includes(name)) {
    const available = builtinNames.filter((other) => !other.startsWith("internal/")).join(", ");
    const message = `Cannot find module '${specifier}'. This sandbox has only: ${available}.`;
    throw Object.assign(new Error(message), { code: "MODULE_NOT_FOUND" });
  }
  if (!loaded.has(name)) loaded.set(name, loadBundle(name, require));
  return loaded.get(name);
}

export async function importModule(specifier: string): Promise<object> {
  const exports = require(specifier) as object;
  return { ...exports, default: exports };
}
