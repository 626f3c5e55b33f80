// Runs the CommonJS files of packages.

type Leads = Record<string, string | { problem: string }>;
type Body = (exports: unknown, require: (name: string) => unknown, module: object) => void;

const loaders = new Map<string, () => unknown>();

export function define(name: string, leads: Leads, body: Body): void {
  let module: { exports: unknown } | undefined;
  function requireHere(specifier: string): unknown {
    const lead = Object.hasOwn(leads, specifier) ? leads[specifier] : undefined;
    if (typeof lead === "string") return load(lead);
    const computed = `${name.replace(/^\w+\//, "")} requires "${specifier}" by a computed name, which a preview cannot follow.`;
    throw Object.assign(new Error(lead?.problem ?? computed), { code: "MODULE_NOT_FOUND" });
  }
  loaders.set(name, () => {
    if (module) return module.exports;
    module = { exports: {} };
    // Many packages for the browser expect a bundler to supply it.
    if (!("global" in window)) Object.assign(window, { global: window });
    try {
      body.call(module.exports, module.exports, requireHere, module);
    } catch (error) {
      module = undefined;
      throw error;
    }
    return module.exports;
  });
}

/** Lets CommonJS require something that is not CommonJS. */
export function provide(name: string, make: () => unknown): void {
  if (loaders.has(name)) return;
  let value: unknown;
  loaders.set(name, () => (value ??= make()));
}

export const load = (name: string): unknown => loaders.get(name)?.();

/** As `import * as` sees it. */
export function namespaceOf(name: string): object {
  const exports = load(name);
  const all = Object(exports);
  const main = all.__esModule && "default" in all ? all.default : exports;
  const namespace = Object.create(all, { default: { value: main, enumerable: true } });
  for (const key of Object.keys(all))
    if (key !== "default")
      Object.defineProperty(namespace, key, { get: () => all[key], enumerable: true });
  return namespace;
}
