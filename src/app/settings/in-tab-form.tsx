import { type ReactNode, useEffect, useState } from "react";
import { browserModel, storedModel } from "../../models/browser";
import { checkGguf } from "../../models/browser/gguf";
import { CONTEXT_WINDOW, DEFAULT_SOURCE, nameOf, sourceUrl } from "../../models/browser/source";
import { listStored, type StoredModel, storeFile } from "../../models/browser/store";
import { Button } from "../../ui/controls";
import { useFormDraft } from "../../ui/drafts/use-form-draft";
import { formatSize } from "../../workspace/files";
import { Field, NumberField } from "./field";
import type { SavedModel } from "./settings";
import { type Job, JobStatus, useJob } from "./use-job";

interface Props {
  /** The fields above its own. */
  children: ReactNode;
  current?: SavedModel;
  next?: string;
  onChoose(model: SavedModel): void;
}

export function InTabForm({ children, current, next, onChoose }: Props): ReactNode {
  const saved = current?.inTab ? current : undefined;
  const [stored, setStored] = useState<StoredModel[]>([]);
  const [chosen, setChosen] = useState(saved?.baseURL);
  const [contextWindow, setContextWindow] = useState(saved?.contextWindow);
  // The address may hold a key, so it is not stored.
  const { fields, change, discard } = useFormDraft("model file", { address: DEFAULT_SOURCE }, {});
  const { address } = fields;
  const [size, setSize] = useState<number>();
  const { state, run: runJob, cancel } = useJob();
  const busy = state?.kind === "busy";
  const refresh = () => listStored().then(setStored);
  useEffect(() => void listStored().then(setStored), []);
  // Its controls stay enabled while it is busy, or they would lose the focus.
  function run(title: string, job: Job): void {
    if (!busy) runJob(title, (...given) => job(...given).finally(refresh));
  }
  const host = /^https?:\/\//i.test(address) && URL.canParse(address) && new URL(address).host;

  const start: (url: string) => Job = (url) => async (signal, onProgress) => {
    const model = browserModel({ source: url, contextWindow, onProgress });
    const { callsTools } = await model.load({ signal });
    setChosen(url);
    return callsTools
      ? `${model.name} is ready. Its chat template takes tools.`
      : `${model.name} is ready, but its chat template ignores tools: it can talk, but cannot read files or run code.`;
  };

  const checkSize: Job = async (signal) => {
    setSize(await browserModel({ source: address }).downloadSize({ signal }));
    return undefined;
  };

  const addFile: (file: File) => Job = (file) => async (signal, onProgress) => {
    await checkGguf(file);
    // Tried where it lies, so that a bad file is refused before it is copied.
    await browserModel({ source: file, contextWindow }).load({ signal });
    return start(await storeFile(file, signal, onProgress))(signal, onProgress);
  };

  function save(baseURL: string): void {
    discard();
    onChoose({ baseURL, name: nameOf(baseURL), contextWindow, inTab: true });
  }

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        if (chosen) save(chosen);
      }}
    >
      <div className="dialog-body">
        {children}
        <p className="note">
          The model runs on this device, so it needs no key and works offline. It is slower and much
          less able than a hosted one, and gets a short prompt and few tools.
        </p>
        {stored.length > 0 && (
          <fieldset className="stored-models" aria-disabled={busy}>
            <legend>Stored in this browser</legend>
            {stored.map(({ url, bytes }) => (
              <p key={url} className="grant">
                <label>
                  <input
                    type="radio"
                    name="stored-model"
                    checked={url === chosen}
                    onChange={() => run("Starting the model", start(url))}
                  />
                  {nameOf(url)} ({formatSize(bytes)})
                </label>
                <Button
                  kind="quiet"
                  aria-label={`Remove ${nameOf(url)}`}
                  onClick={() =>
                    run("Removing the model", async () => {
                      await storedModel(url).remove();
                      setSize(undefined);
                      return `${nameOf(url)} is removed.`;
                    })
                  }
                >
                  Remove
                </Button>
              </p>
            ))}
          </fieldset>
        )}
        <Field
          label="Address of a GGUF file"
          hint={
            <>
              {address === DEFAULT_SOURCE &&
                "Qwen3.5 0.8B, about 530 MB. Or paste the address of another, up to 2 GB. "}
              {host
                ? `Checking the size and downloading contact ${host}.`
                : "It must start with https:// or http://."}
            </>
          }
        >
          {(props) => (
            <div className="field-row">
              <input
                {...props}
                inputMode="url"
                disabled={busy}
                value={address}
                onChange={({ target }) => {
                  change({ address: target.value.trim() });
                  setSize(undefined);
                }}
              />
              <Button
                disabled={!host}
                aria-disabled={busy}
                onClick={() =>
                  size === undefined
                    ? run("Asking for the size", checkSize)
                    : run("Getting the model", start(sourceUrl(address)))
                }
              >
                {size === undefined
                  ? "Check the size"
                  : size > 0
                    ? `Download ${formatSize(size)}`
                    : "Use the stored copy"}
              </Button>
            </div>
          )}
        </Field>
        <Field label="Or a GGUF file on disk" hint="The browser keeps a copy. Nothing is uploaded.">
          {(props) => (
            <input
              {...props}
              type="file"
              accept=".gguf"
              aria-disabled={busy}
              onChange={({ target }) => {
                const file = target.files?.[0];
                if (file) run(`Adding ${file.name} (${formatSize(file.size)})`, addFile(file));
                target.value = "";
              }}
            />
          )}
        </Field>
        <details className="advanced">
          <summary>Advanced</summary>
          <div className="field-grid">
            <NumberField
              label="Context window"
              placeholder={String(CONTEXT_WINDOW)}
              value={contextWindow}
              onChange={setContextWindow}
            />
          </div>
        </details>
      </div>
      <JobStatus state={state} />
      <footer>
        {next && <p className="note spacer">{next}</p>}
        {busy && <Button onClick={cancel}>Cancel</Button>}
        <Button
          kind="primary"
          type="submit"
          disabled={busy || !stored.some(({ url }) => url === chosen)}
        >
          Save
        </Button>
      </footer>
    </form>
  );
}
