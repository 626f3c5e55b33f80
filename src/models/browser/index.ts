// All that is loaded before a model in the tab is first used.

import { Failure, loadFailure } from "../../base/failure";
import { requirePage } from "../../base/platform";
import type { ModelOptions } from "../model";
import { chatFetch } from "./chat-fetch";
import { CONTEXT_WINDOW, DEFAULT_SOURCE, IN_TAB, nameOf, type Setup, sourceUrl } from "./source";

export interface BrowserModelOptions {
  /** A GGUF file, or its address. Qwen3.5 0.8B from huggingface.co by default. */
  source?: string | URL | Blob;
  contextWindow?: number;
  /** Bytes downloaded. `total` is 0 if the server does not tell. */
  onProgress?(done: number, total: number): void;
}

export interface BrowserModel extends ModelOptions {
  /** Bytes still to download: 0 once the model is stored. */
  downloadSize(options?: { signal?: AbortSignal }): Promise<number>;
  /** Downloads and starts the model, which the first request otherwise does. */
  load(options?: { signal?: AbortSignal }): Promise<{ callsTools: boolean }>;
  /** Stops the model and deletes its download. */
  remove(): Promise<void>;
}

function runner(): Promise<typeof import("./runner")> {
  requirePage("browserModel()", "Use a model server.");
  return import("./runner").catch((cause) => Promise.reject(loadFailure(cause)));
}

export function browserModel(options: BrowserModelOptions = {}): BrowserModel {
  const { source = DEFAULT_SOURCE, contextWindow = CONTEXT_WINDOW, onProgress } = options;
  if (!Number.isInteger(contextWindow) || contextWindow < 1) {
    throw new Failure("bad_option", "contextWindow must be a whole number above 0.");
  }
  return modelFor({
    source: source instanceof Blob ? source : sourceUrl(source),
    contextWindow,
    onProgress,
    mayDownload: true,
  });
}

/** Never downloads, so that a model that the browser has evicted does not come back unasked. */
export const storedModel = (source: string, contextWindow: number = CONTEXT_WINDOW): BrowserModel =>
  modelFor({ source, contextWindow, mayDownload: false });

function modelFor(setup: Setup): BrowserModel {
  const never = new AbortController().signal;
  return {
    baseURL: IN_TAB,
    name: nameOf(setup.source),
    api: "chat",
    contextWindow: setup.contextWindow,
    small: true,
    fetch: chatFetch(async (...request) => (await runner()).generate(setup, ...request)),
    downloadSize: async ({ signal = never } = {}) =>
      (await runner()).downloadSize(setup.source, signal),
    load: async ({ signal = never } = {}) => (await runner()).load(setup, signal),
    remove: async () => (await runner()).remove(setup.source),
  };
}
