// The places in a chat where a goal was set, checked, judged or ended.
import {
  ChevronRight,
  CircleAlert,
  CircleCheck,
  CircleX,
  GitMerge,
  RotateCcw,
  Target,
  TriangleAlert,
  Undo2,
} from "lucide-react";
import type { ReactNode } from "react";
import type { EventOf } from "../../log/events";
import { FileChips } from "../chat/file-chips";
import { Reply } from "../chat/reply";
import { CodeBlock } from "../code";
import { Disclosure } from "../controls";
import { Label, useLabel } from "../labels";

export type GoalEvent = EventOf<"goal_set" | "check_result" | "verdict" | "adopted" | "goal_end">;

export function GoalMark({ event }: { event: GoalEvent }): ReactNode {
  const label = useLabel();
  switch (event.type) {
    case "goal_set": {
      const { checkCommand, rubric } = event.goal;
      return (
        <p className="retried goal-set">
          <Target />
          <span className="verbatim">
            <Label>Goal</Label>
            {checkCommand && (
              <>
                . <Label>Check:</Label> <code>{checkCommand}</code>
              </>
            )}
            {rubric && `. ${label("Rubric:")} ${rubric}`}
          </span>
        </p>
      );
    }
    case "check_result":
      return (
        <>
          <Step
            passed={event.exitCode === 0}
            title={event.exitCode === 0 ? "The check passed" : "The check failed"}
            fact={`exit code ${event.exitCode}`}
          >
            <CodeBlock code={event.output || label("It printed nothing.")} />
          </Step>
          {event.restored && (
            <p className="retried touched">
              <Undo2 />
              <span>
                <Label>It ran with your own version of:</Label> {event.restored.join(", ")}.{" "}
                {event.exitCode !== 0 && (
                  <Label>
                    If the agent is meant to change that, list it as editable in a new goal.
                  </Label>
                )}
              </span>
            </p>
          )}
        </>
      );
    case "verdict":
      if (event.outdated)
        return (
          <p className="retried">
            <RotateCcw />
            <Label>You changed files meanwhile, so they are verified again.</Label>
          </p>
        );
      return (
        <>
          {event.byRubric && (
            <Step
              passed={event.passed}
              title={event.passed ? "The verifier confirmed it" : "The verifier sent it back"}
            >
              <p className="verbatim">{event.findings}</p>
            </Step>
          )}
          <Touched paths={event.touched} />
        </>
      );
    case "adopted":
      return (
        <>
          <p className="retried">
            <GitMerge />
            <Label>
              Took the files of {event.title.split(":")[0]}, which was {!event.verified && "not "}
              verified{event.verified && event.mixed && " without your edits"}. The others stay as
              forks.
            </Label>
            {event.conflicts.length > 0 &&
              ` ${label(`Your edits to ${event.conflicts.join(", ")} stay, and its versions are beside them.`)}`}
          </p>
          {event.changes && <FileChips changes={event.changes} />}
          <Reply text={event.text} />
          <Touched paths={event.touched} />
        </>
      );
    case "goal_end": {
      const { status, error } = event.outcome;
      const usual =
        status === "done"
          ? "The goal is verified."
          : event.paused
            ? "The goal is paused."
            : "The goal was ended.";
      return (
        <div
          className={status === "failed" ? "notice failed" : "notice"}
          part="notice"
          data-done={status === "done"}
        >
          {status === "done" ? <CircleCheck /> : <CircleAlert />}
          <p>
            <Label>{error?.message ?? usual}</Label>
          </p>
        </div>
      );
    }
  }
}

export function Touched({ paths }: { paths?: string[] }): ReactNode {
  if (!paths) return null;
  return (
    <p className="retried touched">
      <TriangleAlert />
      <span>
        <Label>Files that the check depends on were changed:</Label> {paths.join(", ")}
      </span>
    </p>
  );
}

function Step({
  passed,
  title,
  fact,
  children,
}: {
  passed: boolean;
  title: string;
  fact?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <Disclosure
      className={passed ? "step" : "step failed"}
      summary={
        <>
          {passed ? <CircleCheck /> : <CircleX />}
          <span className="step-title">
            <Label>{title}</Label>
          </span>
          <span className="step-facts">
            <Label>{fact}</Label>
          </span>
          <ChevronRight className="chevron" />
        </>
      }
    >
      <div className="step-body">
        <div className="step-part">{children}</div>
      </div>
    </Disclosure>
  );
}
