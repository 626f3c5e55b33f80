import { type ReactNode, useEffect, useId, useMemo, useRef, useState } from "react";
import * as z from "zod/mini";
import { serverUrl } from "../../models/endpoint";
import type { ModelOptions } from "../../models/model";
import {
  OTHER_SERVER,
  PLACEHOLDER,
  PROFILES,
  type Profile,
  profileFor,
} from "../../models/profiles";
import { checkedModel } from "../../playground";
import { Button } from "../../ui/controls";
import { Dialog } from "../../ui/dialog";
import { useFormDraft } from "../../ui/drafts/use-form-draft";
import { OpenRouterSignIn } from "../sign-in/openrouter-sign-in";
import { AdvancedFields } from "./advanced-fields";
import { Field, RememberKey, TextField } from "./field";
import { InTabForm } from "./in-tab-form";
import { optionsOf } from "./models";
import { RememberedKeys } from "./remembered-keys";
import { SavedModels } from "./saved-models";
import {
  isSameAddress,
  loadKey,
  loadSettings,
  modelSchema,
  type SavedModel,
  type Settings,
  saveKey,
  saveSettings,
  settingsSchema,
} from "./settings";
import { JobStatus } from "./use-job";
import { useServerCheck } from "./use-server-check";

const IN_THIS_TAB = "In this tab";

/** Not the key, nor an address that was typed, which may hold one. */
const STORED = {
  baseURL: z.string().check(z.refine((typed) => PROFILES.some(({ baseURL }) => baseURL === typed))),
  rest: z.omit(modelSchema, { baseURL: true }),
  limits: settingsSchema.shape.limits,
};

interface Props {
  /** The model that the form opens with. */
  current?: SavedModel;
  /** What happens on saving, if more than saving. */
  next?: string;
  onChoose(model: SavedModel): void;
  onChange(settings: Settings): void;
  onClose(): void;
}

export function SettingsDialog(props: Props): ReactNode {
  const { current, next, onChange, onClose } = props;
  const [inTab, setInTab] = useState(current?.inTab === true);
  const [initial] = useState(() => {
    const { baseURL, ...rest }: SavedModel = (!inTab && current) || { baseURL: "", name: "" };
    // A key typed before any address belongs to the first address that is then completed.
    const typedKey = { ...loadKey(baseURL), address: baseURL };
    return { baseURL, rest, typedKey, limits: loadSettings().limits };
  });
  const { fields, isEdited, change, discard } = useFormDraft("settings", initial, STORED);
  const { limits, typedKey } = fields;
  const model = useMemo(() => ({ baseURL: fields.baseURL, ...fields.rest }), [fields]);
  const setModel = ({ baseURL, ...rest }: SavedModel): void => change({ baseURL, rest });
  const setTypedKey = (typedKey: typeof initial.typedKey): void => change({ typedKey });
  const keyAt = (address: string) =>
    (typedKey.address === "" && typedKey.value !== "") || isSameAddress(typedKey.address, address)
      ? typedKey
      : loadKey(address);
  const key = keyAt(model.baseURL);
  const profile = profileAt(model.baseURL);
  const check = useServerCheck([model, key.value]);
  const suggestions = useId();
  const providerSelect = useRef<HTMLSelectElement>(null);
  // Each form draws the field anew.
  useEffect(() => providerSelect.current?.focus(), [inTab]);

  function options(): ModelOptions {
    const baseURL = model.baseURL.trim();
    if (!isAddress(baseURL)) throw new Error("The base URL must start with https:// or http://.");
    if (baseURL.includes(PLACEHOLDER))
      throw new Error(`Replace ${PLACEHOLDER} in the base URL with the name of your resource.`);
    return checkedModel(
      optionsOf({ ...model, baseURL, name: model.name.trim() }, key.value.trim()),
    );
  }

  function listModels(): void {
    const baseURL = model.baseURL.trim();
    if (!isAddress(baseURL) || baseURL.includes(PLACEHOLDER)) return;
    if (typedKey.address === "") setTypedKey({ ...key, address: baseURL });
    if (key.value !== "" || !profile.keysURL)
      check.list({ baseURL, apiKey: key.value.trim(), api: model.api });
  }

  function onChoose(chosen: SavedModel): void {
    discard();
    props.onChoose(chosen);
  }

  function save(): void {
    const { apiKey = "", baseURL, name } = options();
    saveKey(baseURL, { value: apiKey, remembered: key.remembered });
    saveSettings({ limits });
    onChoose({ ...model, baseURL, name });
  }

  const saved = <SavedModels current={current} onChoose={onChoose} onChange={onChange} />;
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
        <InTabForm current={current} next={next} onChoose={onChoose}>
          {saved}
          {provider}
        </InTabForm>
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
          {saved}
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
            onChange={(text) => {
              setModel({ ...model, name: text });
              check.cancel();
            }}
            onFocus={listModels}
          />
          <datalist id={suggestions}>
            {check.models.map((name) => (
              <option key={name} value={name} />
            ))}
          </datalist>

          <AdvancedFields
            model={model}
            profile={profile}
            facts={check.facts}
            limits={limits}
            onModel={setModel}
            onLimits={(limits) => change({ limits })}
          />
          <RememberedKeys except={current?.baseURL} />
        </div>
        <JobStatus state={check.result} />
        <footer>
          {next && <p className="note spacer">{next}</p>}
          {isEdited && (
            <Button
              kind="quiet"
              onClick={() => {
                discard();
                check.reset();
                providerSelect.current?.focus();
              }}
            >
              Discard
            </Button>
          )}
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
