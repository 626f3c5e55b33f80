import { CircleCheck, CircleX } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import type { CheckResult, SandboxProvider } from "../../sandbox/sandbox";
import { Button, CopyButton, Spinner } from "../controls";
import { Dialog } from "../dialog";
import { labelOf } from "../format";
import { problemOf } from "../problem";

export function SandboxCheck({
  provider,
  onClose,
}: {
  provider: SandboxProvider;
  onClose(): void;
}): ReactNode {
  const [results, setResults] = useState<CheckResult[]>([]);
  const [done, setDone] = useState(false);
  useEffect(() => {
    const stop = new AbortController();
    const add = (result: CheckResult): void =>
      setResults((earlier) => (stop.signal.aborted ? earlier : [...earlier, result]));
    async function check(): Promise<void> {
      try {
        for await (const result of provider.check?.(stop.signal) ?? []) add(result);
      } catch (error) {
        add({ name: "The check runs", problem: problemOf(error), total: 1 });
      }
      if (!stop.signal.aborted) setDone(true);
    }
    check();
    return () => stop.abort();
  }, [provider]);

  const held = results.filter(({ problem }) => problem === undefined).length;
  const report = results.map(({ name, problem }) =>
    problem === undefined ? `Holds: ${name}` : `FAILS: ${name}. ${problem}`,
  );
  const progress = results[0] ? `Checked ${results.length} of ${results[0].total}…` : "Starting…";
  return (
    <Dialog title={`Check ${labelOf(provider)}`} wide onClose={onClose}>
      <div className="dialog-body">
        <p className="note">
          This tries each thing that Fumehood assumes about the runtime. If a process cannot be
          stopped, running jobs end.
        </p>
        <ul className="check-results">
          {results.map(({ name, problem }) => (
            <li key={name}>
              {problem === undefined ? (
                <CircleCheck className="good" role="img" aria-label="Holds" />
              ) : (
                <CircleX className="bad" role="img" aria-label="Fails" />
              )}
              <span>
                {name}
                {problem !== undefined && <span className="note verbatim">{problem}</span>}
              </span>
            </li>
          ))}
        </ul>
        <p className="activity" role="status">
          {!done && <Spinner />}
          {done ? `${held} of ${results.length} hold.` : progress}
        </p>
      </div>
      <footer>
        {done && <CopyButton text={[navigator.userAgent, ...report].join("\n")} />}
        <Button data-first onClick={onClose}>
          {done ? "Done" : "Cancel"}
        </Button>
      </footer>
    </Dialog>
  );
}
