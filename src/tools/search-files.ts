import * as z from "zod";
import { untilAborted } from "../base/abort";
import { countDown } from "../base/countdown";
import { Failure } from "../base/failure";
import { Queue } from "../base/queue";
import { isDocumentPath } from "../documents/formats";
import { requestOfSavedOutput } from "../log/saved-output";
import { filesUnder } from "./files-under";
import type { Glob, Search, SearchedFile } from "./search-text";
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
    const files = await contentsOf(path, glob, context);
    return inWorker<ToolResult>({ pattern, glob, ignoreCase: ignore_case, files }, context.signal);
  },
});

async function contentsOf(
  path: string,
  glob: string | undefined,
  context: ToolContext,
): Promise<SearchedFile[]> {
  const { files, readText, signal } = context;
  if (requestOfSavedOutput(path) !== undefined) return [{ path, content: await readText(path) }];
  const { own } = await filesUnder(files, path);
  // A document takes long to read, so only those that are wanted are, and one at a time.
  const paths = own.map(({ path }) => path).filter(isDocumentPath);
  const documents = new Set(
    glob && paths.length > 0 ? await inWorker<string[]>({ glob, paths }, signal) : paths,
  );
  const queue = new Queue();
  const contents = own.map(async (file) => {
    if (!isDocumentPath(file.path))
      return { path: file.path, content: await files.readObject(file.hash) };
    if (!documents.has(file.path)) return [];
    const { searchedDocument } = await import("./read-document");
    return queue.run(() => searchedDocument(file, context));
  });
  return (await Promise.all(contents)).flat();
}

/** A regular expression can run for ever, and only a worker can be ended from outside. */
async function inWorker<Result>(search: Search | Glob, stop: AbortSignal): Promise<Result> {
  const { default: SearchWorker } = await import("./search-worker?worker&inline");
  const worker = new SearchWorker();
  let cancel: (() => void) | undefined;
  const result = new Promise<Result>((resolve, reject) => {
    const fail = (message: string): void => reject(new Failure("search", message));
    worker.onmessage = ({ data }: MessageEvent<Result>) => resolve(data);
    worker.onerror = () => fail("The search could not run. The page may not allow workers.");
    cancel = countDown(TIME_LIMIT_MS, () =>
      fail(
        `The search hit its time limit of ${TIME_LIMIT_MS / 1000} s. Use a simpler pattern or a narrower path.`,
      ),
    );
    const contents = "files" in search ? search.files.map(({ content }) => content) : [];
    worker.postMessage(
      search,
      contents.flatMap((content) => (typeof content === "string" ? [] : content.buffer)),
    );
  });
  return untilAborted(result, stop).finally(() => {
    cancel?.();
    worker.terminate();
  });
}
