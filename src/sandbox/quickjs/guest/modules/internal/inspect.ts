import type { InspectOptions } from "node:util";
import { peek } from "../../bridge";
import { ownFrames } from "../../stack";

type Library = typeof import("node-inspect-extracted") & {
  getStringWidth(text: string): number;
  stripVTControlCharacters(text: string): string;
};
declare const require: (name: "node-inspect-extracted") => Library;

const MAX_FRAMES = 10;

/** The library reads `Atomics`, which QuickJS lacks. It gets a stand-in that the code never sees. */
function loadLibrary(): Library {
  const isMissing = !("Atomics" in globalThis);
  if (isMissing) Object.assign(globalThis, { Atomics: {} });
  try {
    return require("node-inspect-extracted");
  } finally {
    if (isMissing) Reflect.deleteProperty(globalThis, "Atomics");
  }
}

const library = loadLibrary();
const { inspect } = library;

function teach(
  prototype: object,
  value: (depth: number | null, options: InspectOptions) => unknown,
) {
  Object.defineProperty(prototype, inspect.custom, { configurable: true, writable: true, value });
}

// QuickJS's stacks lack the heading that `inspect` expects, and list the runtime's own frames.
teach(Error.prototype, function (this: Error) {
  const heading = Error.prototype.toString.call(this);
  Reflect.set(this, "stack", [heading, ...ownFrames(this.stack).slice(0, MAX_FRAMES)].join("\n"));
  return this;
});

teach(Promise.prototype, function (this: unknown, depth, options) {
  const state = peek(this);
  const [outcome] = Object.getOwnPropertyNames(state);
  if (!outcome || (depth !== null && depth < 0)) return this;
  const text = inspect(Reflect.get(state, outcome), { ...options, depth: (depth ?? Infinity) - 1 });
  const body = outcome === "rejected" ? `<rejected> ${text}` : text;
  return body.includes("\n") ? `Promise {\n${body.replace(/^/gm, "  ")}\n}` : `Promise { ${body} }`;
});

// Only the engine can look into an iterator, so this uses it up and makes it replay the items.
for (const collection of [new Map(), new Set()]) {
  teach(
    Object.getPrototypeOf(collection.keys()),
    function (this: Iterable<unknown>, depth, options) {
      const items = [...this];
      const replay = items.values();
      Object.defineProperty(this, "next", { configurable: true, value: () => replay.next() });
      const arePairs =
        items.length > 0 && items.every((item) => Array.isArray(item) && item.length === 2);
      const label = `[${collection.constructor.name} ${arePairs ? "Entries" : "Iterator"}]`;
      return `${label} {${inspect(items, { ...options, depth }).slice(1, -1) || "  "}}`;
    },
  );
}

export default library;
