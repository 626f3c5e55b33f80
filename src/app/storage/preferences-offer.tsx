import { type ReactNode, useState } from "react";
import { Button, Checkbox } from "../../ui/controls";
import { Dialog } from "../../ui/dialog";
import { plural } from "../../ui/format";
import type { Preferences } from "./preferences";

export function PreferencesOffer({
  preferences: { settings, grants, servers, web },
  onDone,
}: {
  preferences: Preferences;
  onDone(apply: boolean): void;
}): ReactNode {
  const [trusted, setTrusted] = useState(false);
  const { model, limits, consented, theme } = settings;
  const tokens = limits.tokens === undefined ? "" : ` and ${plural(limits.tokens, "token")}`;
  const facts = {
    "Model address": model?.baseURL,
    Model: model?.name,
    "Other models": settings.models.map(({ name, baseURL }) => `${name} at ${baseURL}`).join(", "),
    Limits: `${plural(limits.steps, "step")}${tokens} a turn`,
    "MCP servers": servers.map(({ name, address }) => `${name} at ${address}`).join(", "),
    "Web search": web.service,
    "Web requests to": web.origins.join(", "),
    Permissions: grants.map(({ tool, rule }) => `${tool}: ${rule}`).join(", "),
    "Terms agreed for": consented.join(", "),
    Memory: [
      settings.searchByMeaning && "Downloads a model from huggingface.co.",
      settings.consolidateWhenIdle && "Consolidates when idle, which spends tokens.",
    ]
      .filter(Boolean)
      .join(" "),
    Agent:
      Object.keys(settings.agent).length > 0
        ? "A changed loop or prompt, for new conversations"
        : "Built-in",
    "Standing agents, with their triggers off": settings.standingAgents
      .map(({ name, actsAs }) => `${name} (${actsAs === "user" ? "on your behalf" : "as itself"})`)
      .join(", "),
    Theme: theme,
  };
  return (
    <Dialog title="Apply the backup's settings?" onClose={() => onDone(false)}>
      <div className="dialog-body preferences">
        <p>Its conversations are here. It also has these settings, which have not been applied.</p>
        <dl>
          {Object.entries(facts).map(([name, value]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value || "None"}</dd>
            </div>
          ))}
        </dl>
        <Checkbox
          checked={trusted}
          onChange={setTrusted}
          hint="Your messages would go to those addresses, and those tools would run without asking."
        >
          I trust this backup and want its settings
        </Checkbox>
      </div>
      <footer>
        <Button data-first onClick={() => onDone(false)}>
          Keep mine
        </Button>
        <Button kind="primary" disabled={!trusted} onClick={() => onDone(true)}>
          Apply settings
        </Button>
      </footer>
    </Dialog>
  );
}
