import { type CompiledEsModule, type CompiledModule, HOISTED, type Request } from "../../compiled";
import { call, load } from "../bridge";
import type { Loader as NodeLoader } from "../runtime";
import { defineExport, imported, type Loaded, newExports } from "./exports";
import { later, now, settled, type Work } from "./work";

declare const require: ((name: "node:internal/loader") => NodeLoader) & ((id: string) => unknown);

export type Kind = "import" | "require";
/** Makes the mock of a module. `chain` lists the modules that wait for it. */
export type Mock = (chain: string[]) => Work<Loaded>;
type Module = Loaded & { loaded: boolean; ready?: Promise<void> };

/** How one runner differs from the others. */
export interface Dialect {
  resolve(specifier: string, from: string, kind: Kind): string;
  /** The mock to use, if any. */
  mockOf?(id: string, specifier: string, kind: Kind): Mock | undefined;
  /** The module for a file that is no script. */
  asset?(id: string): Loaded | undefined;
  /** Whether the project's imports are turned into `require`. */
  transpiles: boolean;
  /** More members for `import.meta`. */
  meta?: object;
}

const RUNNER = /^(vitest|@jest\/globals)$/;
const { createSupport, createRequire } = require("node:internal/loader");

export const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/"));
export const isPackaged = (path: string): boolean => path.includes("/node_modules/");

export const resolve = (specifier: string, from: string, kind: Kind): string =>
  call("resolve", specifier, folderOf(from), kind);

export function attempt<Result>(find: () => Result): Result | undefined {
  try {
    return find();
  } catch {
    return undefined;
  }
}

/**
 * Loads modules as Babel and Vite leave them for tests, which Node's own rules forbid: exports can
 * be replaced, mocks come before imports, and an ES module also has `require` and `__dirname`.
 */
export class Loader {
  modules: Record<string, Module> = Object.create(null);
  mocks = new Map<Mock, Loaded>();
  /** The `import()` calls that have not settled. */
  readonly pending = new Set<Promise<unknown>>();
  /** What waits for a mock that is being made, which its own imports must not wait for in turn. */
  #waiting: string[] = [];

  constructor(private readonly dialect: Dialect) {}

