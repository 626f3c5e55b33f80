import * as z from "zod";
import { untilAborted } from "../base/abort";
import { countDown } from "../base/countdown";
import { Failure } from "../base/failure";
import { requestOfSavedOutput } from "../log/saved-output";
import { toBytes } from "../workspace/files";
import { filesUnder } from "./files-under";
import type { Search } from "./search-text";
import { builtInTool, type ToolContext, type ToolResult } from "./tool";

const TIME_LIMIT_MS = 10_000;

export const searchFiles = builtInTool({
  name: "search_files",
  description: "Find the lines that match a regular expression, as path:line: text.",
  input: z.object({
    pattern: z.string().describe("A JavaScript regular expression"),
    path: z.string().optional().describe("A file or folder; the whole workspace by default"),
    glob: z.string().optional().describe('Only files like this, such as "*.ts"'),
    ignore_case: z.boolean().optional(),
  }),
  async run({ pattern, path = "", glob, ignore_case = false }, context) {
    const files = await contentsOf(path, context);
    return searchInWorker({ pattern, glob, ignoreCase: ignore_case, files }, context.signal);
  },
});

async function contentsOf(
  path: string,
  { files, readText }: ToolContext,
): Promise<Search["files"]> {
  if (requestOfSavedOutput(path) !== undefined)
    return [{ path, bytes: toBytes(await readText(path)) }];
  const { own } = await filesUnder(files, path);
  return Promise.all(
    own.map(async ({ path, hash }) => ({ path, bytes: await files.readObject(hash) })),
  );
}

/** A regular expression can run for ever, and only a worker can be ended from outside. */
async function searchInWorker(search: Search, stop: AbortSignal): Promise<ToolResult> {
  const { default: SearchWorker } = await import("./search-worker?worker&inline");
  const worker = new SearchWorker();
  let cancel: (() => void) | undefined;
  const result = new Promise<ToolResult>((resolve, reject) => {
    const fail = (message: string): void => reject(new Failure("search", message));
    worker.onmessage = ({ data }: MessageEvent<ToolResult>) => resolve(data);
    worker.onerror = () => fail("The search could not run. The page may not allow workers.");
    cancel = countDown(TIME_LIMIT_MS, () =>
      fail(
        `The search hit its time limit of ${TIME_LIMIT_MS / 1000} s. Use a simpler pattern or a narrower path.`,
      ),
    );
    worker.postMessage(
      search,
      search.files.map(({ bytes }) => bytes.buffer),
    );
  });
  return untilAborted(result, stop).finally(() => {
    cancel?.();
    worker.terminate();
  });
}
