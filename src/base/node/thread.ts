// Gives a thread the globals of a page's worker, then runs the same file that a page would.

import "./polyfills";
import {
  type MessagePort,
  parentPort,
  type TransferListItem,
  workerData,
} from "node:worker_threads";
import { readAsset } from "./read-asset";

const parent = parentPort as MessagePort;

Object.assign(globalThis, {
  self: globalThis,
  // Emscripten's loaders look for these two.
  location: new URL(workerData),
  WorkerGlobalScope: class {},
  // Without a context, a chart's text is measured by Vega's estimate.
  OffscreenCanvas: class {
    getContext = (): null => null;
  },
  fetch: readAsset,
  postMessage(message: unknown, options?: { transfer?: TransferListItem[] } | null): void {
    parent.postMessage(message, options?.transfer);
  },
  reportError(error: unknown): void {
    throw error;
  },
});

await import(/* @vite-ignore */ workerData);
// Messages wait in the port until it has a listener.
parent.on("message", (event: MessageEvent) => self.onmessage?.(event));
