import { type ReactNode, useReducer, useState } from "react";
import { isRegistryAddress, withSlash } from "../../packages/names";
import { USUAL_REGISTRY } from "../../packages/packages";
import { Button } from "../../ui/controls";
import { useFormDraft } from "../../ui/drafts/use-form-draft";
import { Field } from "../settings/field";
import { JobStatus } from "../settings/use-job";
import { allowedOrigins, CHOSEN, isAllowed, originOf, setAllowed } from "./registry";

const BAD_ADDRESS = "Give an http or https address, with no password or query.";

const FORMS = {
  npm: {
    draft: "registry",
    label: "Another registry",
    example: "https://npm.example.com",
    action: "Use",
  },
  python: {
    draft: "python-index",
    label: "Another Python index",
    example: "https://python.example.com/simple",
    action: "Set",
  },
};

export function RegistrySection(): ReactNode {
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  const registry = localStorage.getItem(CHOSEN.npm) ?? USUAL_REGISTRY;
  const index = localStorage.getItem(CHOSEN.python);
  const chosen = index === null ? [registry] : [registry, index];
  const others = allowedOrigins().filter((origin) => !chosen.map(originOf).includes(origin));

  const grant = (address: string): ReactNode => (
    <div className="grant" key={address}>
      <code>{withSlash(address)}</code>
      <Button
        onClick={() => {
          setAllowed(address, !isAllowed(address));
          redraw();
        }}
      >
        {isAllowed(address) ? "Ask again" : "Allow it"}
      </Button>
    </div>
  );

  return (
    <section aria-label="Packages">
      <h3>Packages</h3>
      <p className="note">
        The shell installs npm packages from this registry, and sends it only names and versions.
      </p>
      <SourceForm kind="npm" onChange={redraw}>
        {grant(registry)}
      </SourceForm>
      <p className="note">
        Python's packages come from {index ? "this index" : "Pyodide's host and the usual index"}.
        You are asked about each host before it is contacted.
      </p>
      <SourceForm kind="python" onChange={redraw}>
        {index && grant(index)}
      </SourceForm>
      {others.length > 0 && <p className="note">You have also allowed these hosts.</p>}
      {others.map(grant)}
    </section>
  );
}

interface SourceFormProps {
  kind: keyof typeof CHOSEN;
  onChange(): void;
  children: ReactNode;
}

function SourceForm({ kind, onChange, children }: SourceFormProps): ReactNode {
  const { draft, label, example, action } = FORMS[kind];
  // A pasted address may hold a key, so it is not stored.
  const { fields, change, discard } = useFormDraft(draft, { typed: "" }, {});
  const [isBad, setBad] = useState(false);

  return (
    <form
      className="connection"
      onSubmit={(event) => {
        event.preventDefault();
        const typed = fields.typed.trim();
        const isUsable = typed === "" || isRegistryAddress(typed);
        setBad(!isUsable);
        if (!isUsable) return;
        if (typed) localStorage.setItem(CHOSEN[kind], typed);
        else localStorage.removeItem(CHOSEN[kind]);
        onChange();
        discard();
      }}
    >
      {children}
      <Field label={label} hint="It must allow CORS. Leave it empty for the usual one.">
        {(props) => (
          <div className="field-row">
            <input
              {...props}
              inputMode="url"
              placeholder={example}
              value={fields.typed}
              onChange={({ target }) => change({ typed: target.value })}
            />
            <Button type="submit">{action}</Button>
          </div>
        )}
      </Field>
      <JobStatus state={isBad ? { kind: "bad", message: BAD_ADDRESS } : undefined} />
    </form>
  );
}
