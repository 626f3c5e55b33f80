import { Columns3 } from "lucide-react";
import { lazy, type ReactNode, use, useState } from "react";
import type { GoalState } from "../../log/goal-state";
import { spentSince } from "../../log/spending";
import type { OpenConversation } from "../../playground";
import { Button, Spinner } from "../controls";
import { Dialog } from "../dialog";
import { Enhanced } from "../enhanced";
import { Label, useLabel } from "../labels";
import { problemOf } from "../problem";
import { useConversation } from "../use-conversation";
import {
  ChildMemory,
  type ChildStart,
  describeChild,
  describeCost,
  ShowChild,
  useChild,
} from "./children";
import { Touched } from "./marks";

const Diffs = lazy(() => import("../chat/diffs"));

interface Props {
  parent: OpenConversation;
  starts: ChildStart[];
}

export function Attempts(props: Props): ReactNode {
  const label = useLabel();
  const [isComparing, setIsComparing] = useState(false);
  const [problem, setProblem] = useState<string>();
  const cards = (withDiffs: boolean): ReactNode => (
    <>
      <ul className={withDiffs ? "attempts with-diffs" : "attempts"}>
        {props.starts.map((start, index) => (
          <Attempt
            key={start.key}
            {...{ parent: props.parent, start, withDiffs }}
            number={index + 1}
            onProblem={setProblem}
          />
        ))}
      </ul>
      {problem && (
        <p className="notice failed" role="alert">
          <Label>{problem}</Label>
        </p>
      )}
    </>
  );
  return (
    <section className="attempt-group" aria-label={label("Attempts")}>
      {cards(false)}
      <Button kind="quiet" icon={Columns3} onClick={() => setIsComparing(true)}>
        Compare their changes
      </Button>
      {isComparing && (
        <Dialog full title="Attempts, side by side" onClose={() => setIsComparing(false)}>
          {cards(true)}
        </Dialog>
      )}
    </section>
  );
}

interface AttemptProps {
  parent: OpenConversation;
  start: ChildStart;
  number: number;
  withDiffs: boolean;
  onProblem(message?: string): void;
}

function Attempt({ parent, start, number, withDiffs, onProblem }: AttemptProps): ReactNode {
  const label = useLabel();
  const show = use(ShowChild);
  const { child, isGone } = useChild(parent, start);
  const doing = useConversation(child, (each) => describeChild(each, label));
  const isAtWork = useConversation(child, ({ status }) => status === "running");
  const state = useConversation(child, ({ journal }) => journal.savedState);
  const latestGoal = useConversation(parent, ({ journal }) => journal.savedState.goal);
  const before = parent.journal.stateAt(start.at ?? 1);
  const spent = state && spentSince(before.spent, state.spent);
  const verdict = state?.goal?.verdict;
  const isAdopted = latestGoal?.adopted === start.key;
  const name = label(`Attempt ${number}`);

  return (
    <li aria-label={name} data-adopted={isAdopted}>
      <div className="attempt-head">
        <strong>{name}</strong>
        {isAtWork && <Spinner />}
        {isAdopted && (
          <span className="badge">
            <Label>Adopted</Label>
          </span>
        )}
      </div>
      <p className="note">{describeCost(start.model, spent, label)}</p>
      <p className="attempt-verdict" data-passed={verdict?.passed}>
        <Label>{verdictIn(state?.goal)}</Label>
      </p>
      <p className="note attempt-doing">
        {isGone ? label("It is not in this browser.") : (doing ?? label("Starting"))}
      </p>
      <Touched paths={verdict?.touched} />
      {isAdopted && <ChildMemory parent={parent} start={start} />}
      {child && (
        <div className="actions">
          <Button aria-label={`Open ${name}`} onClick={() => show(child, start.title)}>
            Open
          </Button>
          {!isAdopted && latestGoal?.children.includes(start) && (
            <Button
              aria-label={`Adopt ${name}`}
              onClick={() =>
                parent.adopt(number).then(
                  () => onProblem(),
                  (error: unknown) => onProblem(problemOf(error)),
                )
              }
            >
              Adopt
            </Button>
          )}
        </div>
      )}
      {withDiffs && verdict?.findings && (
        <p className="inset verbatim note">{verdict.findings.slice(0, 600)}</p>
      )}
      {withDiffs &&
        child &&
        (state?.snapshot && state.snapshot !== before.snapshot ? (
          <Enhanced plain={null}>
            <Diffs files={child.files} before={before.snapshot} after={state.snapshot} />
          </Enhanced>
        ) : (
          <p className="note">
            <Label>No file has changed.</Label>
          </p>
        ))}
    </li>
  );
}

function verdictIn(goal: GoalState | undefined): string {
  if (!goal?.verdict) return "Not checked";
  return goal.verdict.passed ? "Verified" : "Did not pass";
}
