import type { Task } from "../../base/pace";
import { writtenBytes } from "../../base/streams";
import { checkStream } from "../../conversation/checks";
import type { BaseConversation } from "../../conversation/conversation";

export function archive({ journal, scope }: BaseConversation) {
  async function exportTo(stream: WritableStream<Uint8Array>, task: Task = {}): Promise<void> {
    checkStream(stream);
    return (await import("./export")).exportConversation(journal, scope.storage, stream, task);
  }
  const exportBytes = (task?: Task): Promise<Uint8Array> =>
    writtenBytes((stream) => exportTo(stream, task));
  return { api: { export: exportBytes, exportTo } };
}
