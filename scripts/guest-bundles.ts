import { resolve } from "node:path";
import type { Plugin } from "vite";
import { textBundles } from "./text-bundles.ts";

/** The stand-ins for Node's modules that packages bring along. Each is a built-in of the guest. */
const STAND_INS = new Set(["buffer", "events", "process", "string_decoder", "util"]);

/** Leaves other built-ins to the guest's `require`, so that each has one copy. */
const sharedBuiltins = {
  name: "shared-builtins",
  resolveId(source: string, importer = "") {
    if (source.startsWith("node:")) return { id: source, external: true };
    if (!importer.includes("node_modules")) return;
    if (source === "abort-controller") return { id: "node:internal/event-target", external: true };
    if (source === "./internal/util/comparisons")
      return { id: "node:internal/comparisons", external: true };
    const name = source.replace(/\/$/, "");
    if (name === "process" && importer.includes("readable-stream"))
      return { id: "node:internal/stream-process", external: true };
    if (STAND_INS.has(name)) return { id: `node:${name}`, external: true };
  },
};

/** Polyfills that `assert` brings for what QuickJS has. They would double its size. */
const NATIVE_FORMS = new Map([
  ["call-bind/callBound", "() => (pattern, text) => pattern.test(text)"],
  ["is-nan", "Number.isNaN"],
  ["object-is", "Object.is"],
  ["object-is/polyfill", "() => Object.is"],
  ["object.assign/polyfill", "() => Object.assign"],
]);

const nativeForms = {
  name: "native-forms",
  resolveId: (source: string, importer = "") =>
    NATIVE_FORMS.has(source) && /node_modules.assert.build/.test(importer) ? source : undefined,
  load: (id: string) =>
    NATIVE_FORMS.has(id) ? `module.exports = ${NATIVE_FORMS.get(id)};` : undefined,
};

/** What the test runners' packages require for colours, logs and HTML, none of which they need here. */
const UNUSED_FORMS = new Map([
  [
    "chalk",
    "new Proxy(String, { get: (_, key, chalk) => (key === '__esModule' ? false : chalk) })",
  ],
  ["debug", "() => () => {}"],
  ["he", "{}"],
]);
/** These have smaller stand-ins in the guest's source. */
const SMALL_FORMS = /^(jest-util|jest-message-util)$/;

const smallForms = {
  name: "small-forms",
  resolveId(source: string, importer = "") {
    if (!/node_modules.(expect|jest-[\w-]+|mocha|@sinonjs)\b/.test(importer)) return;
    if (/^(timers(\/promises)?|perf_hooks)$/.test(source))
      return { id: `node:${source}`, external: true };
    if (UNUSED_FORMS.has(source)) return source;
    if (SMALL_FORMS.test(source))
      return resolve(`src/sandbox/quickjs/guest/runners/stand-ins/${source}.ts`);
  },
  load: (id: string) =>
    UNUSED_FORMS.has(id) ? `module.exports = ${UNUSED_FORMS.get(id)};` : undefined,
};

/** Where code has made a `window`, this package would replace `process.cwd`. */
const noWindow = {
  name: "no-window",
  transform: (code: string, id: string) =>
    id.includes("path-unified")
      ? code.replaceAll("typeof window === 'object'", "false")
      : undefined,
};

/** Makes `import source from "./file.ts?guest"` the file's CommonJS bundle, as text for QuickJS. */
export const guestBundles = (): Plugin =>
  textBundles(
    "?guest",
    { plugins: [sharedBuiltins, nativeForms, smallForms, noWindow] },
    // The console prints the names of classes. Without `strict`, a string as `this` would be boxed.
    { format: "cjs", exports: "default", keepNames: true, strict: true },
  );
