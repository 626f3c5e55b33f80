import type { ConversationEvent } from "../../log/events";
import { threadOf } from "../../log/thread";
import { readStored } from "../../storage/read-stored";
import type { Storage } from "../../storage/storage";
import { isSecretPath } from "../../workspace/secrets";
import { type ListedFile, Snapshot } from "../../workspace/snapshot";

export interface PastFiles {
  list: ListedFile[];
  read(file: ListedFile): Promise<Uint8Array>;
}

/** What another conversation may copy: no secret, and nothing that was written while memory was off. */
export async function pastFiles(
  log: readonly ConversationEvent[],
  storage: Storage,
): Promise<PastFiles> {
  const at = (hash?: string): Snapshot => new Snapshot((each) => readStored(storage, each), hash);
  const withheld = new Set<string>();
  let [isOn, latest] = [true, at()];
  for (const event of threadOf(log)) {
    if (event.type === "memory_set") isOn = event.on;
    if (!("snapshot" in event) || !event.snapshot) continue;
    latest = at(event.snapshot);
    if (!isOn && "changes" in event) for (const { path } of event.changes ?? []) withheld.add(path);
  }
  return {
    list: (await latest.list()).filter(({ path }) => !withheld.has(path) && !isSecretPath(path)),
    read: ({ hash }) => latest.readObject(hash),
  };
}
