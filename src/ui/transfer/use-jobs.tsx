// Long work, one job at a time, each with progress and Cancel.
import { type ReactNode, useState } from "react";
import type { Task } from "../../base/pace";
import { Queue } from "../../base/queue";
import { Button } from "../controls";
import { Label, useLabel } from "../labels";
import { problemOf } from "../problem";

/** A job may report each of many thousands of files. */
const REDRAW_MS = 50;

export interface Progress {
  title: string;
  done?: number;
  total?: number;
  cancel(): void;
}

export interface Jobs {
  start(title: string, job: (task: Task) => Promise<void>): void;
  /** Resolves when every job so far has ended. */
  idle(): Promise<void>;
  progress?: Progress;
}

export function useJobs(onProblem: (message: string | undefined) => void): Jobs {
  const [queue] = useState(() => new Queue());
  const [progress, setProgress] = useState<Progress>();

  function start(title: string, job: (task: Task) => Promise<void>): void {
    onProblem(undefined);
    queue.run(async () => {
      const controller = new AbortController();
      const cancel = (): void => controller.abort();
      let drawn = 0;
      setProgress({ title, cancel });
      try {
        await job({
          signal: controller.signal,
          onProgress(done, total) {
            if (done !== total && performance.now() < drawn + REDRAW_MS) return;
            drawn = performance.now();
            setProgress({ title, done, total, cancel });
          },
        });
      } catch (error) {
        if (!controller.signal.aborted) onProblem(problemOf(error));
      } finally {
        setProgress(undefined);
      }
    });
  }

  return { start, progress, idle: () => queue.idle() };
}

export function JobProgress({ title, done, total, cancel }: Progress): ReactNode {
  const label = useLabel();
  return (
    <div className="transfer">
      <span>{label(title)}</span>
      <span className="note">
        <Label>
          {[done, total].flatMap((count) => count?.toLocaleString("en") ?? []).join(" of ")}
        </Label>
      </span>
      <progress aria-label={label(title)} value={total && done} max={total} />
      <Button kind="quiet" onClick={cancel}>
        Cancel
      </Button>
    </div>
  );
}
