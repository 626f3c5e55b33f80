import type { Loader } from "../runtime";

declare const require: (name: "node:internal/loader") => Loader;

const { createRequire, builtinNames } = require("node:internal/loader");
const builtinModules = builtinNames.filter((name) => !name.startsWith("internal/"));

export default {
  builtinModules,
  isBuiltin: (name: string) => builtinModules.includes(name.replace(/^node:/, "")),
  createRequire(from: unknown) {
    const path = String(from);
    return createRequire(path.startsWith("file://") ? decodeURIComponent(path.slice(7)) : path);
  },
};
