// Node's side of platform.ts.

import "./node/polyfills";
import { availableParallelism } from "node:os";
import { Failure } from "./failure";
import { readAsset } from "./node/read-asset";
import { ThreadWorker } from "./node/thread-worker";
import type * as page from "./platform";

export const IN_PAGE: boolean = false;

export const requirePage: typeof page.requirePage = (feature, instead) => {
  throw new Failure("needs_browser", `${feature} needs a browser, and this is Node. ${instead}`);
};

export const fetchAsset: typeof page.fetchAsset = readAsset;

export const coreCount: typeof page.coreCount = availableParallelism;

export const setIdleTimeout: typeof page.setIdleTimeout = (task, ms) =>
  setTimeout(task, ms).unref();

export const workerAdvice: typeof page.workerAdvice = () =>
  "Fumehood loads it from its own folder, so leave the package out of any bundle.";

export const startWorker: typeof page.startWorker = (url, name) =>
  new ThreadWorker(url, name) as unknown as Worker;

export const toPack: typeof page.toPack = (parts) => {
  const whole = Buffer.concat(parts);
  const pack = new SharedArrayBuffer(whole.length);
  new Uint8Array(pack).set(whole);
  return pack;
};
