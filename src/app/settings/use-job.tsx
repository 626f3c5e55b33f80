import { CircleAlert, CircleCheck } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { codeOf } from "../../base/failure";
import { Button, Spinner } from "../../ui/controls";
import { problemOf } from "../../ui/problem";
import { formatSize } from "../../workspace/files";

/** Gives what to tell the user. */
export type Job = (
  signal: AbortSignal,
  onProgress: (done: number, total: number) => void,
) => Promise<string | undefined>;

export interface JobState {
  kind: "busy" | "good" | "bad";
  message: string;
  code?: string;
  progress?: { done: number; total: number };
}

/** One job at a time. A new one, or closing the form, cancels it. */
export function useJob() {
  const [state, setState] = useState<JobState>();
  const stopper = useRef<AbortController>(undefined);
  useEffect(() => () => stopper.current?.abort(), []);

  /** The job starts at once, so within a click it may open a window. */
  function run(title: string, job: Job): void {
    stopper.current?.abort();
    stopper.current = new AbortController();
    const { signal } = stopper.current;
    const show = (next?: JobState): void => {
      if (!signal.aborted) setState(next);
    };
    const busy = { kind: "busy", message: title } as const;
    show(busy);
    job(signal, (done, total) => show({ ...busy, progress: { done, total } })).then(
      (message) => show(message ? { kind: "good", message } : undefined),
      (error: unknown) => show({ kind: "bad", message: problemOf(error), code: codeOf(error) }),
    );
  }

  function cancel(): void {
    stopper.current?.abort();
    setState(undefined);
  }

  return { state, run, cancel };
}

interface StatusProps {
  state?: JobState;
  /** For a state that the user did not just ask for. */
  staysPut?: boolean;
  onCancel?(): void;
}

export function JobStatus({ state, staysPut, onCancel }: StatusProps): ReactNode {
  const { done = 0, total = 0 } = state?.progress ?? {};
  const status = useRef<HTMLDivElement>(null);
  // A long form would hide it below the fold.
  useEffect(() => {
    if (state?.kind && !staysPut) status.current?.scrollIntoView({ block: "nearest" });
  }, [state?.kind, staysPut]);
  return (
    <>
      <div role="status" ref={status} className="job-status">
        {state && (
          <p className={`check-result ${state.kind}`}>
            {{ busy: <Spinner />, good: <CircleCheck />, bad: <CircleAlert /> }[state.kind]}
            <span>{state.message}</span>
            {state.kind === "busy" && onCancel && <Button onClick={onCancel}>Cancel</Button>}
          </p>
        )}
      </div>
      {/* Outside the status, or a screen reader would read out every change. */}
      {state?.progress && (
        <p className="job-progress note">
          <progress aria-label={state.message} value={total ? done : undefined} max={total || 1} />
          {formatSize(done)}
          {total > 0 && ` of ${formatSize(total)}`}
        </p>
      )}
    </>
  );
}
