// Models in Cache Storage, which keeps an entry only if its whole body arrives.
import { Failure, messageOf } from "../../base/failure";
import { checkGguf, checkSize, MAGIC } from "./gguf";
import { IN_TAB, type Setup } from "./source";

const MODELS = "fumehood-models";
export const ENGINE_CACHE = "fumehood-model-engine";

export interface StoredModel {
  url: string;
  bytes: number;
}

export async function readStored(url: string): Promise<Blob | undefined> {
  return (await caches.match(url, { cacheName: MODELS }))?.blob();
}

export async function listStored(): Promise<StoredModel[]> {
  if (!(await caches.has(MODELS))) return [];
  const entries = await (await caches.open(MODELS)).keys();
  return Promise.all(
    entries.map(async ({ url }) => ({ url, bytes: (await readStored(url))?.size ?? 0 })),
  );
}

export async function removeStored(url: string): Promise<void> {
  const cache = await caches.open(MODELS);
  await cache.delete(url);
  if ((await cache.keys()).length === 0) await caches.delete(ENGINE_CACHE);
}

export async function eraseStored(): Promise<void> {
  await Promise.all([MODELS, ENGINE_CACHE].map((name) => globalThis.caches?.delete(name)));
}

export async function sizeAt(url: string, signal: AbortSignal): Promise<number> {
  const bytes = lengthOf(await request(url, "HEAD", signal));
  if (bytes === 0) throw downloadFailure(url, "the server does not tell its size");
  checkSize(bytes);
  return bytes;
}

/** Does nothing if the model is stored, or once another tab has stored it. */
export function download(
  url: string,
  signal: AbortSignal,
  onProgress: Setup["onProgress"],
): Promise<void> {
  return navigator.locks.request(`${MODELS}:${url}`, { signal }, async () => {
    if (await readStored(url)) return;
    const response = await request(url, "GET", signal);
    const body = response.body ?? new Blob().stream();
    await store(url, body, lengthOf(response), signal, onProgress);
  });
}

/** Copies a file from disk, which a page cannot open again after a reload. Gives its address. */
export async function storeFile(
  file: File,
  signal: AbortSignal,
  onProgress: Setup["onProgress"],
): Promise<string> {
  const url = `${IN_TAB}/${file.size}-${file.lastModified}/${file.name.replace(/[^\w.-]+/g, "-")}`;
  await store(url, file.stream(), file.size, signal, onProgress);
  return url;
}

async function store(
  url: string,
  body: ReadableStream<Uint8Array<ArrayBuffer>>,
  total: number,
  signal: AbortSignal,
  onProgress: Setup["onProgress"],
): Promise<void> {
  let done = 0;
  let head = new Blob();
  // `put` reports every failure of the body as a network error.
  let refusal: unknown;
  const checked = new TransformStream<Uint8Array<ArrayBuffer>, Uint8Array>({
    async transform(chunk, next) {
      try {
        if (head.size < MAGIC.length) {
          head = new Blob([head, chunk]);
          if (head.size >= MAGIC.length) await checkGguf(head);
        }
        done += chunk.length;
        checkSize(done);
        onProgress?.(done, total);
        next.enqueue(chunk);
      } catch (error) {
        refusal = error;
        throw error;
      }
    },
  });
  const ended = new AbortController();
  const stream = body.pipeThrough(checked, { signal: AbortSignal.any([signal, ended.signal]) });
  try {
    checkSize(total);
    const { quota = Infinity, usage = 0 } = (await navigator.storage?.estimate()) ?? {};
    if (total > quota - usage) throw fullFailure();
    await (await caches.open(MODELS)).put(url, new Response(stream));
  } catch (error) {
    ended.abort();
    signal.throwIfAborted();
    if (refusal || error instanceof Failure) throw refusal ?? error;
    if (error instanceof Error && error.name === "QuotaExceededError") throw fullFailure();
    const message = `The model was cut short, so it was not kept (${messageOf(error)}). Check the network and the free disk space, and try again.`;
    throw new Failure("download", message);
  }
}

async function request(url: string, method: string, signal: AbortSignal): Promise<Response> {
  // The browser's own cache would hold a second copy.
  const response = await fetch(url, { method, signal, cache: "no-store" }).catch(() => {
    signal.throwIfAborted();
    throw downloadFailure(url, "check the network, and that the server allows CORS");
  });
  if (response.ok) return response;
  throw downloadFailure(url, `HTTP ${response.status}; check the address, and that it is public`);
}

const lengthOf = ({ headers }: Response): number => Number(headers.get("content-length"));

const downloadFailure = (url: string, why: string): Failure =>
  new Failure("download", `Could not get the model from ${new URL(url).host}: ${why}.`);

const fullFailure = (): Failure =>
  new Failure(
    "storage_full",
    "The browser has no room for this model. Free some disk space, or remove another model.",
  );
