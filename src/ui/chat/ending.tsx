import { CircleAlert, CirclePause, Play, RotateCcw } from "lucide-react";
import type { ReactNode } from "react";
import type { Outcome } from "../../log/events";
import { Button } from "../controls";
import { Label, type Labeller, useLabel } from "../labels";
import { plainName } from "../sharing/names";

/** Failures that the model's settings can mend. */
const ABOUT_SETTINGS = [
  "auth",
  "cors",
  "network",
  "not_found",
  "not_a_model",
  "no_credit",
  "bad_request",
  "context_overflow",
  "no_tool_use",
];

const YOU_STOPPED = "You stopped this turn.";

interface Props {
  outcome: Outcome;
  /** Who stopped it, if that was someone else. */
  by?: string;
  /** Left out for a turn that is not the last. */
  onRetry?(): void;
  onSettings?(): void;
}

/** Why a turn gave no answer. Undefined if it gave one. */
export function endingOf(
  { status, text, error }: Outcome,
  label: Labeller,
  by?: string,
): string | undefined {
  if (error) return label(`error:${error.code}`, label(error.message));
  if (status !== "done" && by) return label(`${plainName(by)} stopped this turn.`);
  // By its exact key, or "You" would be taken for a name.
  if (status !== "done") return label(YOU_STOPPED, YOU_STOPPED);
  return text.trim() === "" ? label("The model ended the turn without a word.") : undefined;
}

/** Says so, and offers the way on. */
export function Ending({ outcome, by, onRetry, onSettings }: Props): ReactNode {
  const message = endingOf(outcome, useLabel(), by);
  if (message === undefined) return null;
  const failed = outcome.status === "failed";
  return (
    <div
      className={failed ? "notice failed" : "notice"}
      part="notice"
      role={failed && onRetry ? "alert" : undefined}
    >
      {failed ? <CircleAlert /> : <CirclePause />}
      <p>{message}</p>
      {onRetry && (
        <div className="actions">
          {onSettings && ABOUT_SETTINGS.includes(outcome.error?.code ?? "") && (
            <Button kind="quiet" onClick={onSettings}>
              Check settings
            </Button>
          )}
          <Button icon={failed ? RotateCcw : Play} onClick={onRetry}>
            {failed ? "Retry" : "Continue"}
          </Button>
        </div>
      )}
    </div>
  );
}

export function Interrupted({ onResume }: { onResume(): void }): ReactNode {
  return (
    <div className="notice" part="notice">
      <CirclePause />
      <p>
        <Label>This turn was interrupted. Every step above is saved.</Label>
      </p>
      <div className="actions">
        <Button icon={Play} onClick={onResume}>
          Resume
        </Button>
      </div>
    </div>
  );
}
