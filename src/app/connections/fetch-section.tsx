import { type ReactNode, useEffect, useRef, useState } from "react";
import { Button } from "../../ui/controls";
import { useFormDraft } from "../../ui/drafts/use-form-draft";
import { problemOf } from "../../ui/problem";
import { useFormProblem } from "../../ui/use-form-problem";
import { Field } from "../settings/field";
import { JobStatus } from "../settings/use-job";
import { connectionChanges } from "./changes";
import { addOrigin, loadWeb, removeOrigin } from "./web";

export function FetchSection(): ReactNode {
  const [{ origins }, setWeb] = useState(loadWeb);
  // A pasted address may hold a key, so it is not stored.
  const { fields, change, discard } = useFormDraft("origin", { typed: "" }, {});
  const [problem, setProblem] = useFormProblem(fields);
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => connectionChanges.add(() => setWeb(loadWeb())), []);

  return (
    <section aria-label="Web requests">
      <h3>Web requests</h3>
      <p className="note">
        The agent and its code can send requests to the origins that you list, without your cookies.
        Redirects are not followed. {origins.length === 0 && "None is listed, so this is off."}
      </p>
      <form
        className="connection"
        onSubmit={(event) => {
          event.preventDefault();
          try {
            addOrigin(fields.typed);
            discard();
            setProblem(undefined);
          } catch (error) {
            setProblem(problemOf(error));
          }
        }}
      >
        {origins.map((origin) => (
          <div key={origin} className="grant">
            <code>{origin}</code>
            <Button
              kind="quiet"
              aria-label={`Remove ${origin}`}
              onClick={() => {
                removeOrigin(origin);
                input.current?.focus();
              }}
            >
              Remove
            </Button>
          </div>
        ))}
        <Field label="Origin" hint="It must allow requests from a page (CORS).">
          {(props) => (
            <div className="field-row">
              <input
                {...props}
                ref={input}
                required
                inputMode="url"
                placeholder="https://api.example.com"
                value={fields.typed}
                onChange={({ target }) => change({ typed: target.value })}
              />
              <Button type="submit">Add</Button>
            </div>
          )}
        </Field>
        <JobStatus state={problem ? { kind: "bad", message: problem } : undefined} />
      </form>
    </section>
  );
}
