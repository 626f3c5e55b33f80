import { WORKSPACE_ROOT } from "../../../../workspace/paths";
import type { CompiledEsModule, Getters, Request, Support } from "../../compiled";
import { type Module, newNamespace } from "./registry";

type Link = Request & { module: Module };

export class EsModule implements Module {
  readonly dependencies = new Set<Module>();
  loaded = false;
  readonly #compiled: CompiledEsModule;
  readonly #scope: object = Object.create(null);
  readonly #steps: Generator | AsyncGenerator;
  readonly #links: Link[] = [];
  #exports: Getters = {};
  #state: "new" | "linked" | "started" = "new";
  #pending: Promise<unknown> | undefined;
  #failure: { error: unknown } | undefined;
  #namespace: object | undefined;

  constructor(
    readonly id: string,
    compiled: CompiledEsModule,
    support: Support,
    private readonly find: (specifier: string) => Module,
  ) {
    this.#compiled = compiled;
    this.#steps = compiled.body(this.#scope)(support, (exports) => {
      this.#exports = Object.setPrototypeOf(exports, null);
    });
    this.#steps.next();
  }

  evaluate(): Promise<unknown> | undefined {
    if (this.#failure) throw this.#failure.error;
    if (this.#state === "started") return this.loaded ? undefined : this.#pending;
    try {
      this.link();
      this.#state = "started";
      const waits: Promise<unknown>[] = [];
      for (const { module } of this.#links) {
        const wait = module.evaluate();
        if (wait) waits.push(wait);
      }
      this.#pending = waits.length > 0 ? Promise.all(waits).then(() => this.#run()) : this.#run();
      return this.#pending;
    } catch (error) {
      this.#failure = { error };
      throw error;
    }
  }

  required(): unknown {
    if (this.evaluate()) {
      const message = `${this.id} needs top-level await, so require() cannot load it. Use import.`;
      throw Object.assign(new Error(message), { code: "ERR_REQUIRE_ASYNC_MODULE" });
    }
    return this.namespace();
  }

  namespace(): object {
    // Until it has run, the names that it passes on from CommonJS are not all known.
    if (!this.loaded) return newNamespace(this);
    this.#namespace ??= newNamespace(this);
    return this.#namespace;
  }

  names(seen = new Set<Module>()): string[] {
    if (seen.has(this)) return [];
    seen.add(this);
    const passedOn = this.#links.flatMap(({ module, star, reexports }) =>
      star
        ? module.names(seen).filter((name) => name !== "default")
        : reexports.map(([name]) => name),
    );
    return [...new Set([...Object.keys(this.#exports), ...passedOn])];
  }

  getter(name: string, seen = new Set<string>()): Getters[string] | undefined {
    if (name in this.#exports) return this.#exports[name];
    if (seen.has(`${name} ${this.id}`)) return undefined;
    seen.add(`${name} ${this.id}`);
    for (const { module, reexports } of this.#links) {
      for (const [exported, imported] of reexports) {
        if (exported === name) return getterOf(module, imported, seen);
      }
    }
    for (const { module, star } of this.#links) {
      const getter = star && name !== "default" && module.getter(name, seen);
      if (getter) return getter;
    }
    return this.#compiled.types.includes(name) ? () => undefined : undefined;
  }

  link(): void {
    if (this.#failure) throw this.#failure.error;
    if (this.#state !== "new") return;
    this.#state = "linked";
    for (const request of this.#compiled.requests) {
      try {
        const module = this.find(request.specifier);
        this.#links.push({ ...request, module });
        // In a cycle, another module may call a function of this one before it runs.
        for (const [local, imported] of request.imports) {
          bind(this.#scope, local, () => getterOf(module, imported)?.());
        }
        module.link();
      } catch (error) {
        this.#failure = { error: this.#blame(error, request) };
        throw error;
      }
    }
  }

  #run(): Promise<unknown> | undefined {
    for (const link of this.#links) {
      try {
        bindImports(this.#scope, link, link.module);
      } catch (error) {
        throw this.#blame(error, link);
      }
    }
    const step = this.#steps.next();
    const finish = (): undefined => {
      this.loaded = true;
    };
    return this.#compiled.awaits ? (step as Promise<unknown>).then(finish) : finish();
  }

  /** An import is not running code, so the stack would not show it. */
  #blame(error: unknown, { line }: Request): unknown {
    if (error instanceof Error) error.stack += `\n    at ${this.id}:${line}`;
    return error;
  }
}

/** Puts what a request imports in a scope. Throws if the module lacks a name. */
export function bindImports(scope: object, request: Request, module: Module): void {
  function find(name: string): Getters[string] {
    const getter = getterOf(module, name);
    if (getter) return getter;
    const names = module.names();
    const shown = names.slice(0, 40).join(", ") + (names.length > 40 ? ", …" : "");
    throw new SyntaxError(
      `The requested module '${request.specifier}' does not provide an export named '${name}'. ${module.id.replace(`${WORKSPACE_ROOT}/`, "")} exports: ${shown || "nothing"}.`,
    );
  }
  for (const [local, imported] of request.imports) bind(scope, local, find(imported));
  for (const [, imported] of request.reexports) find(imported);
}

function getterOf(module: Module, name: string, seen?: Set<string>): Getters[string] | undefined {
  return name === "*" ? () => module.namespace() : module.getter(name, seen);
}

function bind(scope: object, name: string, get: Getters[string]): void {
  Object.defineProperty(scope, name, { configurable: true, get, set: refuseAssignment });
}

export function refuseAssignment(): never {
  throw new TypeError("Assignment to constant variable.");
}
