import enginePath from "@jitl/quickjs-wasmfile-release-sync/wasm?url&no-inline";
import crc32 from "crc-32";
import jqPath from "jq-wasm/jq.wasm?url&no-inline";
import { Failure, messageOf } from "../../base/failure";
import { fetchAsset, startWorker as startModuleWorker, workerAdvice } from "../../base/platform";
import { calculatorUrl } from "../../tables/calc/engine-path";
import { sqliteUrl } from "../../tables/sqlite/wasm-path";
import archivesPath from "./archives/main?worker&url";
import gitPath from "./git/main?worker&url";
import type { PartUrls, ToWorker, Wasm } from "./protocol";
import runnersPath from "./runners/main?worker&url";
import shellPath from "./shell/main?worker&url";
import tablesPath from "./tables/main?worker&url";
import workerPath from "./worker/main?worker&url";

let compiledEngine: Promise<Wasm> | undefined;

const urlOf = (path: string): string => new URL(path, import.meta.url).href;

export const partUrls = (): PartUrls => ({
  archives: urlOf(archivesPath),
  calculator: calculatorUrl(),
  git: urlOf(gitPath),
  jq: urlOf(jqPath),
  runners: urlOf(runnersPath),
  shell: urlOf(shellPath),
  sqlite: sqliteUrl(),
  tables: urlOf(tablesPath),
});

export function send(worker: Worker, message: ToWorker, transfer: Transferable[] = []): void {
  worker.postMessage(message, transfer);
}

/** A worker that is ready for a run. A failure is not remembered, so a later try can work. */
export async function startWorker(): Promise<Worker> {
  compiledEngine ??= compileEngine();
  const starting = loadWorker();
  try {
    const [worker, engine] = await Promise.all([starting, compiledEngine]);
    send(worker, { type: "load", engine });
    return worker;
  } catch (cause) {
    compiledEngine = undefined;
    starting.then(
      (worker) => worker.terminate(),
      () => {},
    );
    const message = `QuickJS could not start: ${messageOf(cause)}`;
    throw new Failure("sandbox_unavailable", message, { cause });
  }
}

async function compileEngine(): Promise<Wasm> {
  const url = new URL(enginePath, import.meta.url);
  try {
    const response = await fetchAsset(url);
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    const bytes = new Uint8Array(await response.arrayBuffer());
    if (new TextDecoder().decode(bytes.subarray(0, 4)) !== "\0asm")
      throw new Error("the file is not the engine");
    // Streaming would fail on hosts that serve wasm with the wrong content type.
    return { module: await WebAssembly.compile(bytes), checksum: crc32.buf(bytes) };
  } catch (cause) {
    const needs =
      cause instanceof WebAssembly.CompileError
        ? "script-src 'wasm-unsafe-eval'"
        : `connect-src ${url.origin}`;
    throw new Error(
      `its wasm did not load from ${url} (${messageOf(cause)}). A Content-Security-Policy must have ${needs}.`,
      { cause },
    );
  }
}

function loadWorker(): Promise<Worker> {
  const url = new URL(workerPath, import.meta.url);
  return new Promise<Worker>((resolve, reject) => {
    const worker = startModuleWorker(url, "quickjs");
    worker.onmessage = () => {
      worker.onmessage = null;
      resolve(worker);
    };
    worker.onerror = (event) => {
      worker.terminate();
      reject(event.message);
    };
  }).catch((reason: unknown) => {
    const detail = reason ? ` (${messageOf(reason)})` : "";
    throw new Error(`its worker did not load from ${url}${detail}. ${workerAdvice(url)}`);
  });
}
