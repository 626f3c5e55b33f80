import type { ConversationEvent } from "../../log/events";
import { Snapshot } from "../snapshot";
import type { FileEntry } from "../tree";
import { clashes } from "./incoming";

/** The files as the user has them outside: each as it was when last brought in. */
export async function asImported(
  events: readonly ConversationEvent[],
  empty: Snapshot,
): Promise<Snapshot> {
  const originals = new Map<string, FileEntry>();
  for (const event of events) {
    if (event.type !== "files_changed" || !event.imported) continue;
    const paths = event.changes.map(({ path }) => path);
    // A later import may have put a folder where an earlier one had a file.
    for (const { path } of await clashes([...originals.keys()], paths)) originals.delete(path);
    const brought = new Set(paths);
    for (const { path, ...file } of await new Snapshot(empty.readObject, event.snapshot).list()) {
      if (brought.has(path)) originals.set(path, file);
    }
  }
  return empty.with(Object.fromEntries(originals));
}
