// Leaves a turn as a crash would, but between two calls, so that another can go on with it.
import type { Failure } from "../base/failure";
import { callRecord } from "../log/tool-calls";
import type { Child } from "./extension";
import type { Turns } from "./turns";

interface Worker extends Pick<Child, "journal" | "live"> {
  children: ReadonlyMap<string, Worker>;
}

const withChildren = (root: Worker): Worker[] => [
  root,
  ...[...root.children.values()].flatMap(withChildren),
];

/** A call that waits for a child or for a person has nothing to lose. */
function isInCall({ journal }: Worker): boolean {
  const { open = [], asking } = journal.state.turn ?? {};
  const calls = open.flatMap((each) =>
    each.type === "tool_request" ? callRecord(journal.all, each) : [],
  );
  return asking === undefined && calls.some(({ start, child }) => start && !child);
}

export async function leave(root: Worker, turns: Turns, reason: Failure): Promise<void> {
  while (turns.running) {
    const all = withChildren(root).filter(({ journal }) => !journal.hasFailed);
    const unsaved = all.find(({ journal }) => journal.length > journal.events.length);
    if (unsaved) await unsaved.journal.save().catch(() => {});
    else if (all.some(isInCall)) await root.live.nextChange();
    else {
      for (const { journal } of all) journal.refuse(reason);
      return turns.stop(reason);
    }
  }
}
