// When a schedule or a heartbeat is next due.
import { Failure, loadFailure, messageOf } from "../../base/failure";
import type { StandingAgentOptions, Trigger } from "./api";

export type Timed = Exclude<Trigger, { kind: "event" }>;

/** Gives the first slot after a time. */
export type NextSlot = (after: number) => number;

export const isTimed = (trigger: Trigger): trigger is Timed => trigger.kind !== "event";

/** Rejects if it is not a schedule that ever comes round. */
export async function slotsOf(trigger: Timed): Promise<NextSlot> {
  if (trigger.kind === "heartbeat") return (after) => after + trigger.everyMinutes * 60_000;
  const { Cron } = await import("croner").catch((cause) => Promise.reject(loadFailure(cause)));
  const { name, cron, timeZone: timezone } = trigger;
  try {
    if (cron.trim().split(/\s+/).length !== 5)
      throw new Error("it must have five fields: minute, hour, day, month and weekday");
    // Its own message for a wrong one speaks of dates.
    new Intl.DateTimeFormat("en", { timeZone: timezone });
    const schedule = new Cron(cron.trim(), { timezone });
    if (!schedule.nextRun()) throw new Error("that day never comes");
    return (after) => schedule.nextRun(new Date(after))?.getTime() ?? Number.POSITIVE_INFINITY;
  } catch (error) {
    const why = messageOf(error).replace(/^CronPattern: |\.$/g, "");
    throw new Failure("bad_input", `The schedule "${name}" cannot use "${cron}": ${why}.`);
  }
}

export async function checkSchedules(agents: readonly StandingAgentOptions[] = []): Promise<void> {
  await Promise.all(agents.flatMap(({ triggers = [] }) => triggers.filter(isTimed).map(slotsOf)));
}
