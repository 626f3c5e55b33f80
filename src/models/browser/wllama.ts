// llama.cpp as WebAssembly, in a worker. The service worker and the build know this file by name.
import { type ChatCompletionParams, LogLevel, Wllama } from "@wllama/wllama";
import enginePath from "@wllama/wllama/esm/wasm/wllama.wasm?url&no-inline";
import { untilAborted } from "../../base/abort";
import { Download } from "../../base/download";
import { Failure, loadFailure, messageOf } from "../../base/failure";
import { streamFailure } from "../failures";
import type { Generate } from "./chat-fetch";
import { ENGINE_CACHE } from "./store";

export interface Engine {
  /** llama.cpp drops tools without a word when the chat template has no place for them. */
  callsTools: boolean;
  generate: Generate;
  stop(): Promise<void>;
}

/** Stop is noticed between batches of the prompt. */
const BATCH_TOKENS = 64;

/** The smallest module that has a 64-bit memory. */
const MEMORY64 = Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0, 5, 3, 1, 4, 1);

export function checkBrowser(): void {
  if (WebAssembly.validate(MEMORY64)) return;
  const message = "This browser lacks 64-bit WebAssembly, which a model in the tab needs.";
  throw new Failure("unsupported", `${message} Use a recent Chrome, Edge or Firefox.`);
}

export async function startEngine(
  file: Blob,
  contextWindow: number,
  signal: AbortSignal,
): Promise<Engine> {
  const files = new Download(ENGINE_CACHE, signal, () => {});
  const wasm = await files
    .get({ url: new URL(enginePath, import.meta.url).href, bytes: 0 })
    .catch((cause) => Promise.reject(loadFailure(cause)));
  const wasmUrl = await workingUrl(wasm);

  // Why a model did not load is told only in the log, and so is a worker that did not start.
  const log: string[] = [];
  const broken = new AbortController();
  const note = (entry: unknown): void => {
    if (entry instanceof Event) broken.abort(workerFailure());
    else if (!wllama.isModelLoaded()) log.push(String(entry).trim());
  };
  const wllama: Wllama = new Wllama(
    { default: wasmUrl },
    { logger: { debug() {}, log: note, warn: note, error: note } },
  );
  // Otherwise some browsers get another build from a CDN.
  wllama.setCompat(null);
  const stop = (): Promise<void> => wllama.exit().finally(() => URL.revokeObjectURL(wasmUrl));

  const ended = AbortSignal.any([signal, broken.signal]);
  const loading = wllama.loadModel([file], {
    n_ctx: contextWindow,
    n_batch: BATCH_TOKENS,
    n_parallel: 1,
    jinja: true,
    warmup: false,
    log_level: LogLevel.ERROR,
    // At a few tokens a second, thinking first would take minutes.
    default_template_kwargs: { enable_thinking: false },
  });
  try {
    await untilAborted(loading, ended);
    if (!wllama.getLoadedContextInfo().n_ctx) throw new Error("it has no context");
  } catch (error) {
    await stop();
    // Its worker may not have existed yet.
    loading.then(stop, stop);
    ended.throwIfAborted();
    throw startFailure([...log, messageOf(error)]);
  }

  // For use offline. The model runs without it, so a full disk is no reason to fail.
  await files.get({ url: import.meta.url, bytes: 0 }).catch(() => {});
  await files.keep().catch(() => {});

  return {
    callsTools: /\btools\b/.test(wllama.getChatTemplate() ?? ""),
    stop,
    async generate(body, onData, abortSignal) {
      const request: ChatCompletionParams = JSON.parse(body, withoutImages);
      try {
        await wllama.createChatCompletion({ ...request, stream: true, onData, abortSignal });
      } catch (error) {
        abortSignal.throwIfAborted();
        const failure = streamFailure(messageOf(error));
        if (failure.code === "context_overflow") throw failure;
        throw new Failure("model_failed", `The model in this tab failed: ${messageOf(error)}`);
      }
    },
  };
}

/** wllama waits for ever if its worker cannot fetch or compile the engine, so both are tried here. */
async function workingUrl(wasm: Blob): Promise<string> {
  const url = URL.createObjectURL(new Blob([wasm], { type: "application/wasm" }));
  try {
    await WebAssembly.compileStreaming(fetch(url));
    return url;
  } catch (cause) {
    URL.revokeObjectURL(url);
    throw workerFailure(cause);
  }
}

function withoutImages(_key: string, value: { type?: unknown } | null): unknown {
  return value?.type === "image_url"
    ? { type: "text", text: "(A picture, which this model cannot see.)" }
    : value;
}

function startFailure(log: string[]): Failure {
  const reason = log.find((line) => /error|fail/i.test(line)) ?? log.at(-1);
  const isFileBad = log.some((line) => /error loading model|gguf_init/.test(line));
  if (!isFileBad || log.some((line) => /alloc|out of memory/i.test(line))) {
    const remedy = "If memory is short, choose a smaller model or context window.";
    return new Failure("model_failed", `The model did not start (${reason}). ${remedy}`);
  }
  const message = `The file is cut short, damaged or not a model that llama.cpp runs (${reason}).`;
  return new Failure("bad_model", message);
}

const workerFailure = (cause?: unknown): Failure =>
  new Failure(
    "model_failed",
    "The model's engine did not start. Check that its .wasm file is served, and that the page's Content-Security-Policy has blob: in worker-src and connect-src, and 'wasm-unsafe-eval' in script-src.",
    { cause },
  );
