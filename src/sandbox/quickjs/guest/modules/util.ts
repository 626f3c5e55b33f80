import { CODE_FILE } from "../../system-calls";

type Library = typeof import("node-inspect-extracted");
declare const require: (name: "node-inspect-extracted") => Library;

/** The library reads two globals that QuickJS lacks. It gets stand-ins that the code never sees. */
function loadLibrary(): Library {
  const standIns = Object.entries({ Atomics: {}, URL: class {} }).filter(
    ([name]) => !(name in globalThis),
  );
  Object.assign(globalThis, Object.fromEntries(standIns));
  try {
    const library = require("node-inspect-extracted");
    // It reads `URL` when it meets its first instance of a class.
    library.inspect(new (class Example {})());
    return library;
  } finally {
    for (const [name] of standIns) Reflect.deleteProperty(globalThis, name);
  }
}

const { format, formatWithOptions, inspect } = loadLibrary();

// QuickJS's stacks lack the heading that `inspect` expects, and list the runtime's own frames.
Object.defineProperty(Error.prototype, inspect.custom, {
  configurable: true,
  writable: true,
  value(this: Error): Error {
    const frames = String(this.stack)
      .split("\n")
      .filter(
        (line) =>
          line.startsWith("    at ") && (line.includes(CODE_FILE) || line.includes("/workspace/")),
      );
    const heading = Error.prototype.toString.call(this);
    Reflect.set(this, "stack", [heading, ...frames.slice(0, 10)].join("\n"));
    return this;
  },
});

export default { format, formatWithOptions, inspect };
