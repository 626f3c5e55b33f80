import type { Task } from "../../base/pace";
import type { MergeOptions } from "../../conversation/api";
import type { BaseConversation } from "../../conversation/conversation";

export function folder(conversation: BaseConversation) {
  const load = async () => new (await import("./linked-folder")).LinkedFolder(conversation);
  const api = {
    get name() {
      return conversation.journal.savedState.folder?.name;
    },
    open: async (handle: FileSystemDirectoryHandle, task?: Task) =>
      (await load()).open(handle, task),
    pull: async (options?: MergeOptions) => (await load()).sync("pull", options),
    write: async (options?: MergeOptions) => (await load()).sync("write", options),
    load,
  };
  return { api: { folder: api } };
}
