import { type ReactNode, useEffect, useState } from "react";
import type { HostTool } from "../../tools/api";
import { Button, Checkbox, Disclosure } from "../../ui/controls";
import { plural } from "../../ui/format";
import { JobStatus, useJob } from "../settings/use-job";
import { WAITING } from "../sign-in/return-page";
import { draftOf, isSignedIn, removeServer, type Server, sourceOf, switchServer } from "./servers";

interface Props {
  server: Server;
  /** Otherwise, opening the dialog contacts nobody. */
  testsAtOnce: boolean;
  onEdit(needsClientId: boolean): void;
}

export function ServerCard({ server, testsAtOnce, onEdit }: Props): ReactNode {
  const [tools, setTools] = useState<HostTool[]>([]);
  const job = useJob();
  const needsClientId = job.state?.code === "client_id_needed";

  async function list(signal: AbortSignal): Promise<string> {
    setTools([]);
    const listed = await sourceOf(server).listTools({ signal });
    setTools(listed);
    return `Connected. It has ${plural(listed.length, "tool")}.`;
  }
  const test = (): void => job.run(`Asking ${server.name} for its tools…`, list);
  const signIn = (): void =>
    job.run(WAITING, async (signal) => {
      await sourceOf(server).signIn({ signal });
      return list(signal);
    });
  const signOut = (): void =>
    job.run("Signing out…", async () => {
      setTools([]);
      await sourceOf(server).signOut();
      return "Signed out.";
    });
  // Another tab may edit it, and then the result is about something else.
  useEffect(() => {
    job.cancel();
    setTools([]);
  }, [server.address, JSON.stringify(draftOf(server))]);
  useEffect(() => {
    if (testsAtOnce) test();
  }, [testsAtOnce]);

  return (
    <article className="connection" aria-label={server.name}>
      <Checkbox
        checked={server.on}
        hint={server.address}
        onChange={(on) => switchServer(server, on)}
      >
        <strong>{server.name}</strong>
        {!server.on && " (off)"}
      </Checkbox>
      <div className="connection-actions">
        <Button onClick={test}>Test</Button>
        {isSignedIn(server) ? (
          <Button onClick={signOut}>Sign out</Button>
        ) : (
          <Button
            kind={job.state?.code === "sign_in_needed" ? "primary" : "plain"}
            onClick={signIn}
          >
            Sign in
          </Button>
        )}
        <Button kind={needsClientId ? "primary" : "quiet"} onClick={() => onEdit(needsClientId)}>
          {needsClientId ? "Enter a client ID" : "Edit"}
        </Button>
        <Button kind="quiet" onClick={() => removeServer(server)}>
          Remove
        </Button>
      </div>
      <JobStatus state={job.state} onCancel={job.cancel} />
      {tools.length > 0 && (
        <Disclosure className="advanced" summary="Tools">
          <dl>
            {tools.map(({ name, description }) => (
              <div key={name}>
                <dt>
                  <code>{name}</code>
                </dt>
                <dd className="note">{description}</dd>
              </div>
            ))}
          </dl>
        </Disclosure>
      )}
    </article>
  );
}
