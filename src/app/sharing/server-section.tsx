import { type ReactNode, useEffect, useReducer, useState } from "react";
import * as z from "zod";
import type { OpenPlayground } from "../../playground";
import type { ServerState } from "../../storage/sharing";
import { Button } from "../../ui/controls";
import { useFormDraft } from "../../ui/drafts/use-form-draft";
import { connectionChanges } from "../connections/changes";
import { RememberKey, TextField } from "../settings/field";
import { loadKey } from "../settings/settings";
import { type JobState, JobStatus, useJob } from "../settings/use-job";
import { CredentialFields, NO_CREDENTIALS } from "./credential-fields";
import { hostOf, type Login, linkLogin, MAX_NAME_LENGTH, ownLogin, tryLogin } from "./logins";
import { saveLinkLogin, saveOwnLogin } from "./save-login";
import { useServerState } from "./use-server-state";

export function ServerSection({ playground }: { playground: OpenPlayground }): ReactNode {
  const state = useServerState(playground);
  const [isEditing, setEditing] = useState(false);
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  useEffect(() => connectionChanges.add(redraw), []);
  const [own, visited] = [ownLogin(), linkLogin()];

  function disconnect(): Promise<void> {
    setEditing(false);
    return saveOwnLogin(undefined).then(redraw);
  }

  return (
    <section aria-label="Sharing server">
      <h3>Sharing server</h3>
      <p className="note">
        A NATS server with JetStream lets other devices and people open the conversations that you
        share. No conversation goes to it until you share that one.
      </p>
      {visited ? (
        <div className="connection">
          <p>
            This tab reads from {hostOf(visited)}, with the credentials of a link.
            {own && ` Your own server, ${hostOf(own)}, comes back when you stop.`}
          </p>
          <Status state={state} login={visited} />
          <div className="connection-actions">
            <Button onClick={() => saveLinkLogin(undefined)}>Stop reading</Button>
          </div>
        </div>
      ) : own?.secret && !isEditing ? (
        <div className="connection">
          <Status state={state} login={own} />
          <div className="connection-actions">
            <Button onClick={() => setEditing(true)}>Change</Button>
            <Button onClick={disconnect}>Disconnect</Button>
          </div>
          <p className="note">
            Disconnecting forgets the credentials. Shared conversations stay on the server, and
            their copies stay here.
          </p>
        </div>
      ) : (
        <LoginForm playground={playground} saved={own} onDone={() => setEditing(false)}>
          {own && !own.secret && <Button onClick={disconnect}>Disconnect</Button>}
        </LoginForm>
      )}
    </section>
  );
}

function Status({ state, login }: { state?: ServerState; login: Login }): ReactNode {
  const host = hostOf(login);
  let shown: JobState = { kind: "busy", message: `Connecting to ${host}…` };
  if (state?.kind === "failed") shown = { kind: "bad", message: state.problem.message };
  if (state?.kind === "connected") {
    const how = state.canWrite ? ` as ${login.name}` : ", read-only";
    shown = { kind: "good", message: `Connected to ${host}${how}.` };
  }
  return <JobStatus state={shown} staysPut />;
}

interface FormProps {
  playground: OpenPlayground;
  saved?: Login;
  /** More buttons. */
  children: ReactNode;
  onDone(): void;
}

function LoginForm({ playground, saved, children, onDone }: FormProps): ReactNode {
  const initial = {
    ...(saved ?? { address: "", name: "", ...NO_CREDENTIALS }),
    remembered: saved ? loadKey(saved.address).remembered : false,
  };
  const draft = useFormDraft("sharing server", initial, { name: z.string() });
  const { remembered, ...fields } = draft.fields;
  const job = useJob();

  function change(changed: Partial<typeof initial>): void {
    draft.change(changed);
    job.cancel();
  }

  function finish(): void {
    draft.discard();
    onDone();
  }

  async function connect(signal: AbortSignal): Promise<undefined> {
    const login = { ...fields, address: fields.address.trim(), name: fields.name.trim() };
    await tryLogin(playground, login);
    if (signal.aborted) return;
    await saveOwnLogin(login, remembered);
    finish();
  }

  return (
    <form
      className="connection"
      onSubmit={(event) => {
        event.preventDefault();
        if (job.state?.kind !== "busy") job.run("Connecting…", connect);
      }}
    >
      {saved?.secret === "" && (
        <p className="note">This tab does not have the credentials. Enter them again.</p>
      )}
      <TextField
        label="Server address"
        placeholder="wss://nats.example.com"
        required
        value={fields.address}
        // A saved secret does not follow to another server.
        onChange={(address) =>
          change({ address, ...(fields.secret === saved?.secret && { secret: "" }) })
        }
      />
      <CredentialFields value={fields} onChange={change} />
      <TextField
        label="Your name"
        hint="Others see it beside what you do. Nothing checks it."
        required
        maxLength={MAX_NAME_LENGTH}
        value={fields.name}
        onChange={(name) => change({ name })}
      />
      <RememberKey
        what="login"
        checked={remembered}
        onChange={(remembered) => change({ remembered })}
      />
      <div className="connection-actions">
        <Button kind="primary" type="submit">
          Connect the server
        </Button>
        {saved?.secret && <Button onClick={finish}>Keep as it was</Button>}
        {children}
      </div>
      <JobStatus state={job.state} onCancel={job.cancel} />
    </form>
  );
}
