import { type ReactNode, useState } from "react";
import { isRegistryAddress, withSlash } from "../../packages/names";
import { USUAL_REGISTRY } from "../../packages/packages";
import { Button } from "../../ui/controls";
import { useFormDraft } from "../../ui/drafts/use-form-draft";
import { Field } from "../settings/field";
import { JobStatus } from "../settings/use-job";
import { ALLOWED, CHOSEN } from "./registry";

const BAD_ADDRESS = "Give an http or https address, with no password or query.";

function load(): { address: string; isAllowed: boolean } {
  const address = withSlash(localStorage.getItem(CHOSEN) ?? USUAL_REGISTRY);
  return { address, isAllowed: localStorage.getItem(ALLOWED) === address };
}

export function RegistrySection(): ReactNode {
  const [{ address, isAllowed }, setSaved] = useState(load);
  // A pasted address may hold a key, so it is not stored.
  const { fields, change, discard } = useFormDraft("registry", { typed: "" }, {});
  const [isBad, setBad] = useState(false);

  function save(key: string, value: string | undefined): void {
    if (value) localStorage.setItem(key, value);
    else localStorage.removeItem(key);
    setSaved(load());
  }

  return (
    <section aria-label="Packages">
      <h3>Packages</h3>
      <p className="note">
        The shell installs npm packages from this registry, and sends it only names and versions.
      </p>
      <form
        className="connection"
        onSubmit={(event) => {
          event.preventDefault();
          const typed = fields.typed.trim();
          const isUsable = typed === "" || isRegistryAddress(typed);
          setBad(!isUsable);
          if (!isUsable) return;
          save(CHOSEN, typed);
          discard();
        }}
      >
        <div className="grant">
          <code>{address}</code>
          <Button onClick={() => save(ALLOWED, isAllowed ? undefined : address)}>
            {isAllowed ? "Ask again" : "Allow it"}
          </Button>
        </div>
        <Field
          label="Another registry"
          hint="It must allow CORS. Leave it empty for the usual one."
        >
          {(props) => (
            <div className="field-row">
              <input
                {...props}
                inputMode="url"
                placeholder="https://npm.example.com"
                value={fields.typed}
                onChange={({ target }) => change({ typed: target.value })}
              />
              <Button type="submit">Use</Button>
            </div>
          )}
        </Field>
        <JobStatus state={isBad ? { kind: "bad", message: BAD_ADDRESS } : undefined} />
      </form>
    </section>
  );
}
