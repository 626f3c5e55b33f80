import path from "path-browserify";

declare const require: (name: "node:path/win32") => unknown;

const { format } = path;

Object.defineProperty(path, "win32", { get: () => require("node:path/win32") });

export default Object.assign(path, {
  toNamespacedPath: (given: string) => given,
  // The package does not add an extension's missing dot.
  format: (parts: Parameters<typeof format>[0]) =>
    format(parts.ext ? { ...parts, ext: parts.ext.replace(/^\.?/, ".") } : parts),
});
