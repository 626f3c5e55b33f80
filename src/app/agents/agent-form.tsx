import { Plus } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import * as z from "zod/mini";
import { DAILY_TOKENS, heartbeatSchema, scheduleSchema, UNATTENDED_LIMITS } from "../../playground";
import { Button, Form } from "../../ui/controls";
import { useFormDraft } from "../../ui/drafts/use-form-draft";
import { problemOf } from "../../ui/problem";
import { useFormProblem } from "../../ui/use-form-problem";
import { Field, NumberField, TextField } from "../settings/field";
import { type Agent, type AgentTrigger, agentsSchema } from "./agent-schema";
import { saveAgent } from "./agents";
import { TriggerFields } from "./trigger-fields";

const EMPTY: Agent = {
  name: "",
  actsAs: "user",
  instructions: "",
  triggers: [],
  unattendedLimits: UNATTENDED_LIMITS,
};

const NEW_TRIGGERS: Record<string, AgentTrigger> = {
  "Add a schedule": { kind: "schedule", name: "", on: true, cron: "0 9 * * 1-5", prompt: "" },
  "Add a heartbeat": { kind: "heartbeat", name: "", on: true, everyMinutes: 30, checklist: "" },
};

const { actsAs, unattendedLimits, dailyTokens } = agentsSchema.def.element.shape;
const text = z.string();
const unfinished = { name: text, on: z.boolean() };
const STORED = {
  name: text,
  instructions: text,
  actsAs,
  unattendedLimits,
  // In an object, so that an emptied field is an edit too.
  daily: z.object({ tokens: dailyTokens }),
  rows: z.array(
    z.object({
      key: text,
      trigger: z.discriminatedUnion("kind", [
        z.extend(scheduleSchema, { ...unfinished, prompt: text }),
        z.extend(heartbeatSchema, { ...unfinished, everyMinutes: z.number(), checklist: text }),
      ]),
    }),
  ),
};

const withKey = (trigger: AgentTrigger) => ({ key: crypto.randomUUID(), trigger });

export const draftNameOf = (agent?: { name: string }): string =>
  agent ? `agent ${agent.name}` : "new agent";

export function AgentForm({ agent, onDone }: { agent?: Agent; onDone(): void }): ReactNode {
  const { triggers, dailyTokens: dailyLimit, ...saved } = agent ?? EMPTY;
  const initial = {
    ...saved,
    daily: { tokens: dailyLimit } as { tokens?: number },
    rows: triggers.map((trigger) => ({ key: trigger.name, trigger })),
  };
  const { fields, change, discard } = useFormDraft(draftNameOf(agent), initial, STORED);
  const { rows, daily, ...draft } = fields;
  const setRows = (rows: typeof initial.rows): void => change({ rows });
  const [problem, setProblem] = useFormProblem(fields);
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => form.current?.querySelector<HTMLElement>("input, textarea")?.focus(), []);
  const { steps, tokens, timeMs } = draft.unattendedLimits;
  const limit = (limits: Agent["unattendedLimits"]): void =>
    change({ unattendedLimits: { ...draft.unattendedLimits, ...limits } });

  function finish(): void {
    discard();
    onDone();
  }

  function save(): Promise<void> {
    const triggers = rows.map(({ trigger }) => ({ ...trigger, name: trigger.name.trim() }));
    return saveAgent(
      { ...draft, name: draft.name.trim(), triggers, dailyTokens: daily.tokens },
      !agent,
    ).then(finish, (error) => setProblem(problemOf(error)));
  }

  return (
    <Form ref={form} className="connection" aria-label={agent?.name ?? "New agent"} onSubmit={save}>
      {agent ? (
        <h3>{agent.name}</h3>
      ) : (
        <TextField
          label="Name"
          hint="It cannot be changed later."
          required
          value={draft.name}
          onChange={(text) => change({ name: text })}
        />
      )}
      <Field label="Instructions">
        {(props) => (
          <textarea
            {...props}
            rows={3}
            value={draft.instructions}
            onChange={({ target }) => change({ instructions: target.value })}
          />
        )}
      </Field>
      <Field label="It acts">
        {(props) => (
          <select
            {...props}
            value={draft.actsAs}
            onChange={({ target }) => change({ actsAs: target.value as Agent["actsAs"] })}
          >
            <option value="user">On your behalf, with your connections</option>
            <option value="itself">As itself, with its own connections</option>
          </select>
        )}
      </Field>
      {rows.map(({ key, trigger }) => (
        <TriggerFields
          key={key}
          trigger={trigger}
          onChange={(changed) =>
            setRows(rows.map((row) => (row.key === key ? { key, trigger: changed } : row)))
          }
          onRemove={() => setRows(rows.filter((row) => row.key !== key))}
        />
      ))}
      <div className="connection-actions">
        {Object.entries(NEW_TRIGGERS).map(([label, trigger]) => (
          <Button key={label} icon={Plus} onClick={() => setRows([...rows, withKey(trigger)])}>
            {label}
          </Button>
        ))}
      </div>
      {rows.length > 0 && (
        <fieldset className="agent-fields">
          <legend>Budget for each unattended turn</legend>
          <NumberField
            required
            label="Steps"
            value={steps}
            onChange={(steps) => limit({ steps })}
          />
          <NumberField
            required
            label="Tokens"
            value={tokens}
            onChange={(tokens) => limit({ tokens })}
          />
          <NumberField
            required
            label="Minutes"
            value={timeMs && timeMs / 60_000}
            onChange={(minutes) => limit({ timeMs: minutes && minutes * 60_000 })}
          />
        </fieldset>
      )}
      {rows.length > 0 && (
        <fieldset className="agent-fields">
          <legend>Budget for all of them</legend>
          <NumberField
            label="Tokens a day"
            placeholder={String(DAILY_TOKENS)}
            value={daily.tokens}
            onChange={(tokens) => change({ daily: { tokens } })}
          />
        </fieldset>
      )}
      {problem && (
        <p role="alert" className="check-result bad">
          {problem}
        </p>
      )}
      <div className="connection-actions">
        <Button kind="primary" type="submit">
          Save
        </Button>
        <Button onClick={finish}>Cancel</Button>
      </div>
    </Form>
  );
}
