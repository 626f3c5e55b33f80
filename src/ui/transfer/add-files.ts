import type { Task } from "../../base/pace";
import type { ConversationFiles } from "../../playground";
import { checkFileSize } from "../../workspace/files";
import { hashOf } from "../../workspace/objects";
import { filePath } from "../../workspace/paths";
import { unusedPath } from "../../workspace/unused-path";
import { problemOf } from "../problem";

/** Adds what it can, beside any different file of the same name, and then throws what it refused. */
export async function addFiles(
  files: File[],
  getWorkspace: () => Promise<ConversationFiles>,
  { signal, onProgress }: Task,
): Promise<void> {
  const refusals: string[] = [];
  for (const [index, file] of files.entries()) {
    try {
      const path = filePath(file.name);
      checkFileSize(path, file.size);
      const buffer = await file.arrayBuffer().catch((cause: unknown) => {
        throw new Error(`The browser could not read ${path}.`, { cause });
      });
      const bytes = new Uint8Array(buffer);
      const hash = await hashOf(bytes);
      signal?.throwIfAborted();
      await (await getWorkspace()).attach(async (latest) => ({
        [(await latest.stat(path))?.hash === hash ? path : await unusedPath(latest, path)]: bytes,
      }));
    } catch (error) {
      signal?.throwIfAborted();
      refusals.push(problemOf(error));
    }
    onProgress?.(index + 1, files.length);
  }
  if (refusals.length > 0) throw new Error(refusals.join("\n"));
}
