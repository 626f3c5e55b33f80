import type { CallRecord } from "../log/tool-calls";
import { cutOff, INTERRUPTED, openCalls } from "../loop/recovery";
import { isUnattended } from "../loop/tools/held";
import type { Turn } from "./extension";

/** Gets an interrupted turn, or an interrupted or paused goal, ready to go on. */
export function resumeWork(context: Turn): void {
  const { journal } = context;
  const { goal, turn } = journal.state;
  // A turn that began while the goal was paused is not the goal's.
  if (goal?.status === "active" || (goal?.status === "paused" && !turn))
    journal.appendQuietly("user", { type: "goal_resumed" });
  // The wait is not time spent, and a question that is not held went with whoever asked it.
  const wasAsking = turn?.asking !== undefined && !isUnattended(context);
  if (turn?.isHeld || turn?.isUnattended || wasAsking)
    journal.appendQuietly("harness", { type: "turn_resumed" });
  settleInterrupted(context);
}

/** Leaves open only the calls that are safe to carry out again. */
export function settleInterrupted({ journal, setup, tools }: Turn): void {
  const mayRunAgain = ({ request, start, hostCalls }: CallRecord): boolean => {
    if (request.parent !== undefined) return false;
    if (!start) return true;
    const tool = tools().all.find(({ name }) => name === request.name);
    if (!tool?.runsCode) return tool !== undefined && !tool.isHost;
    const provider = tool.language
      ? setup.python
      : setup.sandboxes.find(({ name }) => name === start.sandbox);
    return provider?.network === false && !hostCalls.some((call) => call.start);
  };
  for (const record of openCalls(journal, journal.events)) {
    if (!mayRunAgain(record)) journal.append("harness", cutOff(record, INTERRUPTED));
  }
}
