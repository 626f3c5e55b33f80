// Gets Pyodide's files, and the memory of a started interpreter, which makes every later start quick.
import crc32 from "crc-32";
import modulePath from "pyodide/pyodide.asm.mjs?url&no-inline";
import wasmPath from "pyodide/pyodide.asm.wasm?url&no-inline";
import loaderPath from "pyodide/pyodide.mjs?url&no-inline";
import stdlibPath from "pyodide/python_stdlib.zip?url&no-inline";
import { countDown } from "../../base/countdown";
import { Download } from "../../base/download";
import { formatSize } from "../../workspace/files";
import { Interpreter } from "./interpreter";
import type { RuntimeFiles } from "./protocol";
import workerSource from "./worker/main.ts?classic";

const FILES_CACHE = "fumehood-python";
const MEMORY_CACHE = "fumehood-python-memory";
const SILENT_MS = 60_000;
const PROGRESS_STEPS = 4;

const urlOf = (path: string): string => new URL(path, import.meta.url).href;

/** The memory suits one build in one browser. */
const memoryUrl = (): string =>
  `${urlOf(wasmPath)}?${crc32.str(workerSource + navigator.userAgent)}`;

export async function loadRuntime(onProgress: (text: string) => void): Promise<RuntimeFiles> {
  const stored = await caches.match(memoryUrl(), { cacheName: MEMORY_CACHE }).catch(() => {});
  const { files, keep } = await download(stored ? () => {} : onProgress);
  if (!stored) onProgress("Starting Python for the first time.");
  const memory = await (stored ? stored.blob() : makeMemory(files));
  // With no room, Python works all the same, and loads again after a reload.
  await Promise.all([keep(), stored || keepMemory(memory)]).catch(() => {});
  return { ...files, memory };
}

/** For when an interpreter does not start from what was stored. */
export async function forgetRuntime(): Promise<void> {
  await caches.delete(MEMORY_CACHE).catch(() => {});
}

async function download(
  onProgress: (text: string) => void,
): Promise<{ files: RuntimeFiles; keep(): Promise<void> }> {
  const silence = new AbortController();
  const listen = (): (() => void) =>
    countDown(SILENT_MS, () => silence.abort(new Error("the server stopped answering")));
  let stopListening = listen();
  let step = -1;
  const all = new Download(FILES_CACHE, silence.signal, (done, total) => {
    stopListening();
    stopListening = listen();
    const reached = Math.floor((done / total) * PROGRESS_STEPS);
    if (reached > step) onProgress(`Loading Python: ${formatSize(done)} of ${formatSize(total)}.`);
    step = reached;
  });
  const get = (path: string, bytes: number): Promise<Blob> => all.get({ url: urlOf(path), bytes });
  const [loader, module, wasm, stdlib] = await Promise.all([
    get(loaderPath, 18_000),
    get(modulePath, 1_250_000),
    get(wasmPath, 9_600_000),
    get(stdlibPath, 2_550_000),
  ]).finally(() => stopListening());
  return { files: { loader, module, wasm, stdlib }, keep: () => all.keep() };
}

/** Every conversation starts from it, so it comes from an interpreter that runs nobody's code. */
async function makeMemory(files: RuntimeFiles): Promise<Blob> {
  const interpreter = new Interpreter();
  try {
    const memory = await interpreter.boot(files);
    // A blob may not outlive the process that made it.
    return new Blob([await new Response(memory).arrayBuffer()]);
  } finally {
    interpreter.end();
  }
}

async function keepMemory(memory: Blob): Promise<void> {
  await forgetRuntime();
  await (await caches.open(MEMORY_CACHE)).put(memoryUrl(), new Response(memory));
}
