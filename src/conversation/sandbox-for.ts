// Ties a conversation's sandbox to its log and its storage.

import type { Journal } from "../loop/journal";
import type { Storage } from "../storage/storage";
import { ConversationSandbox, type SandboxOptions } from "./sandbox";

export function sandboxFor(
  journal: Journal,
  storage: Storage,
  parts: Pick<SandboxOptions, "files" | "provider" | "hostTools">,
): ConversationSandbox {
  return new ConversationSandbox({
    ...parts,
    images: {
      read: (id) => storage.heaps.read(id),
      write: (image) => storage.heaps.write(journal.id, image),
    },
    onNotice(text, unavailable) {
      const notice = { type: "sandbox_notice", text, ...(unavailable && { unavailable }) } as const;
      // If the log cannot be written, the next message says so.
      journal.write(() => journal.append("harness", notice)).catch(() => {});
    },
  });
}
