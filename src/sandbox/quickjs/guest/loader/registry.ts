import type { Getters } from "../../compiled";
import { call } from "../bridge";

/** A file or a built-in, in either format. */
export interface Module {
  readonly id: string;
  /** What it has imported or required. */
  readonly dependencies: Set<Module>;
  /** True once it has run to its end. */
  readonly loaded: boolean;
  /** Finds everything that it imports, however deep, before any of it runs. */
  link(): void;
  /** Runs it, once. Gives a promise if that takes a top-level `await`. */
  evaluate(): Promise<unknown> | undefined;
  /** What `require` gives. */
  required(): unknown;
  namespace(): object;
  /** The names that it exports. `seen` stops a cycle of re-exports. */
  names(seen?: Set<Module>): string[];
  /** Reads one export, or is undefined if there is none of that name. */
  getter(name: string, seen?: Set<string>): Getters[string] | undefined;
}

/** The modules of this instance. */
export const modules = new Map<string, { module: Module; version: number }>();

export const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/"));

export function register(module: Module): void {
  const [version = 0] = call("versions", [module.id]);
  modules.set(module.id, { module, version });
}

/** Forgets each module that was edited or did not finish loading, and whatever imports one. */
export function forgetStaleModules(): void {
  if (modules.size === 0) return;
  const entries = [...modules.values()];
  const versions = call("versions", [...modules.keys()]);
  const stale = new Set<Module>();
  const importers = new Map<Module, Module[]>();
  for (const [index, { module, version }] of entries.entries()) {
    if (!module.loaded || version !== versions[index]) stale.add(module);
    for (const dependency of module.dependencies) {
      if (modules.get(dependency.id)?.module !== dependency) stale.add(module);
      if (!importers.get(dependency)?.push(module)) importers.set(dependency, [module]);
    }
  }
  // The loop also visits what it adds.
  for (const module of stale) {
    modules.delete(module.id);
    for (const importer of importers.get(module) ?? []) stale.add(importer);
  }
}

export function newNamespace(module: Module): object {
  const namespace = Object.create(null, { [Symbol.toStringTag]: { value: "Module" } });
  for (const name of module.names().sort()) {
    Object.defineProperty(namespace, name, { enumerable: true, get: module.getter(name) });
  }
  // Node shows the values, where `inspect` would show getters.
  return Object.defineProperty(namespace, Symbol.for("nodejs.util.inspect.custom"), {
    value: (_depth: number, options: object, inspect: (...args: unknown[]) => string) =>
      `[Module: null prototype] ${inspect({ ...namespace }, options)}`,
  });
}
