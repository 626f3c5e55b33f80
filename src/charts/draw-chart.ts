// A specification is untrusted, so it is drawn in a worker that can be ended, and shown as an image.

import { untilAborted } from "../base/abort";
import { askWorker } from "../base/ask-worker";
import { Queue } from "../base/queue";
import { calculatorUrl } from "../tables/calc/engine-path";
import { findJournals, readJournals } from "../tables/sqlite/journals";
import { sqliteUrl } from "../tables/sqlite/wasm-path";
import { linkedFile } from "../workspace/links";
import type { Snapshot } from "../workspace/snapshot";
import type { Chart, Job, Spec } from "./chart";
import workerPath from "./chart-worker?worker&url";
import { checkedData, checkSpecSize, parseSpec, urlsIn } from "./job";

const TIME_LIMIT_MS = 20_000;
const MAX_KEPT = 20;

/** By the hashes of its files, so that a chart which was checked is not drawn again to be shown. */
const drawn = new Map<string, Chart>();
const queue = new Queue();

/** Rejects with a reason that the chart's author can act on. */
export const drawJob = (job: Job, signal: AbortSignal): Promise<Chart> =>
  askWorker<Chart>(new URL(workerPath, import.meta.url), {
    code: "bad_chart",
    request: { ...job, calculator: calculatorUrl(), sqlite: sqliteUrl() },
    timeMs: TIME_LIMIT_MS,
    advice: "Aggregate the data with code, and chart the result.",
    signal,
  });

export async function drawChart(
  workspace: Snapshot,
  path: string,
  signal: AbortSignal,
): Promise<Chart> {
  const { hash } = await workspace.require(path);
  const spec = await specAt(workspace, path);
  const sources = await Promise.all(
    urlsIn(spec).map(async (url) => {
      const file = checkedData(url, await linkedFile(workspace, path, url));
      return { url, ...file, beside: await findJournals(workspace, file.path) };
    }),
  );
  const key = [hash, ...sources.map((each) => [each.hash, each.beside])].join();

  const drawing = queue.run(async () => {
    signal.throwIfAborted();
    const known = drawn.get(key);
    if (known) return known;
    const files: Job["files"] = new Map();
    for (const { url, path, hash, beside } of sources) {
      const journals = await readJournals(workspace, beside);
      files.set(url, { path, bytes: await workspace.readObject(hash), journals });
    }
    const chart = await drawJob({ spec, files }, signal);
    drawn.set(key, chart);
    for (const old of [...drawn.keys()].slice(0, -MAX_KEPT)) drawn.delete(old);
    return chart;
  });
  return untilAborted(drawing, signal);
}

/** The workspace files that a chart draws. None, if it cannot be read. */
export async function dataPathsOf(workspace: Snapshot, path: string): Promise<string[]> {
  try {
    const urls = urlsIn(await specAt(workspace, path));
    const files = await Promise.all(urls.map((url) => linkedFile(workspace, path, url)));
    return files.flatMap((file) => file?.path ?? []);
  } catch {
    return [];
  }
}

async function specAt(workspace: Snapshot, path: string): Promise<Spec> {
  checkSpecSize((await workspace.require(path)).size);
  return parseSpec(await workspace.readText(path));
}
