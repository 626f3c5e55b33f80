// Builds the library a second time, for Node, with each NAME.node.ts in place of NAME.ts.
// Workers and wasm are not built again: both builds load the same files.
import { existsSync, realpathSync } from "node:fs";
import { basename } from "node:path";
import { build, type Plugin, type Rolldown } from "vite";
import { guestBundles } from "./guest-bundles.ts";
import { notePackages } from "./licenses.ts";
import { npmRegistry } from "./npm-registry.ts";
import { patchedEngine } from "./patched-engine.ts";
import { pyodidePackages } from "./pyodide-packages.ts";
import { nodeBundles } from "./text-bundles.ts";

const ENTRIES = {
  node: "src/index.ts",
  "node-command": "src/cli/main.ts",
  "node-thread": "src/base/node/thread.ts",
};

/** Loaded on first use, which Node refuses. */
const PAGE_ONLY =
  /src\/(preview\/inspect|models\/browser\/runner|sandbox\/python\/python-sandbox|sandbox\/webcontainer\/webcontainer-sandbox|sandbox\/\w+\/assumptions)\.ts$/;

export const isForNode = (path: string): boolean => /^node[-.]/.test(basename(path));

/** By the real path of their source. */
const workers = new Map<string, Rolldown.OutputChunk>();

export const noteWorkers: Plugin = {
  name: "note-workers",
  generateBundle(_, bundle) {
    for (const file of Object.values(bundle))
      if (file.type === "chunk" && file.facadeModuleId)
        workers.set(realpathSync(file.facadeModuleId), file);
  },
};

export const nodeBuild = (): Plugin => ({
  name: "node-build",
  async generateBundle(_, bundle) {
    const { output } = (await build({
      configFile: false,
      publicDir: false,
      logLevel: "warn",
      plugins: [
        nodeFiles,
        sharedFiles(bundle),
        patchedEngine(),
        guestBundles(),
        nodeBundles(),
        npmRegistry,
        pyodidePackages,
        notePackages,
      ],
      resolve: { preserveSymlinks: true },
      ssr: { noExternal: true },
      build: {
        ssr: true,
        write: false,
        minify: true,
        target: "node20.19",
        rolldownOptions: {
          input: ENTRIES,
          preserveEntrySignatures: "strict",
          output: {
            entryFileNames: "assets/[name].js",
            chunkFileNames: "assets/node-[name]-[hash].js",
          },
        },
      },
    })) as Rolldown.RolldownOutput;
    for (const file of output)
      if (file.type === "chunk")
        this.emitFile({ type: "asset", fileName: file.fileName, source: file.code });
  },
});

const nodeFiles: Plugin = {
  name: "node-files",
  enforce: "pre",
  resolveId: {
    filter: { id: /^\.[^?]*$/ },
    async handler(source, importer) {
      const found = await this.resolve(source, importer);
      const forNode = found?.id.replace(/\.ts$/, ".node.ts");
      return forNode && forNode !== found?.id && existsSync(forNode) ? forNode : found;
    },
  },
  load: { filter: { id: PAGE_ONLY }, handler: () => "export {};" },
};

/** Leads an import of a worker or of wasm to what the page's build made of it. */
function sharedFiles(bundle: Rolldown.OutputBundle): Plugin {
  const assets = new Map<string, { fileName: string }>();
  for (const file of Object.values(bundle))
    if (file.type === "asset")
      for (const path of file.originalFileNames)
        if (existsSync(path)) assets.set(realpathSync(path), file);
  return {
    name: "shared-files",
    enforce: "pre",
    load: {
      filter: { id: /\?(worker&|url&no-inline)/ },
      handler(id) {
        const [path = "", query] = id.split("?");
        const worker = workers.get(realpathSync(path));
        if (worker && query === "worker&inline") {
          const url = `data:text/javascript;base64,${Buffer.from(worker.code).toString("base64")}`;
          return `import { startWorker } from "/src/base/platform.node.ts";
            export default function () { return startWorker(new URL("${url}"), "inline"); }`;
        }
        const file = worker ?? assets.get(realpathSync(path));
        if (!file) return this.error(`The page's build has no file for ${id}.`);
        return `export default ${JSON.stringify(`./${basename(file.fileName)}`)};`;
      },
    },
  };
}
