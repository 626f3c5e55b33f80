// Gives a thread the globals of a page's worker, then runs the same file that a page would.

import { Console } from "node:console";
import { readFileSync } from "node:fs";
import { Writable } from "node:stream";
import {
  type MessagePort,
  parentPort,
  type TransferListItem,
  workerData,
} from "node:worker_threads";
import "./polyfills";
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
  // A library's warnings would mix with the process's own output.
  console: new Console(new Writable({ write: (_chunk, _encoding, done) => done() })),
  fetch: readAsset,
  // As much as `node:sqlite` needs, to load its wasm without waiting.
  XMLHttpRequest: class {
    response?: Uint8Array;
    open(_method: string, url: string): void {
      this.response = readFileSync(new URL(url));
    }
    send(): void {}
  },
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
