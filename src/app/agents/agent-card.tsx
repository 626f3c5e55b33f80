import { type ReactNode, useCallback, useEffect, useState, useSyncExternalStore } from "react";
import type { OpenPlayground } from "../../playground";
import { clockId, slotsOf } from "../../playground";
import type { FiringRecord } from "../../storage/trigger-records";
import { Button, Checkbox } from "../../ui/controls";
import { formatDate, plural } from "../../ui/format";
import { useHeld } from "../../ui/standing/use-held";
import { useLoaded } from "../../ui/use-loaded";
import { linkTo } from "../route";
import type { Agent, AgentTrigger } from "./agent-schema";
import { saveAgent } from "./agents";
import { describeCron } from "./simple-cron";

const PAGES = ["Chat", "Memory", "Connections", "Permissions", "Edit", "Delete"] as const;
export type Page = (typeof PAGES)[number];

const RESULTS: Record<NonNullable<FiringRecord["result"]>, string> = {
  done: "finished",
  silent: "nothing to report",
  stopped: "stopped",
  limit: "reached its budget",
  blocked: "blocked",
  failed: "failed",
  interrupted: "interrupted",
};

interface Props {
  playground: OpenPlayground;
  agent: Agent;
  canRun: boolean;
  attempt(action: () => Promise<unknown>): void;
  onOpen(page: Page): void;
  onLeave(): void;
}

export function AgentCard(props: Props): ReactNode {
  const { playground, agent } = props;
  const { name, actsAs, triggers } = agent;
  const { onChange } = playground.triggers.firings.records;
  const [changes, setChanges] = useState(0);
  useEffect(() => onChange.add(() => setChanges((count) => count + 1)), [onChange]);
  // A new day ends a pause, and changes no record.
  const isPaused = useSyncExternalStore(playground.triggers.onPausedChange.add, () =>
    playground.triggers.paused.includes(name),
  );
  const { value: spending } = useLoaded(
    useCallback(
      () => playground.triggers.spending(agent.name),
      [playground, agent, changes, isPaused],
    ),
  );
  return (
    <article className="connection" aria-label={name}>
      <h3>
        {name}{" "}
        <span className="note">
          {actsAs === "user"
            ? "acts on your behalf, with your connections"
            : "acts as itself, with its own connections"}
        </span>
      </h3>
      {spending && (triggers.length > 0 || spending.tokens > 0) && (
        <p className={isPaused ? "check-result bad" : "note"}>
          Spent unattended today: {spending.tokens.toLocaleString("en")} of{" "}
          {plural(spending.dailyTokens, "token")}.
          {isPaused && " It is paused until tomorrow. To go on now, raise the budget under Edit."}
        </p>
      )}
      {triggers.map((trigger) => (
        <TriggerRow key={trigger.name} {...props} {...{ trigger, changes, isPaused }} />
      ))}
      <div className="connection-actions">
        {PAGES.filter((page) => page !== "Connections" || actsAs === "itself").map((page) => (
          <Button
            key={page}
            kind={page === "Chat" ? "plain" : "quiet"}
            onClick={() => props.onOpen(page)}
          >
            {page}
          </Button>
        ))}
      </div>
    </article>
  );
}

function TriggerRow(
  props: Props & { trigger: AgentTrigger; changes: number; isPaused: boolean },
): ReactNode {
  const { playground, agent, trigger, changes, isPaused, canRun, attempt, onLeave } = props;
  const { firings } = playground.triggers;
  const { next, last } =
    useLoaded(
      useCallback(async () => {
        const clock = await firings.records.get("clock", clockId(agent.name, trigger));
        const last = (await firings.of(agent.name)).findLast(
          (each) => each.trigger === trigger.name,
        );
        return { next: clock && (await slotsOf(trigger))(clock.upTo), last };
      }, [firings, agent, trigger, changes]),
    ).value ?? {};
  const isHeld = useHeld(playground.inbox).some(({ root }) => root.id === last?.conversation);
  const meanwhile = isPaused && last?.state === "due" ? "waits for the budget" : "running";
  const outcome = last?.result ? RESULTS[last.result] : isHeld ? "waits for you" : meanwhile;

  const switchTo = (on: boolean): Promise<void> =>
    saveAgent({
      ...agent,
      triggers: agent.triggers.map((each) => (each === trigger ? { ...each, on } : each)),
    });
  return (
    <div className="trigger-row">
      <Checkbox
        checked={trigger.on}
        hint={
          trigger.kind === "schedule"
            ? describeCron(trigger.cron)
            : `Checks every ${plural(trigger.everyMinutes, "minute")}`
        }
        onChange={(on) => attempt(() => switchTo(on))}
      >
        {trigger.name}
      </Checkbox>
      <Button
        kind="quiet"
        aria-label={`Run ${trigger.name} now`}
        disabled={!trigger.on || !canRun || isPaused}
        onClick={() => attempt(() => playground.triggers.fire(agent.name, trigger.name))}
      >
        Run now
      </Button>
      <p className="note">
        {trigger.on ? next && !isPaused && `Next: ${formatDate(next)}. ` : "Off. "}
        {last && `Last: ${formatDate(last.time)}, `}
        {last &&
          (last.result === "silent" || outcome === meanwhile ? (
            outcome
          ) : (
            <a href={linkTo(last.conversation)} onClick={onLeave}>
              {outcome}
            </a>
          ))}
        {last?.tokens !== undefined && ` · ${plural(last.tokens, "token")}`}
      </p>
    </div>
  );
}
