import type { ConversationEvent } from "../../log/events";
import { threadOf } from "../../log/thread";

export interface StartingPoint {
  /** The `seq` of the message. */
  at: number;
  message: string;
  pictures?: string[];
  checkCommand?: string;
  rubric?: string;
}

/** One for each message. The usual one is that of the latest goal, or else the first. */
export function startingPoints(log: readonly ConversationEvent[]): {
  all: StartingPoint[];
  usual?: StartingPoint;
} {
  const thread = threadOf(log);
  const goals = thread.filter((event) => event.type === "goal_set");
  const latest = goals.at(-1);
  const all = thread
    .filter((event) => event.type === "user_message")
    .map(({ seq, text, pictures }) => {
      const { checkCommand, rubric } =
        (goals.find((set) => set.seq === seq - 1) ?? latest)?.goal ?? {};
      return { at: seq, message: text, pictures, checkCommand, rubric };
    });
  return { all, usual: all.find(({ at }) => at > (latest?.seq ?? 0)) };
}
