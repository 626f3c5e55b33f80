// A specification is untrusted, so it is drawn in a worker that can be ended, and shown as an image.
import { untilAborted } from "../../base/abort";
import { askWorker } from "../../base/ask-worker";
import { Failure, messageOf } from "../../base/failure";
import { Queue } from "../../base/queue";
import { isJsonObject } from "../../log/events";
import { MEGABYTE } from "../../workspace/files";
import { linkedFile } from "../../workspace/links";
import type { Snapshot } from "../../workspace/snapshot";
import { type Chart, type Job, partsOf, type Spec } from "./chart";
import workerPath from "./chart-worker?worker&url";

const TIME_LIMIT_MS = 20_000;
const MAX_SPEC_BYTES = 10 * MEGABYTE;
const MAX_DATA_BYTES = 30 * MEGABYTE;
const MAX_KEPT = 20;

/** By the hashes of its files, so that a chart which was checked is not drawn again to be shown. */
const drawn = new Map<string, Chart>();
const queue = new Queue();

/** Rejects with a reason that the chart's author can act on. */
export async function drawChart(
  workspace: Snapshot,
  path: string,
  signal: AbortSignal,
): Promise<Chart> {
  const { hash } = await workspace.require(path);
  const spec = await specAt(workspace, path);
  const sources = await Promise.all(
    urlsIn(spec).map(async (url) => ({ url, ...(await dataFile(workspace, path, url)) })),
  );
  const key = [hash, ...sources.map((each) => each.hash)].join();

  const drawing = queue.run(async () => {
    signal.throwIfAborted();
    const known = drawn.get(key);
    if (known) return known;
    const files: Job["files"] = new Map();
    for (const { url, path, hash } of sources)
      files.set(url, { path, bytes: await workspace.readObject(hash) });
    const chart = await askWorker<Chart>(new URL(workerPath, import.meta.url), {
      code: "bad_chart",
      request: { spec, files } satisfies Job,
      timeMs: TIME_LIMIT_MS,
      advice: "Aggregate the data with code, and chart the result.",
      signal,
    });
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
  if ((await workspace.require(path)).size > MAX_SPEC_BYTES)
    throw invalid(`It is over ${MAX_SPEC_BYTES / MEGABYTE} MB. Put its data in a file.`);
  return parse(await workspace.readText(path));
}

const invalid = (message: string): Failure => new Failure("bad_chart", message);

function parse(text: string): Spec {
  let spec: unknown;
  try {
    spec = JSON.parse(text.replace(/^\uFEFF/, ""));
  } catch (error) {
    throw invalid(`It is not JSON: ${messageOf(error)}.`);
  }
  if (isJsonObject(spec)) return spec;
  throw invalid("A Vega-Lite specification is an object, with data, mark and encoding.");
}

const urlsIn = (spec: Spec): string[] => [
  ...new Set(
    [...partsOf(spec)].flatMap(([key, { url }]) =>
      key === "data" && typeof url === "string" ? url : [],
    ),
  ),
];

async function dataFile(
  workspace: Snapshot,
  chart: string,
  url: string,
): Promise<{ path: string; hash: string }> {
  const file = await linkedFile(workspace, chart, url);
  if (!file)
    throw invalid(
      `Its data, ${JSON.stringify(url.slice(0, 200))}, is not a workspace file. Charts cannot reach the network.`,
    );
  if (file.size > MAX_DATA_BYTES)
    throw invalid(
      `${file.path} is over ${MAX_DATA_BYTES / MEGABYTE} MB. Aggregate it with code, and chart the result.`,
    );
  return file;
}
