// Pyodide with nothing around it. It shares the app's origin, so it runs only the lab's own probes.
import type { loadPyodide } from "pyodide";
import { info } from "pyodide/pyodide-lock.json";
import type { RuntimeFiles } from "../../sandbox/python/protocol";
import { type Answer, hearTicks, type Job } from "../runners/runner";
import { pythonScriptOf } from "./sources";

export type PlainPython = (job: Omit<Job, "signal">) => Promise<Answer>;

type Options = Parameters<typeof loadPyodide>[0];

export async function startPlain(files: RuntimeFiles): Promise<PlainPython> {
  const urls: string[] = [];
  function urlOf(file: Blob, type: string): string {
    const url = URL.createObjectURL(new Blob([file], { type }));
    urls.push(url);
    return url;
  }
  const importFile = <Module>(file: Blob): Promise<Module> =>
    import(/* @vite-ignore */ urlOf(file, "text/javascript"));

  try {
    const loader = await importFile<{ loadPyodide: typeof loadPyodide }>(files.loader);
    const module = await importFile<{ default: unknown }>(files.module);
    const pyodide = await loader.loadPyodide({
      // Pyodide adds the wasm's name to this, where it is only a fragment.
      indexURL: `${urlOf(files.wasm, "application/wasm")}#/`,
      stdLibURL: urlOf(files.stdlib, "application/zip"),
      lockFileContents: { info, packages: {} },
      createPyodideModule: module.default,
    } as unknown as Options);

    return async ({ program, given, onTick }) => {
      let printed = "";
      pyodide.setStdout({ batched: (line) => (printed += line) });
      pyodide.setStderr({ batched: (line) => hearTicks(line, onTick) });
      await pyodide.runPythonAsync(pythonScriptOf(program, given));
      return JSON.parse(printed) as Answer;
    };
  } finally {
    for (const url of urls) URL.revokeObjectURL(url);
  }
}
