import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { normalizePath, type Plugin } from "vite";
import { patchEngine } from "./engine-changes.ts";

const WASM = "@jitl/quickjs-wasmfile-release-sync/wasm";
const FOLDER = normalizePath(fileURLToPath(new URL("../.cache", import.meta.url)));
const PATCHED = `${FOLDER}/emscripten-module.wasm`;

/** Makes an import of the engine's wasm lead to a copy with our changes. */
export const patchedEngine = (): Plugin => ({
  name: "patched-engine",
  enforce: "pre",
  resolveId(source) {
    if (!source.startsWith(`${WASM}?`)) return;
    const patched = patchEngine(readFileSync(createRequire(import.meta.url).resolve(WASM)));
    // The dev server reloads the page when the file is written.
    if (!existsSync(PATCHED) || !readFileSync(PATCHED).equals(patched)) {
      mkdirSync(FOLDER, { recursive: true });
      // The unit tests and the build run side by side, and neither may find half a file.
      writeFileSync(`${PATCHED}.${process.pid}`, patched);
      renameSync(`${PATCHED}.${process.pid}`, PATCHED);
    }
    return source.replace(WASM, PATCHED);
  },
  // The engine's loader names the published file, which would be shipped and never used.
  transform: {
    filter: { id: /quickjs-wasmfile-release-sync.dist.emscripten-module/ },
    handler: (code) =>
      code.replaceAll('new URL("emscripten', 'new URL(/* @vite-ignore */"emscripten'),
  },
});
