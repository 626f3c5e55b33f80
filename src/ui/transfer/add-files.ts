import { messageOf } from "../base/failure";
import type { OpenConversation } from "../harness/conversation";
import { checkFileSize } from "../workspace/files";
import { unusedPath } from "../workspace/merge";
import { hashOf } from "../workspace/objects";
import { filePath } from "../workspace/paths";

/** Adds what it can, beside any different file of the same name, and says what it refused. */
export async function addFiles(
  files: File[],
  getConversation: () => Promise<OpenConversation>,
): Promise<string[]> {
  const refusals: string[] = [];
  for (const file of files) {
    try {
      const path = filePath(file.name);
      checkFileSize(path, file.size);
      const buffer = await file.arrayBuffer().catch(() => {
        throw new Error(`${path} could not be read. If it is a folder, add the files inside it.`);
      });
      const bytes = new Uint8Array(buffer);
      const hash = await hashOf(bytes);
      await (await getConversation()).files.change(async (workspace) =>
        (await workspace.stat(path))?.hash === hash
          ? {}
          : { [await unusedPath(workspace, path)]: bytes },
      );
    } catch (error) {
      refusals.push(messageOf(error));
    }
  }
  return refusals;
}
