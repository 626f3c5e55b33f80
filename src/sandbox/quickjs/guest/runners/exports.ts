// How an importer sees a module's exports once a transpiler has made them an ordinary object.

/** A module, real or mocked. */
export interface Loaded {
  exports: unknown;
  /** True if `exports` has a `default` of its own, whatever its `__esModule` says. */
  isEs?: boolean;
}

const views = new WeakMap<object, object>();

export function newExports(): object {
  return Object.defineProperty({}, "__esModule", { value: true });
}

/** Live, as in an ES module, but a spy can replace it. */
export function defineExport(exports: object, name: string, get: () => unknown): void {
  const open = { enumerable: true, configurable: true };
  const set = (value: unknown) =>
    Object.defineProperty(exports, name, { ...open, value, writable: true });
  Object.defineProperty(exports, name, { ...open, get, set });
}

/** "*" is the namespace. With `interop`, `__esModule` marks CommonJS that was an ES module. */
export function imported({ exports, isEs }: Loaded, name: string, interop: boolean): unknown {
  if (name !== "default" && name !== "*") return Object(exports)[name];
  if (isEs || (interop && Object(exports).__esModule))
    return name === "*" ? exports : Object(exports).default;
  return name === "*" ? withDefault(exports) : exports;
}

/** No copy, so that a spy on the namespace is seen by every importer. */
function withDefault(exports: unknown): object {
  const target: object = Object(exports);
  if (target !== exports || !Object.isExtensible(target)) return { ...target, default: exports };
  if (Object.hasOwn(target, "default")) return target;
  const descriptor = { value: exports, enumerable: true, configurable: true };
  const view =
    views.get(target) ??
    new Proxy(target, {
      get: (_, key) => (key === "default" ? exports : Reflect.get(target, key)),
      has: (_, key) => key === "default" || key in target,
      ownKeys: () => [...new Set([...Reflect.ownKeys(target), "default"])],
      getOwnPropertyDescriptor: (_, key) =>
        key === "default" ? descriptor : Reflect.getOwnPropertyDescriptor(target, key),
    });
  views.set(target, view);
  return view;
}
