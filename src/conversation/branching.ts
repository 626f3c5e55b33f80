// Going on from an earlier point, in a new conversation or in this one.

import { Failure, messageOf } from "../base/failure";
import { effectsAfter } from "../log/effects";
import type { ConversationEvent } from "../log/events";
import { threadOf } from "../log/thread";
import { Journal, type Unsaved } from "../loop/journal";
import { abandonInterrupted, endTurn } from "../loop/turn-end";
import type { Storage } from "../storage/storage";
import type { ConversationFiles } from "./files";
import { keepMemory, leaveGoal } from "./state-changes";

/** The fork's journal, with its first events appended and not yet saved. */
export function forkedJournal(
  parent: Journal,
  at: number,
  storage: Storage,
  { id = crypto.randomUUID() as string, knownUpTo = parent.events.length } = {},
): Journal {
  const journal = new Journal(id, storage, { journal: parent, at });
  const effects = effectsAfter(parent.events, at, knownUpTo);
  journal.appendQuietly("user", { type: "forked", ...(effects.length > 0 && { effects }) });
  // Attempts belong to the original, and a fork must not go on with them.
  leaveGoal(journal, journal.state.goal?.children.length ? "ended" : "paused");
  closeTurnAt(journal, parent.events, at, "The conversation was forked during this turn.");
  keepMemory(journal, parent.savedState);
  return journal;
}

/** A fork from the end, with the events that a server did not take. None of its calls runs again. */
export function rescuedJournal(parent: Journal, unsaved: Unsaved, storage: Storage): Journal {
  const at = parent.events.length;
  const journal = new Journal(crypto.randomUUID(), storage, { journal: parent, at });
  const { events, objects, error } = unsaved;
  // What had only been logged as starting never did.
  const end = events.findIndex(({ type }) => type === "tool_start" || type === "model_start");
  for (const event of end < 0 ? events : events.slice(0, end))
    journal.appendQuietly(event.author, event, objects);
  journal.appendQuietly("user", { type: "forked", cutOff: messageOf(error) });
  leaveGoal(journal, "ended");
  if (journal.state.turn)
    endTurn(
      journal,
      new Failure("interrupted", "The server did not take the rest of this turn."),
      journal.all,
    );
  return journal;
}

/** The journal must be locked for writing, with no turn running. */
export function rewind(journal: Journal, files: ConversationFiles, to: number): Promise<void> {
  return files.exclusively(async (latest) => {
    const edit = await latest.edit(await latest.changesTo(files.after(to)));
    const before = journal.state;
    abandonInterrupted(journal);
    journal.appendQuietly("user", { type: "rewind", to, ...edit?.change }, edit?.objects);
    leaveGoal(journal, "paused");
    closeTurnAt(journal, journal.events, to, "The conversation was rewound into this turn.");
    keepMemory(journal, before);
  });
}

/** What was open at that point gets a result, so that it never runs again. */
function closeTurnAt(
  journal: Journal,
  log: readonly ConversationEvent[],
  at: number,
  reason: string,
): void {
  if (!journal.state.turn) return;
  const next = log[at];
  // After its last reply, a turn lacks only its `turn_end`, so copy that.
  if (next?.type === "turn_end" && next.author === "agent")
    journal.appendQuietly("harness", { type: "turn_end", outcome: next.outcome });
  else endTurn(journal, new Failure("interrupted", reason), threadOf(log, at));
}
