import { setMemory } from "../conversation/state-changes";
import { checkedVersion } from "../features/processors/version";
import { AGENT } from "../log/agent-name";
import type { AgentVersion, EventOf, Placement } from "../log/events";
import { Journal } from "../loop/journal";
import type { Storage } from "../storage/storage";
import { type Changes, Snapshot } from "../workspace/snapshot";

type Settings = Pick<EventOf<"configured">, "sandbox" | "allowedTools" | "role"> & {
  memory?: boolean;
  placement?: Placement;
  agent?: AgentVersion;
};

/** With its first events appended, and not yet saved. */
export async function newJournal(
  storage: Storage,
  id: string,
  { sandbox, allowedTools, role, memory = true, placement, agent = {} }: Settings,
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
  if (placement === "inside") journal.appendQuietly("user", { type: "placed", placement });
  const version = await checkedVersion(agent);
  if (Object.keys(version).length > 0)
    journal.appendQuietly("user", { type: "processor_installed", name: AGENT, ...version });
  if (edit)
    journal.appendQuietly(
      "user",
      { type: "files_changed", imported: true, ...edit.change },
      edit.objects,
    );
  return journal;
}
