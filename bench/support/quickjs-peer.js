import { copyFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { bundlePage } from "./page-module.js";

const fileOf = (specifier) => fileURLToPath(import.meta.resolve(specifier));

/** The peer and its file system import Node's modules, so a browser needs stand-ins. */
const STAND_INS = {
  buffer: "buffer/index.js",
  events: "events/events.js",
  fs: "unenv/mock/proxy-cjs",
  path: "path-browserify",
  process: "process/browser.js",
  querystring: "unenv/node/querystring",
  stream: "readable-stream/lib/ours/browser.js",
  url: "unenv/node/url",
  cluster: "unenv/mock/empty",
  crypto: "unenv/mock/empty",
};

export async function bundlePeer() {
  const standIns = {
    name: "stand-ins",
    resolveId(source) {
      const name = source.replace(/^node:/, "");
      return Object.hasOwn(STAND_INS, name) ? fileOf(STAND_INS[name]) : undefined;
    },
  };
  await bundlePage("quickjs-peer-worker", {
    plugins: [standIns],
    transform: { inject: { Buffer: ["buffer", "Buffer"], process: "process" } },
  });
  const wasm = fileOf("@jitl/quickjs-wasmfile-release-sync/wasm");
  copyFileSync(wasm, "dist/bench/emscripten-module.wasm");
}
