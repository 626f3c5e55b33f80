// Runs SQL on table files, off the page's thread.

import { askWorker } from "../base/ask-worker";
import { calculatorUrl } from "./calc/engine-path";
import type { SqlRequest } from "./sql";
import workerPath from "./sql-worker?worker&url";
import { sqliteUrl } from "./sqlite/wasm-path";

export { sqlNames, stemOf } from "./sql-names";

const TIME_MS = 60_000;

export async function askSql(
  request: Omit<SqlRequest, "sqlite" | "calculator">,
  signal: AbortSignal,
): Promise<string> {
  return askWorker(new URL(workerPath, import.meta.url), {
    code: "bad_query",
    request: {
      ...request,
      sqlite: sqliteUrl(),
      calculator: calculatorUrl(),
    },
    timeMs: TIME_MS,
    advice: "Ask for less.",
    signal,
  });
}
