// Starts Pyodide from files that the page sent, since nothing can be fetched here.
import type { loadPyodide, PyodideAPI } from "pyodide";
import { info } from "pyodide/pyodide-lock.json";
import { WORKSPACE_ROOT } from "../../../workspace/paths";
import start from "../guest/__init__.py";
import backend from "../guest/backend.py";
import cells from "../guest/cells.py";
import endings from "../guest/endings.py";
import figures from "../guest/figures.py";
import imports from "../guest/imports.py";
import link from "../guest/link.py";
import maps from "../guest/maps.py";
import pickling from "../guest/pickling.py";
import programs from "../guest/programs.py";
import salvage from "../guest/salvage.py";
import settings from "../guest/settings.py";
import variables from "../guest/variables.py";
import type { RuntimeFiles } from "../protocol";

const GUEST = {
  ...{ __init__: start, backend, cells, endings, figures, imports, link },
  ...{ maps, pickling, programs, salvage, settings, variables },
};
const NOWHERE = "https://pyodide.invalid/";

type Options = NonNullable<Parameters<typeof loadPyodide>[0]>;
export type Imports = Record<string, (...args: unknown[]) => unknown>;
interface Settings {
  instantiateWasm(imports: { env: Imports }, done: unknown): unknown;
}

async function importFile<Module>(file: Blob): Promise<Module> {
  const text = encodeURIComponent(await file.text());
  return import(/* @vite-ignore */ `data:text/javascript;charset=utf-8,${text}`);
}

/** `adjust` may replace the functions that the wasm imports. */
export async function boot(
  files: RuntimeFiles,
  adjust: (imports: Imports) => void,
): Promise<PyodideAPI> {
  const [loader, module, memory] = await Promise.all([
    importFile<{ loadPyodide: typeof loadPyodide }>(files.loader),
    importFile<{ default(settings: Settings): unknown }>(files.module),
    files.memory?.arrayBuffer(),
  ]);
  const createModule = (settings: Settings): unknown => {
    const { instantiateWasm } = settings;
    settings.instantiateWasm = (imports, done) => {
      adjust(imports.env);
      return instantiateWasm(imports, done);
    };
    return module.default(settings);
  };

  const realFetch = fetch;
  self.fetch = async (url) =>
    `${url}`.endsWith(".wasm")
      ? new Response(files.wasm, { headers: { "content-type": "application/wasm" } })
      : new Response(files.stdlib);
  // Pyodide only warns of wasm that it cannot compile, and then waits for ever.
  const { instantiateStreaming } = WebAssembly;
  const refusal = Promise.withResolvers<never>();
  WebAssembly.instantiateStreaming = (...given) => {
    const instantiating = instantiateStreaming(...given);
    instantiating.catch(refusal.reject);
    return instantiating;
  };
  const loading = loader.loadPyodide({
    indexURL: NOWHERE,
    // The harness installs packages, so Pyodide is told of none.
    lockFileContents: { info, packages: {} },
    createPyodideModule: createModule,
    env: { HOME: "/home/user", PYTHONDONTWRITEBYTECODE: "1", PYTHONINSPECT: "" },
    ...(memory ? { _loadSnapshot: memory } : { _makeSnapshot: true }),
  } as unknown as Options);
  const pyodide = await Promise.race([loading, refusal.promise]);
  self.fetch = realFetch;

  const folder = `${pyodide.runPython("import site; site.getsitepackages()[0]")}/_fumehood`;
  for (const each of [folder, WORKSPACE_ROOT]) pyodide.FS.mkdirTree(each);
  for (const [name, source] of Object.entries(GUEST))
    pyodide.FS.writeFile(`${folder}/${name}.py`, source);
  pyodide.runPython("del site; __import__('_fumehood')");
  return pyodide;
}
