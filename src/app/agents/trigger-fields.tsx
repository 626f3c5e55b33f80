import { type ReactNode, useState } from "react";
import { Button } from "../../ui/controls";
import { TRIGGER_KINDS } from "../../ui/standing/marks";
import { Field, NumberField, TextField } from "../settings/field";
import type { AgentTrigger } from "./agent-schema";
import { cronOf, DAYS, simpleOf } from "./simple-cron";

interface Props {
  trigger: AgentTrigger;
  onChange(trigger: AgentTrigger): void;
  onRemove(): void;
}

export function TriggerFields({ trigger, onChange, onRemove }: Props): ReactNode {
  const { title } = TRIGGER_KINDS[trigger.kind];
  const isSchedule = trigger.kind === "schedule";
  return (
    <fieldset className="agent-fields">
      <legend>{title}</legend>
      <TextField
        label="Title"
        required
        value={trigger.name}
        onChange={(text) => onChange({ ...trigger, name: text })}
      />
      {isSchedule ? (
        <When cron={trigger.cron} onChange={(cron) => onChange({ ...trigger, cron })} />
      ) : (
        <NumberField
          required
          label="Minutes between checks"
          value={trigger.everyMinutes}
          onChange={(everyMinutes = 0) => onChange({ ...trigger, everyMinutes })}
        />
      )}
      <div className="whole-row">
        <Field
          label={isSchedule ? "What to do" : "Checklist"}
          hint={
            !isSchedule &&
            "You hear of it only if something needs you. Each check costs tokens, unless this is empty."
          }
        >
          {(props) => (
            <textarea
              {...props}
              rows={2}
              required={isSchedule}
              value={isSchedule ? trigger.prompt : trigger.checklist}
              onChange={({ target: { value } }) =>
                onChange(
                  isSchedule ? { ...trigger, prompt: value } : { ...trigger, checklist: value },
                )
              }
            />
          )}
        </Field>
      </div>
      <Button kind="quiet" onClick={onRemove}>
        {`Remove this ${trigger.kind}`}
      </Button>
    </fieldset>
  );
}

function When({ cron, onChange }: { cron: string; onChange(cron: string): void }): ReactNode {
  const [simple, setSimple] = useState(() => simpleOf(cron));
  function set(next: typeof simple): void {
    setSimple(next);
    if (next) onChange(cronOf(next));
  }
  return (
    <>
      <Field label="When">
        {(props) => (
          <select
            {...props}
            value={simple?.days ?? ""}
            onChange={({ target: { value: days } }) =>
              set(days === "" ? undefined : { days, time: simple?.time ?? "09:00" })
            }
          >
            {[...DAYS].map(([days, name]) => (
              <option key={days} value={days}>
                {name}
              </option>
            ))}
            <option value="">By cron</option>
          </select>
        )}
      </Field>
      <Field label={simple ? "At" : "Cron"}>
        {(props) => (
          <input
            {...props}
            required
            type={simple ? "time" : "text"}
            value={simple?.time ?? cron}
            onChange={({ target: { value } }) =>
              simple ? set({ ...simple, time: value }) : onChange(value)
            }
          />
        )}
      </Field>
    </>
  );
}
