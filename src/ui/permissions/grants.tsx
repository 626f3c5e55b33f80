import { type ReactNode, useCallback, useSyncExternalStore } from "react";
import type { OpenPlayground } from "../../playground";
import { RESERVED_NAMES } from "../../tools/names";
import { Button } from "../controls";
import { useLoaded } from "../use-loaded";

interface Props {
  rules: ReturnType<OpenPlayground["scopeOf"]>["rules"];
  /** The standing agent that has them, if the rest of the page is about the user's. */
  agent?: string;
  /** Each tool's name, by the key that its rule is stored under. */
  names: ReadonlyMap<string, string>;
  onChange(change: Promise<void>): void;
}

export function Grants({ rules, agent, names, onChange }: Props): ReactNode {
  const stored = useSyncExternalStore(rules.onChange.add, () => rules.stored);
  const { error } = useLoaded(useCallback(() => rules.load(), [rules]));
  // A built-in tool is allowed anyway, so revoking it would do nothing.
  const grants = [...stored.values()].flatMap(({ tool, rule }) =>
    rule === "allow" && !RESERVED_NAMES.includes(tool) ? tool : [],
  );
  if (grants.length === 0) return agent && error && <p role="alert">{error}</p>;
  const whose = agent ? ` for ${agent}` : "";
  return (
    <section aria-label={`Standing grants${whose}`}>
      <div className="permission">
        <h3>Always allowed{whose}</h3>
        {grants.length > 1 && (
          <Button onClick={() => onChange(rules.write([], grants))}>Revoke all</Button>
        )}
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <ul className="grants" tabIndex={0}>
        {grants.map((tool) => (
          <li key={tool} className="permission">
            <code>{names.get(tool) ?? tool}</code>
            <Button
              kind="quiet"
              aria-label={`Revoke ${names.get(tool) ?? tool}${whose}`}
              onClick={() => onChange(rules.write([], [tool]))}
            >
              Revoke
            </Button>
          </li>
        ))}
      </ul>
    </section>
  );
}
