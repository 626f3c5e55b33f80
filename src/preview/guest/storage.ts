import { LIMITS, type Stores } from "../app";
import { launch, tell } from "./owner";

/** A sandboxed frame has no storage, so its owner keeps the items. */
export function provideStorage(): void {
  if (!launch.frame) return;
  for (const name of ["localStorage", "sessionStorage"] as const) {
    const value = storage(name, new Map(launch.frame.stores[name]));
    Object.defineProperty(window, name, { value, configurable: true });
  }
}

function storage(name: keyof Stores, items: Map<string, string>): object {
  const sizeOf = (key: string): number => (items.has(key) ? `${key}${items.get(key)}`.length : 0);
  let size = [...items.keys()].reduce((sum, key) => sum + sizeOf(key), 0);
  let unsent = false;

  function changed(): void {
    if (unsent) return;
    unsent = true;
    queueMicrotask(() => {
      unsent = false;
      tell({ type: "store", name, items: [...items] });
    });
  }

  const methods = {
    get length() {
      return items.size;
    },
    key: (index: number) => [...items.keys()][index] ?? null,
    getItem: (key: unknown) => items.get(String(key)) ?? null,
    setItem(givenKey: unknown, givenValue: unknown) {
      const [key, value] = [String(givenKey), String(givenValue)];
      const after = size - sizeOf(key) + key.length + value.length;
      if (after > LIMITS.stored) throw new DOMException(`${name} is full.`, "QuotaExceededError");
      size = after;
      items.set(key, value);
      changed();
    },
    removeItem(key: unknown) {
      size -= sizeOf(String(key));
      items.delete(String(key));
      changed();
    },
    clear() {
      size = 0;
      items.clear();
      changed();
    },
  };

  return new Proxy(methods, {
    get: (_, key) => (key in methods ? Reflect.get(methods, key) : items.get(String(key))),
    set(_, key, value) {
      methods.setItem(key, value);
      return true;
    },
    deleteProperty(_, key) {
      methods.removeItem(key);
      return true;
    },
    has: (_, key) => key in methods || items.has(String(key)),
    ownKeys: () => [...items.keys()],
    getOwnPropertyDescriptor: (_, key) =>
      items.has(String(key))
        ? { value: items.get(String(key)), enumerable: true, configurable: true, writable: true }
        : undefined,
  });
}