  require(specifier: string, from: string): unknown {
    return now(this.#find(specifier, from, "require", []), specifier).exports;
  }

  import(specifier: string, from: string): Promise<unknown> {
    const chain = this.#waiting;
    const loading = Promise.resolve()
      .then(() => later(this.#find(specifier, from, "import", chain)))
      .finally(() => this.pending.delete(loading));
    this.pending.add(loading);
    return loading.then((module) => imported(module, "*", this.#interop(from)));
  }

  /** The module itself, though it may have a mock. */
  *actual(id: string, kind: Kind, chain = this.#waiting): Work<Loaded> {
    if (id === "node:module") return { exports: this.#moduleModule() };
    if (id.startsWith("node:")) return { exports: require(id) };
    const { modules } = this;
    const known = modules[id];
    if (known?.ready && kind === "import" && !chain.includes(id)) yield known.ready;
    const found = known ?? this.dialect.asset?.(id);
    if (found) return found;

    const { promise, resolve, reject } = Promise.withResolvers<void>();
    const module: Module = { exports: {}, loaded: false, ready: promise };
    modules[id] = module;
    try {
      yield* this.#evaluate(id, module, kind, [...chain, id]);
      Object.assign(module, { loaded: true, ready: undefined });
      resolve();
      return module;
    } catch (error) {
      delete modules[id];
      promise.catch(() => {});
      reject(error);
      throw error;
    }
  }

  /** Gives a function that brings back the modules of before. */
  isolate(): () => void {
    const { modules, mocks } = this;
    Object.assign(this, { modules: Object.create(null), mocks: new Map() });
    return () => void Object.assign(this, { modules, mocks });
  }

  *#find(specifier: string, from: string, kind: Kind, chain: string[]): Work<Loaded> {
    const id = this.dialect.resolve(specifier, from, kind);
    const mock = this.dialect.mockOf?.(id, specifier, kind);
    if (!mock || this.#waiting.includes(`mock ${id}`)) return yield* this.actual(id, kind, chain);
    return yield* this.mocked(id, mock, chain);
  }

  *mocked(id: string, mock: Mock, chain: string[] = []): Work<Loaded> {
    const { mocks } = this;
    const known = mocks.get(mock);
    if (known) return known;
    const before = this.#waiting;
    this.#waiting = [...chain, `mock ${id}`];
    try {
      const made = yield* mock(chain);
      mocks.set(mock, made);
      return made;
    } finally {
      this.#waiting = before;
    }
  }

  /** Packages and .mjs files keep to Node's rule for a default import. */
  #interop(importer: string): boolean {
    return this.dialect.transpiles && !isPackaged(importer) && !importer.endsWith(".mjs");
  }

  #requireFor(path: string) {
    const require = (specifier: unknown) => this.require(String(specifier), path);
    const resolve = (specifier: string) => {
      const id = this.dialect.resolve(specifier, path, "require");
      return id.startsWith("node:") ? specifier : id;
    };
    return Object.defineProperty(Object.assign(require, { resolve, extensions: {} }), "cache", {
      get: () => this.modules,
    });
  }

  #moduleModule(): object {
    return {
      ...Object(require("node:module")),
      createRequire: (from: unknown) =>
        this.#requireFor(decodeURIComponent(String(from).replace(/^file:\/\//, ""))),
    };
  }

  *#evaluate(id: string, module: Module, kind: Kind, chain: string[]): Work<void> {
    const compiled = load(id, "test") as CompiledModule;
    if (compiled.format === "json") {
      module.exports = createRequire(id)(id);
      // A later load must get a copy of its own.
      delete createRequire(id).cache[id];
      return;
    }
    const support = createSupport(id);
    support.import = (specifier) => this.import(String(specifier), id) as Promise<object>;
    Object.assign(support.meta, this.dialect.meta);
    const require = this.#requireFor(id);
    const path = folderOf(id);
    Object.assign(module, { id, filename: id, path, require, parent: {}, children: [], paths: [] });
    if (compiled.format === "commonjs") {
      compiled.body(support).call(module.exports, module.exports, require, module, id, path);
      return;
    }
    const scope = Object.create(null);
    const exports = newExports();
    Object.assign(module, { exports });
    const locals = isPackaged(id) ? [] : [exports, require, module, id, path];
    const hoisted: (() => unknown)[] = [];
    const steps = compiled.body(scope, ...locals)(support, (getters) => {
      for (const [name, get] of Object.entries(getters)) {
        if (name.startsWith(HOISTED)) hoisted.push(get() as () => unknown);
        else defineExport(exports, name, get);
      }
    });
    steps.next();
    // One that assigns to `module.exports` is CommonJS to its importers.
    Object.defineProperty(module, "isEs", { get: () => module.exports === exports });
    const links = this.#bind(id, compiled, scope, exports, kind, chain);
    for (const { request, load } of links) if (RUNNER.test(request.specifier)) yield* load();
    for (const run of hoisted) yield* settled(run());
    for (const { load } of links) yield* load();
    yield* settled<unknown>(steps.next());
  }

  /** Declares the imported names, which have a value once their link is loaded. */
  #bind(
    id: string,
    { requests }: CompiledEsModule,
    scope: object,
    exports: object,
    kind: Kind,
    chain: string[],
  ) {
    const interop = this.#interop(id);
    const find = ({ specifier }: Request) => this.#find(specifier, id, kind, chain);
    return requests.map((request) => {
      let module: Loaded | undefined;
      const getter = (name: string) => () => {
        if (module) return imported(module, name, interop);
        throw new ReferenceError(
          `Cannot access '${name}' of '${request.specifier}' before it is imported.`,
        );
      };
      for (const [local, name] of request.imports)
        Object.defineProperty(scope, local, { get: getter(name) });
      for (const [exported, name] of request.reexports)
        defineExport(exports, exported, () => module && imported(module, name, interop));
      function* load(): Work<void> {
        try {
          module = yield* find(request);
        } catch (error) {
          // An import is not running code, so the stack would not show it.
          if (error instanceof Error) error.stack += `\n    at ${id}:${request.line}`;
          throw error;
        }
        for (const name of request.star ? Object.keys(Object(module.exports)) : [])
          if (name !== "default" && !Object.hasOwn(exports, name))
            defineExport(exports, name, getter(name));
      }
      return { request, load };
    });
  }
}
