import { type ReactNode, useState } from "react";
import type { OpenPlayground } from "../../playground";
import { Button, CopyButton } from "../../ui/controls";
import { useFormDraft } from "../../ui/drafts/use-form-draft";
import { Field } from "../settings/field";
import { JobStatus, useJob } from "../settings/use-job";
import { CredentialFields, NO_CREDENTIALS } from "./credential-fields";
import { readingLink } from "./link";
import { type Login, tryLogin } from "./logins";

interface Props {
  playground: OpenPlayground;
  id: string;
  own: Login;
}

export function LinkForm({ playground, id, own }: Props): ReactNode {
  const { fields, change } = useFormDraft("read-only link", NO_CREDENTIALS, {});
  const [link, setLink] = useState<string>();
  const job = useJob();

  async function make(signal: AbortSignal): Promise<string> {
    const login = { ...own, ...fields };
    const { canWrite, ids } = await tryLogin(playground, login);
    if (canWrite) throw new Error("These credentials can write. Enter ones that can only read.");
    if (!ids.includes(id))
      throw new Error("These credentials cannot see this conversation. Use the same account.");
    if (!signal.aborted) setLink(readingLink(id, login));
    return "These credentials can only read.";
  }

  return (
    <section aria-label="Read-only link">
      <h3>Read-only link</h3>
      <p className="note">
        The link holds the read-only credentials that you enter here. Whoever has it can read{" "}
        <strong>every conversation in that account</strong>, until they are changed on the server.
      </p>
      <form
        className="connection"
        onSubmit={(event) => {
          event.preventDefault();
          if (job.state?.kind !== "busy") job.run("Checking the credentials…", make);
        }}
      >
        <CredentialFields
          value={fields}
          onChange={(changed) => {
            change(changed);
            setLink(undefined);
            job.cancel();
          }}
        />
        {link ? (
          <Field label="Link">
            {(props) => (
              <div className="field-row">
                <input {...props} readOnly value={link} onFocus={({ target }) => target.select()} />
                <CopyButton text={link} />
              </div>
            )}
          </Field>
        ) : null}
        <div className="connection-actions">
          <Button type="submit">Make a link</Button>
        </div>
        <JobStatus state={job.state} onCancel={job.cancel} />
      </form>
    </section>
  );
}
