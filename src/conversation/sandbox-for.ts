// Ties a conversation's sandbox to its log and its storage.

import { RELAY } from "../features/processors/relay";
import type { Journal } from "../loop/journal";
import type { Tools } from "../loop/tools/toolbox";
import type { Storage } from "../storage/storage";
import { ConversationSandbox, type SandboxOwner } from "./sandbox";

export function sandboxFor(
  journal: Journal,
  storage: Storage,
  { tools, ...parts }: Pick<SandboxOwner, "files" | "provider"> & { tools(): Tools },
): ConversationSandbox {
  return new ConversationSandbox({
    ...parts,
    images: {
      read: (id) => storage.images.read(id),
      write: (image) => storage.images.write(journal.id, image),
    },
    hostTools: () => [
      ...tools().all.flatMap(({ name, reach }) => (reach === "host" ? name : [])),
      ...(journal.state.processors.agent.placement === "inside" ? [RELAY] : []),
    ],
    onNotice(text, unavailable) {
      const notice = { type: "sandbox_notice", text, ...(unavailable && { unavailable }) } as const;
      // If the log cannot be written, the next message says so.
      journal.write(() => journal.append("harness", notice)).catch(() => {});
    },
  });
}
