import { type ReactNode, useState } from "react";
import * as z from "zod";
import type { Goal } from "../log/events";
import { MAX_ATTEMPTS } from "../log/goal-schema";
import { Button, Form } from "../ui/controls";
import { Dialog } from "../ui/dialog";
import { useFormDraft } from "../ui/drafts/use-form-draft";
import { useFormProblem } from "../ui/use-form-problem";
import { connectionChanges } from "./connections/changes";
import { Field } from "./settings/field";
import { loadSettings, saveSettings } from "./settings/settings";

const text = z.string();
const STORED = {
  objective: text,
  check: text,
  editable: text,
  rubric: text,
  attempts: text,
  models: text,
  steps: text,
  tokens: text,
  minutes: text,
};

type Name = keyof typeof STORED;

const listIn = (typed: string): string[] => typed.split(",").flatMap((each) => each.trim() || []);

interface Props {
  conversation?: string;
  model?: { name: string };
  /** What is in the text box. */
  objective: string;
  /** Gives what is wrong, if the goal could not be set. */
  onPursue(goal: Goal): Promise<string | undefined>;
  onClose(): void;
}

export default function GoalDialog({
  conversation,
  model,
  objective,
  onPursue,
  onClose,
}: Props): ReactNode {
  const [{ otherModels }] = useState(loadSettings);
  const initial = {
    objective,
    check: "",
    editable: "",
    rubric: "",
    attempts: "1",
    models: [model?.name, ...otherModels].join(", "),
    steps: "200",
    tokens: "",
    minutes: "",
  };
  const { fields, change, discard } = useFormDraft("goal", initial, STORED, conversation);
  const attempts = Number(fields.attempts);
  const [problem, setProblem] = useFormProblem(fields);

  async function submit(): Promise<void> {
    const amount = (name: Name, unit = 1): number | undefined =>
      Number(fields[name]) * unit || undefined;
    const [models, editable] = [listIn(fields.models), listIn(fields.editable)];
    if (attempts > 1) {
      saveSettings({ otherModels: [...new Set(models)].filter((name) => name !== model?.name) });
      connectionChanges.emit();
    }
    const problem = await onPursue({
      objective: fields.objective,
      checkCommand: fields.check,
      rubric: fields.rubric,
      ...(editable.length > 0 && { editable }),
      ...(attempts > 1 && { attempts, ...(models.length > 0 && { models }) }),
      limits: {
        steps: amount("steps"),
        tokens: amount("tokens"),
        timeMs: amount("minutes", 60_000),
      },
    });
    setProblem(problem);
    if (!problem) discard();
  }

  const bound = (name: Name) => ({
    value: fields[name],
    onChange: ({ target }: { target: { value: string } }) => change({ [name]: target.value }),
  });
  const limit = (name: Name, label: string): ReactNode => (
    <Field label={label}>
      {(control) => (
        <input
          {...control}
          {...bound(name)}
          type="number"
          min={1}
          required={name === "steps"}
          placeholder="No limit"
        />
      )}
    </Field>
  );
  return (
    <Dialog wide title="Set a goal" onClose={onClose}>
      <Form onSubmit={submit}>
        <div className="dialog-body">
          <p className="note">
            The agent keeps working until something other than itself confirms the goal, or the
            budget is spent.
          </p>
          <Field label="Objective">
            {(control) => (
              <textarea {...control} data-first {...bound("objective")} rows={3} required />
            )}
          </Field>
          <Field
            label="Check command"
            hint="Optional. It runs in the sandbox, and passes if it exits with 0."
          >
            {(control) => <input {...control} {...bound("check")} placeholder="npm test" />}
          </Field>
          {fields.check.trim() !== "" && (
            <Field
              label="Editable files of the check"
              hint="Optional, with commas. The check runs with your own tests and scripts, except for these files and folders."
            >
              {(control) => <input {...control} {...bound("editable")} />}
            </Field>
          )}
          <Field
            label="Rubric"
            hint="Optional. A verifier judges it from the files alone. With neither, it judges the objective."
          >
            {(control) => <textarea {...control} {...bound("rubric")} rows={2} />}
          </Field>
          <div className="field-grid goal-limits">
            <Field label="Attempts">
              {({ id }) => (
                <select id={id} {...bound("attempts")}>
                  {Array.from({ length: MAX_ATTEMPTS }, (_, index) => index + 1).map((count) => (
                    <option key={count}>{count}</option>
                  ))}
                </select>
              )}
            </Field>
            {limit("steps", "Steps, in all")}
            {limit("tokens", "Tokens, in all")}
            {limit("minutes", "Minutes")}
          </div>
          {attempts > 1 && (
            <Field
              label="Models"
              hint="Names at your server, with commas. The attempts take them in turn, run at once, and share the budget. From now on, subagents can be given them too."
            >
              {(control) => <input {...control} {...bound("models")} />}
            </Field>
          )}
          {problem && (
            <p className="notice failed" role="alert">
              {problem}
            </p>
          )}
        </div>
        <footer>
          <Button
            onClick={() => {
              discard();
              onClose();
            }}
          >
            Cancel
          </Button>
          <Button type="submit" kind="primary">
            Start
          </Button>
        </footer>
      </Form>
    </Dialog>
  );
}
