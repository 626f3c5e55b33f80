import type { ReactNode } from "react";
import { APIS, EFFORTS } from "../../log/events";
import type { ModelFacts } from "../../models/facts";
import type { Profile } from "../../models/profiles";
import { PROTOCOLS } from "../../models/protocols";
import { Checkbox } from "../../ui/controls";
import { Field, NumberField } from "./field";
import type { SavedModel, Settings } from "./settings";

const SOCKETS = ["cookie", "key"] as const;

interface Props {
  model: SavedModel;
  profile: Profile;
  /** Once a test has asked the server. */
  facts?: ModelFacts;
  limits: Settings["limits"];
  onModel(model: SavedModel): void;
  onLimits(limits: Settings["limits"]): void;
}

export function AdvancedFields(props: Props): ReactNode {
  const { model, profile, facts, limits, onModel, onLimits } = props;
  const change = (fields: Partial<SavedModel>): void => onModel({ ...model, ...fields });
  return (
    <details className="advanced">
      <summary>Limits and advanced</summary>
      <div className="field-grid">
        <NumberField
          label="Steps per turn"
          required
          value={limits.steps}
          onChange={(steps = 0) => onLimits({ ...limits, steps })}
        />
        <NumberField
          label="Tokens per turn"
          placeholder="No limit"
          value={limits.tokens}
          onChange={(tokens) => onLimits({ ...limits, tokens })}
        />
        <NumberField
          label="Context window"
          placeholder={facts?.window?.toLocaleString("en") ?? "Automatic"}
          value={model.contextWindow}
          onChange={(contextWindow) => change({ contextWindow })}
        />
        <NumberField
          label="Tokens per reply"
          placeholder="Automatic"
          value={model.maxOutputTokens}
          onChange={(maxOutputTokens) => change({ maxOutputTokens })}
        />
        <Field label="Effort">
          {(control) => (
            <select
              {...control}
              value={model.effort ?? ""}
              onChange={({ target }) =>
                change({ effort: EFFORTS.find((each) => each === target.value) })
              }
            >
              <option value="">Automatic</option>
              <option value="low">Low</option>
              <option value="medium">Medium</option>
              <option value="high">High</option>
            </select>
          )}
        </Field>
        <Field label="Temperature">
          {(control) => (
            <input
              {...control}
              type="number"
              min={0}
              max={2}
              step="any"
              placeholder="Automatic"
              value={model.temperature ?? ""}
              onChange={({ target }) =>
                change({ temperature: target.value === "" ? undefined : target.valueAsNumber })
              }
            />
          )}
        </Field>
        <Field label="Protocol">
          {(control) => (
            <select
              {...control}
              value={model.socket ?? model.api ?? profile.api ?? "chat"}
              onChange={({ target: { value } }) =>
                change({
                  api: APIS.find((each) => each === value) ?? "responses",
                  socket: SOCKETS.find((each) => each === value),
                })
              }
            >
              {APIS.map((api) => (
                <option key={api} value={api}>
                  {PROTOCOLS[api].label}
                </option>
              ))}
              <option value="cookie">Responses, WebSocket with a cookie</option>
              <option value="key">Responses, WebSocket with the key</option>
            </select>
          )}
        </Field>
      </div>
      <Checkbox
        checked={model.small ?? facts?.isSmall ?? false}
        hint="It gets a short prompt and few tools. Until you choose, that holds for a local model of under 5 billion parameters."
        onChange={(small) => change({ small })}
      >
        It is small or slow
      </Checkbox>
    </details>
  );
}
