// What the harness needs of Pyodide's list of packages. The project does not name their host:
// it is the one that Pyodide's own loader uses.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { Lockfile } from "pyodide";
import type { Plugin } from "vite";
import type { Build } from "../src/packages/python/catalog.ts";

const ID = "virtual:pyodide-packages";

const read = (file: string): string =>
  readFileSync(createRequire(import.meta.url).resolve(`pyodide/${file}`), "utf8");

const normal = (name: string): string => name.toLowerCase().replace(/[-_.]+/g, "-");

export function readPyodidePackages(): { address: string; builds: Build[] } {
  const [, template] = /cdnUrl=[^`]{0,40}`(https:[^`]+)`/.exec(read("pyodide.mjs")) ?? [];
  if (!template) throw new Error("pyodide.mjs no longer says where its packages are.");
  const address = template.replace(/\$\{\w+\}/, JSON.parse(read("package.json")).version);
  const { packages }: Lockfile = JSON.parse(read("pyodide-lock.json"));
  const builds = Object.entries(packages)
    .map(([name, each]) => ({
      name,
      version: each.version,
      file: each.file_name,
      hash: each.sha256,
      imports: each.imports,
      depends: each.depends.map(normal),
      isLibrary: each.install_dir === "dynlib",
    }))
    // The other zips are packages' own tests.
    .filter(({ file, isLibrary }) => isLibrary || file.endsWith(".whl"));
  return { address, builds };
}

export const pyodidePackages: Plugin = {
  name: "pyodide-packages",
  resolveId: { filter: { id: new RegExp(`^${ID}$`) }, handler: () => `\0${ID}` },
  load: {
    filter: { id: new RegExp(`^\0${ID}$`) },
    handler: () =>
      Object.entries(readPyodidePackages())
        .map(([name, value]) => `export const ${name} = ${JSON.stringify(value)};`)
        .join("\n"),
  },
};
