import { type FormEvent, type ReactNode, useState } from "react";
import type { Goal } from "../log/events";
import { MAX_ATTEMPTS } from "../log/goal-schema";
import { Button } from "../ui/controls";
import { Dialog } from "../ui/dialog";
import { connectionChanges } from "./connections/changes";
import { Field } from "./settings/field";
import { loadSettings, saveSettings } from "./settings/settings";

interface Props {
  model?: { name: string };
  /** What is in the text box. */
  objective: string;
  /** Gives what is wrong, if the goal could not be set. */
  onPursue(goal: Goal): Promise<string | undefined>;
  onClose(): void;
}

export default function GoalDialog({ model, objective, onPursue, onClose }: Props): ReactNode {
  const [{ otherModels }] = useState(loadSettings);
  const [attempts, setAttempts] = useState(1);
  const [problem, setProblem] = useState<string>();

  async function submit(event: FormEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const text = (name: string): string => String(form.get(name) ?? "");
    const amount = (name: string, unit = 1): number | undefined =>
      Number(text(name)) * unit || undefined;
    const models = text("models")
      .split(",")
      .flatMap((name) => name.trim() || []);
    if (attempts > 1) {
      saveSettings({ otherModels: [...new Set(models)].filter((name) => name !== model?.name) });
      connectionChanges.emit();
    }
    setProblem(
      await onPursue({
        objective: text("objective"),
        checkCommand: text("check"),
        rubric: text("rubric"),
        ...(attempts > 1 && { attempts, ...(models.length > 0 && { models }) }),
        limits: {
          steps: amount("steps"),
          tokens: amount("tokens"),
          timeMs: amount("minutes", 60_000),
        },
      }),
    );
  }

  const limit = (name: string, label: string, usual?: number): ReactNode => (
    <Field label={label}>
      {(control) => (
        <input
          {...control}
          name={name}
          type="number"
          min={1}
          required={usual !== undefined}
          defaultValue={usual}
          placeholder="No limit"
        />
      )}
    </Field>
  );
  return (
    <Dialog wide title="Set a goal" onClose={onClose}>
      <form onSubmit={submit}>
        <div className="dialog-body">
          <p className="note">
            The agent keeps working until something other than itself confirms the goal, or the
            budget is spent.
          </p>
          <Field label="Objective">
            {(control) => (
              <textarea
                {...control}
                data-first
                name="objective"
                rows={3}
                required
                defaultValue={objective}
              />
            )}
          </Field>
          <Field
            label="Check command"
            hint="Optional. It runs in the sandbox, and passes if it exits with 0."
          >
            {(control) => <input {...control} name="check" placeholder="npm test" />}
          </Field>
          <Field
            label="Rubric"
            hint="Optional. A verifier judges it from the files alone. With neither, it judges the objective."
          >
            {(control) => <textarea {...control} name="rubric" rows={2} />}
          </Field>
          <div className="field-grid goal-limits">
            <Field label="Attempts">
              {({ id }) => (
                <select
                  id={id}
                  value={attempts}
                  onChange={({ target }) => setAttempts(Number(target.value))}
                >
                  {Array.from({ length: MAX_ATTEMPTS }, (_, index) => index + 1).map((count) => (
                    <option key={count}>{count}</option>
                  ))}
                </select>
              )}
            </Field>
            {limit("steps", "Steps, in all", 200)}
            {limit("tokens", "Tokens, in all")}
            {limit("minutes", "Minutes")}
          </div>
          {attempts > 1 && (
            <Field
              label="Models"
              hint="Names at your server, with commas. The attempts take them in turn, run at once, and share the budget. From now on, subagents can be given them too."
            >
              {(control) => (
                <input
                  {...control}
                  name="models"
                  defaultValue={[model?.name, ...otherModels].join(", ")}
                />
              )}
            </Field>
          )}
          {problem && (
            <p className="notice failed" role="alert">
              {problem}
            </p>
          )}
        </div>
        <footer>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" kind="primary">
            Start
          </Button>
        </footer>
      </form>
    </Dialog>
  );
}
