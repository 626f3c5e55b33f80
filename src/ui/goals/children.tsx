// Subagents and verifiers, as their parent's chat shows them.

import { Bot, ScanSearch } from "lucide-react";
import { createContext, type ReactNode, use, useCallback, useMemo } from "react";
import type { EventOf } from "../../log/events";
import { type Spent, spentSince, tokensSpent } from "../../log/spending";
import { callRecords } from "../../log/tool-calls";
import type { OpenConversation } from "../../playground";
import { describeCall } from "../chat/describe-call";
import { ChildMemoryCall, WRITES_MEMORY } from "../chat/memory-marks";
import { Button, Spinner } from "../controls";
import { plural } from "../format";
import { type Labeller, useLabel } from "../labels";
import { useConversation } from "../use-conversation";
import { useLoaded } from "../use-loaded";

export type ChildStart = EventOf<"child_start">;

const NAMES = { subagent: "Subagent", verifier: "Verifier", attempt: "Attempt", trial: "Trial" };

const FINISHED = "Finished";

export const ShowChild = createContext<(child: OpenConversation, title: string) => void>(() => {});

/** It is logged a moment before it exists. One that is at work is at hand; any other is looked up. */
export function useChild(
  parent: OpenConversation,
  { key }: ChildStart,
): { child?: OpenConversation; isGone: boolean } {
  const atWork = useConversation(parent, ({ children }) => children.get(key));
  const status = useConversation(parent, ({ status }) => status);
  const isElsewhere = useConversation(
    parent,
    ({ otherWriters, journal }) => otherWriters.writing && journal.events.length,
  );
  const { value, error } = useLoaded(
    useCallback(
      async () => atWork ?? parent.child(key),
      [parent, key, atWork, status, isElsewhere],
    ),
  );
  return { child: atWork ?? value, isGone: error !== undefined && status !== "running" };
}

/** What it is doing, or how it ended, in a few words. */
export function describeChild({ journal, status }: OpenConversation, label: Labeller): string {
  const { turn, goal, outcome } = journal.savedState;
  const [request] = turn?.open ?? [];
  if (status === "waiting") return label("Waiting for your approval");
  if (status === "interrupted") return label("Interrupted");
  if (status === "running")
    return request?.type === "tool_request"
      ? describeCall(request, label).title
      : label(goal && !turn ? "Being verified" : "Thinking");
  const ending = goal?.outcome ?? outcome;
  return label(ending?.error?.message ?? (ending?.status === "done" ? FINISHED : "Stopped"));
}

/** A trial's turn is only one of the things that it tries. */
function describeTrial(tried: EventOf<"agent_tried"> | undefined, isOver: boolean): string {
  if (!tried) return isOver ? "Stopped" : "Running your cases";
  const [first, ...others] = tried.findings.filter(({ passed }) => !passed);
  if (!first) return "Passed";
  return `Failed “${first.name}”${others.length > 0 ? ` and ${others.length} more` : ""}`;
}

export function ChildRow({
  parent,
  start,
  tried,
}: {
  parent: OpenConversation;
  start: ChildStart;
  tried?: EventOf<"agent_tried">;
}): ReactNode {
  const label = useLabel();
  const show = use(ShowChild);
  const { child, isGone } = useChild(parent, start);
  const described = useConversation(child, (each) => describeChild(each, label));
  const isHeld = useConversation(child, ({ journal }) => journal.savedState.turn?.isHeld);
  const isOver = useConversation(
    parent,
    ({ journal }) => !journal.savedState.turn?.open.some(({ seq }) => seq === start.request),
  );
  const isTried = start.role === "trial" && (tried !== undefined || described === label(FINISHED));
  const doing = isTried
    ? label(describeTrial(tried, isOver === true))
    : isHeld && isOver
      ? label("Left unanswered")
      : described;
  const isAtWork = useConversation(child, ({ status }) => status === "running");
  const total = useConversation(child, ({ journal }) => journal.savedState.spent);
  // A fork's total begins with its parent's.
  const spent = total && spentSince(parent.journal.stateAt(start.at ?? 0).spent, total);
  const name = label(NAMES[start.role]);
  return (
    <>
      <div className="child-row">
        {isAtWork ? <Spinner /> : start.role === "verifier" ? <ScanSearch /> : <Bot />}
        <span className="child-doing">
          {name}:{" "}
          {isGone ? label("its steps are not in this browser") : (doing ?? label("Starting"))}
        </span>
        <span className="note">{describeCost(start.model, spent, label)}</span>
        {child && (
          <Button
            kind="quiet"
            aria-label={`Open ${start.title}`}
            onClick={() => show(child, start.title)}
          >
            Open
          </Button>
        )}
      </div>
      <ChildMemory parent={parent} start={start} />
    </>
  );
}

/** What a child and its own children did to memory, which outlasts them all. */
export function ChildMemory({
  parent,
  start,
}: {
  parent: OpenConversation;
  start: ChildStart;
}): ReactNode {
  const { child } = useChild(parent, start);
  const length = useConversation(child, ({ journal }) => journal.events.length);
  const calls = useMemo(
    () => [...callRecords(child?.journal.events.slice(start.at, length) ?? []).values()],
    [child, start, length],
  );
  if (!child) return null;
  return calls.map((call) =>
    call.child ? (
      <ChildMemory key={call.request.seq} parent={child} start={call.child} />
    ) : (
      WRITES_MEMORY.includes(call.request.name) &&
      call.result?.failed === false && (
        <ChildMemoryCall
          key={call.request.seq}
          conversation={child.id}
          call={call}
          by={NAMES[start.role]}
        />
      )
    ),
  );
}

export function describeCost(
  model: string | undefined,
  spent: Spent | undefined,
  label: Labeller,
): string {
  const counts = spent ? [plural(spent.steps, "step"), plural(tokensSpent(spent), "token")] : [];
  return [...(model ? [model] : []), ...counts.map((count) => label(count))].join(" · ");
}
