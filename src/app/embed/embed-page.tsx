import { type ReactNode, useMemo, useState } from "react";
import * as z from "zod";
import { BUILT_IN_NAMES } from "../../tools/names";
import { CodeBlock } from "../../ui/code";
import { Checkbox } from "../../ui/controls";
import { Dialog } from "../../ui/dialog";
import { useFormDraft } from "../../ui/drafts/use-form-draft";
import { Field } from "../settings/field";
import { chosenModel } from "../settings/models";
import { allKeys } from "../settings/settings";
import { LiveWidget, widgetUrl } from "./live-widget";
import {
  bareAddress,
  type Choices,
  embeddingOf,
  htmlSnippet,
  reactSnippet,
  withoutKey,
  withoutKeys,
} from "./snippet";
import "./embed.css";

const FORMS = ["HTML", "React"] as const;

type TextChoice = "baseURL" | "model" | "storageKey" | "title" | "greeting";

const text = z.string().transform((typed) => withoutKey(typed, allKeys()));
const STORED = {
  baseURL: text.transform(bareAddress),
  model: text,
  storageKey: text,
  instructions: text,
  title: text,
  greeting: text,
  starters: text,
  theme: z.enum(["system", "light", "dark"]),
  accent: text,
  launcher: z.boolean(),
  workbench: z.boolean(),
  allowedTools: z.array(z.string()),
};

export default function EmbedPage({ onClose }: { onClose(): void }): ReactNode {
  const [model] = useState(chosenModel);
  const [initial] = useState<Choices>({
    baseURL: "/v1",
    model: model?.name ?? "my-model",
    storageKey: "assistant",
    instructions: "",
    title: "",
    greeting: "",
    starters: "",
    theme: "system",
    launcher: false,
    workbench: false,
  });
  const [form, setForm] = useState<(typeof FORMS)[number]>("HTML");
  const { fields: choices, change: choose } = useFormDraft("embed", initial, STORED);
  const safe = useMemo(() => withoutKeys(choices, allKeys()), [choices]);
  const embedding = useMemo(() => embeddingOf(safe), [safe]);
  const tools = choices.allowedTools ?? BUILT_IN_NAMES;

  const line = (name: TextChoice, label: string, hint?: string): ReactNode => (
    <Field label={label} hint={hint}>
      {(control) => (
        <input
          {...control}
          value={choices[name]}
          onChange={({ target }) => choose({ [name]: target.value })}
        />
      )}
    </Field>
  );
  const lines = (name: "instructions" | "starters", label: string, hint?: string): ReactNode => (
    <Field label={label} hint={hint}>
      {(control) => (
        <textarea
          {...control}
          rows={2}
          value={choices[name]}
          onChange={({ target }) => choose({ [name]: target.value })}
        />
      )}
    </Field>
  );
  function allow(tool: string, on: boolean): void {
    const allowed = BUILT_IN_NAMES.filter((name) => (name === tool ? on : tools.includes(name)));
    choose({ allowedTools: allowed.length < BUILT_IN_NAMES.length ? allowed : undefined });
  }

  return (
    <Dialog full title="Embed" onClose={onClose}>
      <div className="embed">
        <section className="embed-choices" aria-label="Options">
          {line(
            "baseURL",
            "Proxy address",
            "A route on your server that adds the API key. The one in examples/proxy is at /v1.",
          )}
          {line("model", "Model name")}
          {lines("instructions", "Instructions")}
          <Checkbox
            checked={choices.launcher}
            hint="A button in the corner of the page opens it."
            onChange={(launcher) => choose({ launcher })}
          >
            Floating launcher
          </Checkbox>
          <Checkbox
            checked={choices.workbench}
            hint="Files, an editor and a terminal beside the chat."
            onChange={(workbench) => choose({ workbench })}
          >
            Workbench
          </Checkbox>
          <div className="field-grid">
            <Field label="Theme">
              {({ id }) => (
                <select
                  id={id}
                  value={choices.theme}
                  onChange={({ target }) => choose({ theme: target.value as Choices["theme"] })}
                >
                  <option value="system">System</option>
                  <option value="light">Light</option>
                  <option value="dark">Dark</option>
                </select>
              )}
            </Field>
            <Field label="Accent">
              {({ id }) => (
                <input
                  id={id}
                  type="color"
                  value={choices.accent ?? "#0b7a6e"}
                  onChange={({ target }) => choose({ accent: target.value })}
                />
              )}
            </Field>
            {line("title", "Title")}
            {line("greeting", "Greeting")}
          </div>
          {lines("starters", "Starter prompts", "One on each line.")}
          {line(
            "storageKey",
            "Storage key",
            "Conversations are kept under this name. With none, a reload ends them.",
          )}
          <details className="advanced">
            <summary>
              Built-in tools: {tools.length} of {BUILT_IN_NAMES.length}
            </summary>
            <div className="field-grid">
              {BUILT_IN_NAMES.map((name) => (
                <Checkbox
                  key={name}
                  checked={tools.includes(name)}
                  hint=""
                  onChange={(on) => allow(name, on)}
                >
                  <code>{name}</code>
                </Checkbox>
              ))}
            </div>
            <p className="note">When you add tools of your own, add their names to the list too.</p>
          </details>
        </section>
        <section className="embed-stage" aria-label="Live preview">
          <LiveWidget embedding={embedding} model={model} />
        </section>
        <section className="embed-snippet" aria-label="Snippet">
          <div className="embed-bar">
            <div className="tabs">
              {FORMS.map((each) => (
                <button
                  key={each}
                  type="button"
                  aria-pressed={each === form}
                  onClick={() => setForm(each)}
                >
                  {each}
                </button>
              ))}
            </div>
            <p className="note" role="status">
              {JSON.stringify(safe) !== JSON.stringify(choices)
                ? "A key, or a part of the address that may hold one, was left out: every visitor can read a page."
                : `The preview uses ${model ? `your model, ${model.name}` : "a scripted model"}. No key goes in the snippet.`}
            </p>
          </div>
          <CodeBlock
            language={form === "React" ? "tsx" : "html"}
            code={form === "React" ? reactSnippet(embedding) : htmlSnippet(embedding, widgetUrl())}
          />
        </section>
      </div>
    </Dialog>
  );
}
