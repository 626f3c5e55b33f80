import { AppWindow, ChevronRight, RotateCw } from "lucide-react";
import { type ReactNode, useState } from "react";
import { type Job, type OpenPort, PREVIEW_SANDBOX } from "../../sandbox/background";
import { Code } from "../code";
import { Button, Disclosure, IconButton } from "../controls";
import { Label, useLabel } from "../labels";
import { StatusMark } from "../status-mark";

const SHOWN_LOG_LENGTH = 10_000;

interface Props {
  jobs: readonly Job[];
  ports: readonly OpenPort[];
  onStop(job: string): void;
}

export function PreviewPane({ jobs, ports, onStop }: Props): ReactNode {
  const label = useLabel();
  const [chosen, setChosen] = useState<number>();
  const [loads, setLoads] = useState(0);
  const shown = ports.find(({ port }) => port === chosen) ?? ports.at(-1);

  return (
    <>
      {shown ? (
        <div className="viewer preview">
          <header>
            <div className="tabs">
              {ports.map(({ port }) => (
                <button
                  key={port}
                  type="button"
                  aria-pressed={port === shown.port}
                  onClick={() => setChosen(port)}
                >
                  <Label>Port {port}</Label>
                </button>
              ))}
            </div>
            <IconButton
              label="Reload the preview"
              icon={RotateCw}
              onClick={() => setLoads(loads + 1)}
            />
          </header>
          <iframe
            key={`${shown.url} ${loads}`}
            title={label(`Preview of port ${shown.port}`)}
            src={shown.url}
            sandbox={PREVIEW_SANDBOX}
            allow="cross-origin-isolated"
            {...(shown.credentialless && { credentialless: "true" })}
          />
        </div>
      ) : (
        <div className="empty">
          <AppWindow />
          <p>
            <Label>When you or the agent start a server, its page appears here.</Label>
          </p>
        </div>
      )}
      {jobs.length > 0 && (
        <ul className="jobs" aria-label={label("Jobs")}>
          {jobs.map(({ name, command, log, running, exitCode }) => (
            <li key={name}>
              <Disclosure
                className="step"
                summary={
                  <>
                    <StatusMark status={running ? "running" : "idle"} />
                    <span className="step-title">{name}</span>
                    <code className="step-hint">{command}</code>
                    {!running && (
                      <span className="step-facts">
                        {exitCode === undefined ? label("stopped") : label(`exit code ${exitCode}`)}
                      </span>
                    )}
                    <ChevronRight className="chevron" />
                  </>
                }
              >
                <Code code={log.slice(-SHOWN_LOG_LENGTH) || label("It has printed nothing.")} />
              </Disclosure>
              {running && (
                <Button aria-description={name} onClick={() => onStop(name)}>
                  End job
                </Button>
              )}
            </li>
          ))}
        </ul>
      )}
    </>
  );
}
