import { Check, CircleAlert, Minus } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { codeOf } from "../../base/failure";
import type { SandboxProvider } from "../../sandbox/sandbox";
import { Button, Checkbox, Spinner } from "../controls";
import { Dialog } from "../dialog";
import { labelOf } from "../format";
import { problemOf } from "../problem";
import { SandboxCheck } from "./sandbox-check";

interface Props {
  providers: readonly SandboxProvider[];
  current: SandboxProvider;
  /** The names of the providers whose terms the user has accepted. */
  consented: readonly string[];
  /** Set if a reload would give the page the isolation that it lacks. */
  onReload?(): void;
  onConsent(name: string, given: boolean): void;
  keyField(provider: SandboxProvider): ReactNode;
  lacksKey(provider: SandboxProvider): boolean;
  onChoose(name: string): void;
  onClose(): void;
}

const reveal = (element: HTMLElement | null): void =>
  void element?.scrollIntoView({ block: "nearest" });

/** Everything here comes from what each provider declares. */
export default function SandboxPicker({
  providers,
  current,
  consented,
  onReload,
  onConsent,
  keyField,
  lacksKey,
  onChoose,
  onClose,
}: Props): ReactNode {
  const [chosen, setChosen] = useState(current);
  const [attempt, setAttempt] = useState<{ error?: unknown }>();
  const [checking, setChecking] = useState(false);
  const latest = useRef<object>(undefined);
  useEffect(
    () => () => {
      latest.current = undefined;
    },
    [],
  );
  const agreed = !chosen.consent || consented.includes(chosen.name);
  const allowed = agreed && !lacksKey(chosen);
  const needsReload = onReload && codeOf(attempt?.error) === "not_isolated";
  const [fallback] = providers;

  /** Starts it once, so that a failure is met here and not in the middle of a turn. */
  async function start(): Promise<void> {
    const mine = {};
    latest.current = mine;
    setAttempt(mine);
    try {
      await (await chosen.create()).delete();
      if (latest.current === mine) onChoose(chosen.name);
    } catch (error) {
      if (latest.current === mine) setAttempt({ error });
    }
  }

  function select(provider: SandboxProvider): void {
    latest.current = undefined;
    setChosen(provider);
    setAttempt(undefined);
  }

  if (checking) return <SandboxCheck provider={chosen} onClose={() => setChecking(false)} />;
  return (
    <Dialog title="Where code runs" wide onClose={onClose}>
      <div className="dialog-body">
        <div className="sandbox-cards">
          {providers.map((provider) => (
            <div key={provider.name} className="sandbox-card">
              <label>
                <input
                  type="radio"
                  name="sandbox"
                  data-first={provider === current || undefined}
                  checked={provider === chosen}
                  onChange={() => select(provider)}
                />
                {labelOf(provider)}
              </label>
              <TradeOff provider={provider} />
            </div>
          ))}
        </div>
        {keyField(chosen)}
        {chosen.consent && (
          <div className="inset consent">
            <p>
              {chosen.consent.text}
              {Object.entries(chosen.consent.links).map(([text, href]) => (
                <a key={href} href={href} target="_blank" rel="noreferrer">
                  {text}
                </a>
              ))}
            </p>
            <Checkbox
              checked={agreed}
              onChange={(given) => onConsent(chosen.name, given)}
              hint="Nothing is loaded until you agree."
            >
              I agree
            </Checkbox>
          </div>
        )}
        {chosen !== current && (
          <p className="note">
            The files come along. Variables, running jobs and installed packages do not.
          </p>
        )}
        {attempt && "error" in attempt && (
          <div className="notice failed" role="alert" ref={reveal}>
            <CircleAlert />
            <p>
              {needsReload
                ? `${labelOf(chosen)} needs this page to be reloaded once.`
                : problemOf(attempt.error)}
            </p>
            <div className="actions">
              {needsReload && <Button onClick={onReload}>Reload</Button>}
              {fallback && fallback !== chosen && (
                <Button onClick={() => onChoose(fallback.name)}>Use {labelOf(fallback)}</Button>
              )}
            </div>
          </div>
        )}
      </div>
      <footer>
        {chosen.check && (
          <Button kind="quiet" disabled={!allowed} onClick={() => setChecking(true)}>
            Check {labelOf(chosen)}
          </Button>
        )}
        <span className="spacer" />
        <Button onClick={onClose}>Cancel</Button>
        {attempt && !("error" in attempt) ? (
          <Button disabled>
            <Spinner />
            Starting…
          </Button>
        ) : (
          <Button kind="primary" disabled={!allowed} onClick={start}>
            Use {labelOf(chosen)}
          </Button>
        )}
      </footer>
    </Dialog>
  );
}

function TradeOff({
  provider: { tradeOff, description, network },
}: {
  provider: SandboxProvider;
}): ReactNode {
  const { gives, costs } = tradeOff ?? {
    gives: [description],
    costs: network ? ["Code can reach the network"] : [],
  };
  return (
    <ul>
      {gives.map((text) => (
        <li key={text}>
          <Check className="good" role="img" aria-label="Gives" />
          {text}
        </li>
      ))}
      {costs.map((text) => (
        <li key={text}>
          <Minus role="img" aria-label="Costs" />
          {text}
        </li>
      ))}
    </ul>
  );
}
