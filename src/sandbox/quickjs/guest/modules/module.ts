import type { Loader } from "../runtime";

declare const require: (name: "node:internal/loader") => Loader;

const { createRequire, builtinNames } = require("node:internal/loader");
const builtinModules = builtinNames.filter((name) => !name.startsWith("internal/"));

export default {
  builtinModules,
  isBuiltin: (name: string) => builtinModules.includes(name.replace(/^node:/, "")),
  // Not public, but resolve-from calls them, and so do eslint and many others.
  _resolveFilename: (specifier: string, { filename }: { filename: string }) =>
    createRequire(filename).resolve(specifier),
  _nodeModulePaths: (folder: string) =>
    folder
      .replace(/\/$/, "")
      .split("/")
      .flatMap((name, at, names) =>
        name === "node_modules" ? [] : `${names.slice(0, at + 1).join("/")}/node_modules`,
      )
      .reverse(),
  createRequire(from: unknown) {
    const path = String(from);
    return createRequire(path.startsWith("file://") ? decodeURIComponent(path.slice(7)) : path);
  },
};
