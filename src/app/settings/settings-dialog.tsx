import { type ReactNode, useEffect, useId, useRef, useState } from "react";
import { checkedModel } from "../../harness/options";
import { type ModelOptions, serverUrl } from "../../models/model";
import { OTHER_SERVER, PROFILES, type Profile, profileFor } from "../../models/profiles";
import { Button, Checkbox } from "../../ui/controls";
import { Dialog } from "../../ui/dialog";
import { connectionChanges } from "../connections/changes";
import { OpenRouterSignIn } from "../sign-in/openrouter-sign-in";
import { Field, NumberField, RememberKey, TextField } from "./field";
import { InTabForm } from "./in-tab-form";
import { RememberedKeys } from "./remembered-keys";
import {
  isSameAddress,
  loadKey,
  loadSettings,
  type Settings,
  saveKey,
  saveSettings,
  withKey,
} from "./settings";
import { JobStatus } from "./use-job";
import { useServerCheck } from "./use-server-check";

const IN_THIS_TAB = "In this tab";

interface Props {
  /** What happens on saving, if more than saving. */
  next?: string;
  onSaved(settings: Settings): void;
  onClose(): void;
}

export default function SettingsDialog({ next, onSaved, onClose }: Props): ReactNode {
  const [saved] = useState(loadSettings);
  const [inTab, setInTab] = useState(saved.model?.inTab === true);
  const [model, setModel] = useState((!inTab && saved.model) || { baseURL: "", name: "" });
  const [limits, setLimits] = useState(saved.limits);
  // A key typed before any address belongs to the first address that is then completed.
  const [typedKey, setTypedKey] = useState({ ...loadKey(model.baseURL), address: model.baseURL });
  const keyAt = (address: string) =>
    (typedKey.address === "" && typedKey.value !== "") || isSameAddress(typedKey.address, address)
      ? typedKey
      : loadKey(address);
  const key = keyAt(model.baseURL);
  const profile = profileAt(model.baseURL);
  const check = useServerCheck();
  const suggestions = useId();
  const providerSelect = useRef<HTMLSelectElement>(null);
  // Each form draws the field anew.
  useEffect(() => providerSelect.current?.focus(), [inTab]);

  function options(): ModelOptions {
    const baseURL = model.baseURL.trim();
    if (!isAddress(baseURL)) throw new Error("The base URL must start with https:// or http://.");
    return checkedModel(withKey({ ...model, baseURL, name: model.name.trim() }, key.value.trim()));
  }

  function listModels(): void {
    const baseURL = model.baseURL.trim();
    if (!isAddress(baseURL)) return;
    if (typedKey.address === "") setTypedKey({ ...key, address: baseURL });
    if (key.value !== "" || !profile.keysURL) check.list({ baseURL, apiKey: key.value.trim() });
  }

  function save(): void {
    const { apiKey = "", baseURL, name, api, contextWindow } = options();
    saveKey(baseURL, { value: apiKey, remembered: key.remembered });
    finish(
      saveSettings({
        model: { baseURL, name, api, contextWindow, small: model.small, socket: model.socket },
        limits,
      }),
    );
  }

  function finish(settings: Settings): void {
    // Subagents are offered the other models, which a new server does not have.
    connectionChanges.emit();
    onSaved(settings);
  }

  const provider = (
    <Field label="Provider">
      {(props) => (
        <select
          {...props}
          data-first
          ref={providerSelect}
          value={inTab ? IN_THIS_TAB : profile.name}
          onChange={({ target }) => {
            setInTab(target.value === IN_THIS_TAB);
            const { baseURL } = PROFILES.find(({ name }) => name === target.value) ?? OTHER_SERVER;
            setModel({ baseURL, name: "" });
            check.reset();
          }}
        >
          <option value={OTHER_SERVER.name}>
            {model.baseURL ? "Another server" : "Choose, or enter a URL"}
          </option>
          <option>{IN_THIS_TAB}</option>
          {PROFILES.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      )}
    </Field>
  );

  if (inTab) {
    return (
      <Dialog title="Settings" onClose={onClose}>
        <InTabForm provider={provider} next={next} onSaved={finish} />
      </Dialog>
    );
  }

  return (
    <Dialog title="Settings" onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          check.attempt(save);
        }}
      >
        <div className="dialog-body">
          <OpenRouterSignIn
            onSignedIn={({ baseURL, apiKey }) => {
              setModel({ baseURL, name: "" });
              setTypedKey({ value: apiKey, remembered: key.remembered, address: baseURL });
              check.list({ baseURL, apiKey });
            }}
          />
          {provider}
          <TextField
            label="Base URL"
            required
            inputMode="url"
            placeholder="https://example.com/v1"
            value={model.baseURL}
            onChange={(text) => {
              setModel({ ...model, baseURL: text });
              check.reset();
            }}
            onBlur={listModels}
          />
          <TextField
            label="API key"
            hint={
              <>
                {typedKey.value !== "" && key.value === ""
                  ? "The address changed, so enter a key for this one. "
                  : "It is sent only to the address above. "}
                {profile.keysURL ? (
                  <a href={profile.keysURL} target="_blank" rel="noreferrer">
                    Get a key from {profile.name}
                  </a>
                ) : (
                  "A local server usually needs none."
                )}
              </>
            }
            type="password"
            value={key.value}
            onChange={(text) => setTypedKey({ ...key, value: text, address: model.baseURL })}
            onBlur={listModels}
          />
          <RememberKey
            checked={key.remembered}
            onChange={(remembered) => setTypedKey({ ...key, remembered, address: model.baseURL })}
          />
          <TextField
            label="Model"
            hint={check.listing}
            required
            list={suggestions}
            value={model.name}
            onChange={(text) => setModel({ ...model, name: text })}
            onFocus={listModels}
          />
          <datalist id={suggestions}>
            {check.models.map((name) => (
              <option key={name} value={name} />
            ))}
          </datalist>

          <details className="advanced">
            <summary>Limits and advanced</summary>
            <div className="field-grid">
              <NumberField
                label="Steps per turn"
                required
                value={limits.steps}
                onChange={(steps = 0) => setLimits({ ...limits, steps })}
              />
              <NumberField
                label="Tokens per turn"
                placeholder="No limit"
                value={limits.tokens}
                onChange={(tokens) => setLimits({ ...limits, tokens })}
              />
              <NumberField
                label="Context window"
                placeholder="Large"
                value={model.contextWindow}
                onChange={(contextWindow) => setModel({ ...model, contextWindow })}
              />
              <Field label="Protocol">
                {(props) => (
                  <select
                    {...props}
                    value={model.socket ?? model.api ?? profile.api ?? "chat"}
                    onChange={({ target: { value } }) =>
                      setModel({
                        ...model,
                        api: value === "chat" ? "chat" : "responses",
                        socket: value === "cookie" || value === "key" ? value : undefined,
                      })
                    }
                  >
                    <option value="chat">Chat Completions</option>
                    <option value="responses">Responses</option>
                    <option value="cookie">Responses, WebSocket with a cookie</option>
                    <option value="key">Responses, WebSocket with the key</option>
                  </select>
                )}
              </Field>
            </div>
            <Checkbox
              checked={model.small === true}
              hint="It gets a short prompt and only four tools."
              onChange={(small) => setModel({ ...model, small })}
            >
              It is small or slow
            </Checkbox>
          </details>
          <RememberedKeys except={saved.model?.baseURL} />
        </div>
        <JobStatus state={check.result} />
        <footer>
          {next && <p className="note spacer">{next}</p>}
          {check.result?.kind === "busy" ? (
            <Button onClick={check.cancel}>Cancel the test</Button>
          ) : (
            <Button
              onClick={({ currentTarget }) =>
                currentTarget.form?.reportValidity() && check.attempt(() => check.test(options()))
              }
            >
              Test connection
            </Button>
          )}
          <Button kind="primary" type="submit">
            Save
          </Button>
        </footer>
      </form>
    </Dialog>
  );
}

/** "example.com/v1" would count as a path on this site, and the key would be sent there. */
const isAddress = (baseURL: string): boolean => /^(https?:\/)?\//i.test(baseURL);

function profileAt(baseURL: string): Profile {
  return URL.canParse(baseURL) ? profileFor(serverUrl(baseURL)) : OTHER_SERVER;
}
