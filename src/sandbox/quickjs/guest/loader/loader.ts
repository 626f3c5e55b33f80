import type { CompiledModule, Support } from "../../compiled";
import { call, load } from "../bridge";
import { require as requireBuiltin } from "../require";
import { withStack } from "../stack";
import { thrown } from "../uncaught";
import { CommonJsModule, type ModuleObject } from "./commonjs";
import { EsModule } from "./es-module";
import { folderOf, type Module, modules, register } from "./registry";

type Kind = "import" | "require";

let main: { id: string; object?: ModuleObject } | undefined;

/** Says which module is the program. A file's object is filled in when it loads. */
export function setMain(id: string, object?: ModuleObject): void {
  main = { id, object };
}

/** The module that a specifier means to the file at `from`. It may not have run yet. */
export function findModule(specifier: unknown, from: string, kind: Kind): Module {
  const id = call("resolve", String(specifier), folderOf(from), kind);
  const module = modules.get(id)?.module ?? createModule(id, kind);
  modules.get(from)?.module.dependencies.add(module);
  return module;
}

export async function importModule(specifier: unknown, from: string): Promise<Module> {
  const module = findModule(specifier, from, "import");
  module.link();
  // The caller may be a module that is still running. And an async generator, which a module with
  // top-level await is, takes a turn to finish its first step.
  await undefined;
  await module.evaluate();
  return module;
}

export function createSupport(path: string): Support {
  return {
    import: async (specifier) => (await importModule(specifier, path)).namespace(),
    thrown,
    withStack,
    meta: {
      url: toUrl(path),
      filename: path,
      dirname: folderOf(path),
      main: main?.id === path,
      resolve: (specifier: string) => toUrl(call("resolve", specifier, folderOf(path), "import")),
    },
  };
}

export function createRequire(path: string) {
  const require = (specifier: unknown) => findModule(specifier, path, "require").required();
  function resolve(specifier: string): string {
    const id = call("resolve", specifier, folderOf(path), "require");
    return id.startsWith("node:") ? specifier : id;
  }
  return Object.assign(require, { resolve, cache, main: main?.object });
}

/** `require.cache`, for the sake of `delete require.cache[path]`. */
const cache = new Proxy(Object.create(null), {
  get(_, id) {
    const module = modules.get(String(id))?.module;
    return module instanceof CommonJsModule ? module.object : undefined;
  },
  has: (_, id) => modules.has(String(id)),
  ownKeys: () => [...modules.keys()].filter((id) => id.startsWith("/")),
  getOwnPropertyDescriptor: (_, id) =>
    modules.has(String(id)) ? { enumerable: true, configurable: true } : undefined,
  deleteProperty: (_, id) => modules.delete(String(id)) || true,
});

function createModule(id: string, kind: Kind): Module {
  const module = id.startsWith("node:") ? valueModule(id, requireBuiltin) : fileModule(id, kind);
  register(module);
  return module;
}

function fileModule(path: string, kind: Kind): Module {
  const compiled = load(path, kind) as CompiledModule;
  if (compiled.format === "json") return valueModule(path, readJson);
  if (compiled.format === "module") {
    const find = (specifier: string) => findModule(specifier, path, "import");
    return new EsModule(path, compiled, createSupport(path), find);
  }
  return new CommonJsModule(path, (module) => {
    if (main?.id === path) main.object = Object.assign(module, { id: "." });
    else Object.assign(module, { parent: main?.object });
    const { exports } = module;
    const require = createRequire(path);
    Object.assign(module, { require });
    compiled.body(createSupport(path)).call(exports, exports, require, module, path, module.path);
  });
}

function valueModule(id: string, read: (id: string) => unknown): Module {
  return new CommonJsModule(id, (module) => {
    module.exports = read(id);
  });
}

function readJson(path: string): unknown {
  try {
    return JSON.parse(call("readText", path).replace(/^\ufeff/, ""));
  } catch (error) {
    if (error instanceof SyntaxError) error.message = `${path}: ${error.message}`;
    throw error;
  }
}

function toUrl(id: string): string {
  return id.startsWith("/") ? `file://${encodeURI(id).replace(/[#?]/g, encodeURIComponent)}` : id;
}
