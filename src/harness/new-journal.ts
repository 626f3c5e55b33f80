import type { EventOf } from "../log/events";
import type { Storage } from "../storage/storage";
import { type Changes, Snapshot } from "../workspace/snapshot";
import { Journal } from "./journal";
import { setMemory } from "./memory-switch";

type Settings = Pick<EventOf<"configured">, "sandbox" | "allowedTools" | "role"> & {
  memory?: boolean;
};

/** With its first events appended, and not yet saved. */
export async function newJournal(
  storage: Storage,
  id: string,
  { sandbox, allowedTools, role, memory = true }: Settings,
  files: Changes,
): Promise<Journal> {
  const journal = new Journal(id, storage);
  const edit = await new Snapshot(journal.readObject).edit(files);
  journal.appendQuietly("user", {
    type: "configured",
    sandbox,
    ...(allowedTools && { allowedTools }),
    ...(role && { role }),
  });
  setMemory(journal, memory);
  if (edit)
    journal.appendQuietly(
      "user",
      { type: "files_changed", imported: true, ...edit.change },
      edit.objects,
    );
  return journal;
}
