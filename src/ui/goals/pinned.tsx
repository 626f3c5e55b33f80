// What stays in sight under the chat: the goal that is under way, and the plan.

import {
  ChevronRight,
  Circle,
  CircleCheck,
  CircleDot,
  ListChecks,
  Pause,
  Play,
  Target,
} from "lucide-react";
import type { ReactNode } from "react";
import type { PlanStep } from "../../log/events";
import { NOTHING_SPENT, tokensSpent } from "../../log/spending";
import type { OpenConversation } from "../../playground";
import { Button, Disclosure } from "../controls";
import { formatDuration } from "../format";
import { Label, useLabel } from "../labels";
import { useConversation } from "../use-conversation";
import { useNow } from "../use-now";

const MARKS = {
  pending: [Circle, "To do"],
  in_progress: [CircleDot, "In progress"],
  completed: [CircleCheck, "Done"],
} as const;

interface Props {
  conversation: OpenConversation;
  onResume?(): void;
}

export function Pinned({ conversation, onResume }: Props): ReactNode {
  const plan = useConversation(conversation, ({ journal }) => journal.savedState.plan) ?? [];
  const hasGoal = useConversation(
    conversation,
    ({ journal }) => (journal.savedState.goal?.status ?? "ended") !== "ended",
  );
  if (plan.length === 0 && !hasGoal) return null;
  return (
    <div className="pinned" part="plan">
      {hasGoal && <GoalBar conversation={conversation} onResume={onResume} />}
      {plan.length > 0 && <Plan steps={plan} />}
    </div>
  );
}

function GoalBar({ conversation, onResume }: Props): ReactNode {
  const label = useLabel();
  const goal = useConversation(conversation, ({ journal }) => journal.savedState.goal);
  const status = useConversation(conversation, ({ status }) => status);
  const steps = useConversation(conversation, (each) => each.goalSpent()?.steps) ?? 0;
  const tokens =
    useConversation(conversation, (each) => tokensSpent(each.goalSpent() ?? NOTHING_SPENT)) ?? 0;
  const now = useNow(1000);
  if (!goal) return null;
  const { limits = {} } = goal;
  const of = (used: number, limit: number | undefined, unit: string): string =>
    label(
      `${used.toLocaleString("en")}${limit === undefined ? "" : ` of ${limit.toLocaleString("en")}`} ${unit}`,
    );
  const isAtWork = goal.status === "active" && status !== "interrupted";
  // The log has the time up to its last event, and a model call adds none while it lasts.
  const since = isAtWork ? now - (conversation.journal.events.at(-1)?.time ?? now) : 0;
  const ms = Math.min(goal.ms + Math.max(0, since), limits.timeMs ?? 0);
  return (
    <section className="goal-bar" aria-label={label("Goal")}>
      <Target />
      <span className="child-doing" title={goal.objective}>
        {goal.objective}
      </span>
      <span className="note">
        {[
          of(steps, limits.steps, "steps"),
          of(tokens, limits.tokens, "tokens"),
          limits.timeMs &&
            label(`${label(formatDuration(ms))} of ${label(formatDuration(limits.timeMs))}`),
        ]
          .filter(Boolean)
          .join(" · ")}
      </span>
      {isAtWork && (
        <Button kind="quiet" icon={Pause} onClick={() => conversation.stop()}>
          Pause
        </Button>
      )}
      {status === "idle" && onResume && (
        <>
          <Button kind="quiet" icon={Play} onClick={onResume}>
            Resume
          </Button>
          {/* If it cannot be saved, the goal stays, and the next message says why. */}
          <Button kind="quiet" onClick={() => conversation.dropGoal().catch(() => {})}>
            End goal
          </Button>
        </>
      )}
    </section>
  );
}

function Plan({ steps }: { steps: readonly PlanStep[] }): ReactNode {
  const label = useLabel();
  const done = steps.filter(({ status }) => status === "completed").length;
  const isFinished = done === steps.length;
  return (
    <Disclosure
      key={String(isFinished)}
      className="step plan"
      openAtFirst={!isFinished}
      summary={
        <>
          <ListChecks />
          <span className="step-title">
            <Label>Plan</Label>
          </span>
          <span className="step-facts" role="status">
            <Label>
              {done} of {steps.length} done
            </Label>
          </span>
          <ChevronRight className="chevron" />
        </>
      }
    >
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <ol aria-label={label("Plan")} tabIndex={0}>
        {[...steps.entries()].map(([at, { step, status }]) => {
          const [Icon, name] = MARKS[status];
          return (
            <li key={at} data-status={status}>
              <Icon role="img" aria-label={label(name)} />
              {step}
            </li>
          );
        })}
      </ol>
    </Disclosure>
  );
}
