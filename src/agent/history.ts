// The log as the model knows it. Only a compaction, a filed message or a withdrawal of memory
// changes what came before.

import type { ConversationEvent } from "../log/events";
import { threadOf } from "../log/thread";
import { isWithdrawal } from "../log/withdrawn";
import { type History, newReader, type Reader, type RolePrompts } from "./history-reader";

export type { History, RolePrompts };

/** By the last event that each has taken, so that a step reads only what the one before added. */
const readers = new WeakMap<ConversationEvent, Reader>();

const changesThePast = (event: ConversationEvent): boolean =>
  event.type === "rewind" ||
  isWithdrawal(event) ||
  (event.type === "files_changed" && event.filed !== undefined);

export function readHistory(
  log: readonly ConversationEvent[],
  isSmall = false,
  prompts: RolePrompts = {},
): History {
  const at = log.findLastIndex((event) => readers.has(event) || changesThePast(event));
  const [known, last] = [log[at], log.at(-1)];
  const earlier = known && readers.get(known);
  const unread = earlier ? log.slice(at + 1) : threadOf(log);
  const reader =
    earlier ?? newReader(log, filedMessages(unread), unread.findLast(isWithdrawal)?.seq);
  if (known) readers.delete(known);
  for (const event of unread) reader.take(event);
  if (last) readers.set(last, reader);
  return reader.history(log, isSmall, prompts);
}

/** By the message's `seq`, the file that holds it. */
function filedMessages(thread: readonly ConversationEvent[]): Map<number, string | undefined> {
  return new Map(
    thread.flatMap((event) =>
      event.type === "files_changed" && event.filed ? [[event.filed, event.changes[0]?.path]] : [],
    ),
  );
}
