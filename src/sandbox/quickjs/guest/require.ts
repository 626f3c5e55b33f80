import { call, loadBundle } from "./bridge";

export const builtinNames = call("builtinNames");

const loaded = new Map<string, unknown>();

/** Loads a built-in module. Code and files get the `require` of `loader/loader.ts`. */
export function require(specifier: string): unknown {
  const name = specifier.replace(/^node:/, "");
  if (!loaded.has(name)) loaded.set(name, loadBundle(name, require));
  return loaded.get(name);
}

/** Lets built-ins require a part of the runtime, which an `import` would copy. */
export function provide(name: string, exports: unknown): void {
  loaded.set(name, exports);
}
