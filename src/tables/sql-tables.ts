// Runs SQL on table files, off the page's thread.
import wasmPath from "sql.js/dist/sql-wasm-browser.wasm?url&no-inline";
import { askWorker } from "../base/ask-worker";
import { calculatorUrl } from "./calc/engine-path";
import type { SqlRequest } from "./sql";
import workerPath from "./sql-worker?worker&url";

export { sqlNames } from "./sql";

const TIME_MS = 60_000;

export async function askSql(
  request: Omit<SqlRequest, "wasm" | "calculator">,
  signal: AbortSignal,
): Promise<string> {
  return askWorker(new URL(workerPath, import.meta.url), {
    code: "bad_query",
    request: {
      ...request,
      wasm: new URL(wasmPath, import.meta.url).href,
      calculator: calculatorUrl(),
    },
    timeMs: TIME_MS,
    advice: "Ask for less.",
    signal,
  });
}
