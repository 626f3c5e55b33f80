import { CircleAlert, CirclePause, Play, RotateCcw } from "lucide-react";
import type { ReactNode } from "react";
import type { Outcome } from "../../log/events";
import { Button } from "../controls";
import { Label, useLabel } from "../labels";
import { named } from "../sharing/names";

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
  label: ReturnType<typeof useLabel>,
  by?: string,
): string | undefined {
  if (error) return label(`error:${error.code}`, error.message);
  if (status !== "done")
    return by ? named(label, "{name} stopped this turn.", by) : label("You stopped this turn.");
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
