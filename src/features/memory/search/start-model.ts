import runtimePath from "onnxruntime-web/ort-wasm-simd-threaded.wasm?url&no-inline";
import { Download } from "../../../base/download";
import { startWorker, workerAdvice } from "../../../base/platform";
import workerPath from "./embedding-worker?worker&url";
import { type Embed, MAX_CHARACTERS, MODEL, type Reply, type Request } from "./model";

/** Downloads the model and runs it in a worker, until `signal` aborts. */
export async function startModel(
  baseURL: string,
  signal: AbortSignal,
  onProgress: (done: number, total: number) => void,
): Promise<Embed> {
  const folder = new URL(baseURL.replace(/\/?$/, "/"), location.href);
  const inFolder = (path: string): string => new URL(path, folder).href;
  const workerUrl = new URL(workerPath, import.meta.url);
  const download = new Download(MODEL.cache, signal, onProgress);
  const [tokenizer, tokenizerConfig, weights, runtime] = await Promise.all([
    download.get({ url: inFolder("tokenizer.json"), bytes: 711_661 }),
    download.get({ url: inFolder("tokenizer_config.json"), bytes: 366 }),
    download.get({
      url: inFolder("onnx/model_quantized.onnx"),
      bytes: 22_972_370,
      sha256: MODEL.sha256,
    }),
    download.get({ url: new URL(runtimePath, import.meta.url).href, bytes: 14_848_852 }),
    // For the service worker to serve offline.
    download.get({ url: workerUrl.href, bytes: 100_000 }),
  ]);
  const ask = connect(workerUrl, signal);
  await ask({ tokenizer, tokenizerConfig, weights, runtime });
  // Without room to store it the model still works, and is downloaded again next time.
  await download.keep().catch(() => {});
  return (text) => ask(text.slice(0, MAX_CHARACTERS));
}

function connect(url: URL, signal: AbortSignal): (request: Request) => Promise<Float32Array> {
  signal.throwIfAborted();
  const worker = startWorker(url, "embedding");
  const waiting: ((reply: Reply) => void)[] = [];
  let ended: Reply | undefined;

  const end = (error: string): void => {
    ended = { error };
    worker.terminate();
    for (const settle of waiting.splice(0)) settle(ended);
  };
  worker.onmessage = ({ data }: MessageEvent<Reply>) => waiting.shift()?.(data);
  worker.onerror = ({ message }) => {
    end(`its worker at ${url} did not run. ${message || workerAdvice(url)}`);
  };
  signal.addEventListener("abort", () => end("it was stopped."));

  return async (request) => {
    worker.postMessage(request);
    const reply = ended ?? (await new Promise<Reply>((settle) => waiting.push(settle)));
    if ("error" in reply) throw new Error(reply.error);
    return reply.vector;
  };
}
