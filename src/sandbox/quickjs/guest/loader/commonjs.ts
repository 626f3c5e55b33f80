import type { Getters } from "../../compiled";
import { folderOf, type Module, modules, newNamespace } from "./registry";

/** The `module` that a CommonJS file sees. */
export function newModuleObject(filename: string) {
  return {
    id: filename,
    filename,
    path: folderOf(filename),
    exports: {} as unknown,
    loaded: false,
  };
}

export type ModuleObject = ReturnType<typeof newModuleObject>;

/** Anything whose exports are one value: a CommonJS file, JSON or a built-in. */
export class CommonJsModule implements Module {
  readonly dependencies = new Set<Module>();
  readonly object: ModuleObject;
  #body: (() => void) | undefined;
  #namespace: object | undefined;

  constructor(
    readonly id: string,
    body: (object: ModuleObject) => void,
  ) {
    this.object = newModuleObject(id);
    this.#body = () => body(this.object);
  }

  get loaded(): boolean {
    return this.object.loaded;
  }

  link(): void {}

  evaluate(): undefined {
    const body = this.#body;
    if (!body) return;
    this.#body = undefined;
    try {
      body();
      this.object.loaded = true;
    } finally {
      // As in Node, one that throws is tried again.
      if (!this.object.loaded) modules.delete(this.id);
    }
  }

  required(): unknown {
    this.evaluate();
    return this.object.exports;
  }

  namespace(): object {
    this.#namespace ??= newNamespace(this);
    return this.#namespace;
  }

  names(): string[] {
    return [...new Set(["default", ...Object.keys(Object(this.object.exports))])];
  }

  getter(name: string): Getters[string] | undefined {
    const { object } = this;
    if (name === "default") return () => object.exports;
    const get = () => Object(object.exports)[name];
    // A proxy may answer to names that it does not list.
    return name in Object(object.exports) || get() !== undefined ? get : undefined;
  }
}
