import { type ReactNode, useCallback, useState } from "react";
import * as z from "zod";
import type { OpenConversation, OpenPlayground } from "../../playground";
import { checkFilesOf, type StartingPoint, startingPoints } from "../../playground";
import { Button, Checkbox, Form } from "../../ui/controls";
import { Dialog } from "../../ui/dialog";
import { useFormDraft } from "../../ui/drafts/use-form-draft";
import { plural } from "../../ui/format";
import { problemOf } from "../../ui/problem";
import { useFormProblem } from "../../ui/use-form-problem";
import { useLoaded } from "../../ui/use-loaded";
import { Field } from "../settings/field";
import "./evals.css";

const text = z.string();
const STORED = {
  name: text,
  at: z.int(),
  message: text,
  checkCommand: text,
  rubric: text,
  editable: z.array(text),
};

interface Props {
  playground: OpenPlayground;
  id: string;
  title?: string;
  onSaved(): void;
  onClose(): void;
}

export default function SaveCaseDialog(props: Props): ReactNode {
  const { playground, id, onClose } = props;
  const { value: conversation, error } = useLoaded(
    useCallback(() => playground.open(id), [playground, id]),
  );
  if (!conversation && !error) return null;
  const { all, usual } = startingPoints(conversation?.journal.events ?? []);
  return (
    <Dialog title="Save as a case" wide onClose={onClose}>
      {conversation && usual ? (
        <CaseForm {...props} conversation={conversation} points={all} usual={usual} />
      ) : (
        <p className="dialog-body">{error ?? "A case starts from a message. Send one first."}</p>
      )}
    </Dialog>
  );
}

function CaseForm({
  playground,
  id,
  title = "",
  conversation,
  points,
  usual,
  onSaved,
  onClose,
}: Props & {
  conversation: OpenConversation;
  points: StartingPoint[];
  usual: StartingPoint;
}): ReactNode {
  const initial = {
    name: title,
    checkCommand: "",
    rubric: "",
    editable: undefined as string[] | undefined,
  };
  const { fields, change, discard } = useFormDraft("case", { ...initial, ...usual }, STORED, id);
  const { name, at, message, checkCommand = "", rubric = "" } = fields;
  const [saving, setSaving] = useState(false);
  const [problem, setProblem] = useFormProblem(fields);
  const { value: files } = useLoaded(
    useCallback(async () => {
      const start = conversation.files.after(at - 1);
      const { paths, work } = await checkFilesOf(
        { message, checkCommand, editable: conversation.journal.savedState.goal?.editable },
        start,
        conversation.files.at(undefined),
      );
      return { count: (await start.list()).length, ofCheck: paths, work };
    }, [conversation, at, message, checkCommand]),
  );

  const editable = fields.editable ?? files?.work ?? [];

  function choose(seq: number): void {
    const next = points.find((each) => each.at === seq) ?? usual;
    change({
      ...next,
      checkCommand: next.checkCommand ?? checkCommand,
      rubric: next.rubric ?? rubric,
    });
  }

  async function save(): Promise<void> {
    setSaving(true);
    try {
      const from = { conversation: id, at };
      await playground.evals.save({ name, from, message, checkCommand, rubric, editable });
      discard();
      onSaved();
    } catch (error) {
      setProblem(problemOf(error));
    }
    setSaving(false);
  }

  return (
    <Form className="evals-form" onSubmit={save}>
      <div className="dialog-body">
        <Field label="Name">
          {(control) => (
            <input
              {...control}
              data-first
              required
              value={name}
              onChange={({ target }) => change({ name: target.value })}
            />
          )}
        </Field>
        <Field
          label="Start from"
          hint={
            files &&
            `The case keeps ${plural(files.count, "file")} from just before this message, and no earlier messages.`
          }
        >
          {(control) => (
            <select {...control} value={at} onChange={({ target }) => choose(Number(target.value))}>
              {points.map((each, index) => (
                <option key={each.at} value={each.at}>
                  {index + 1}. {each.message.slice(0, 70)}
                </option>
              ))}
            </select>
          )}
        </Field>
        <Field label="Task">
          {(control) => (
            <textarea
              {...control}
              required
              rows={3}
              value={message}
              onChange={({ target }) => change({ message: target.value })}
            />
          )}
        </Field>
        <Field
          label="Check command"
          hint="A shell command that exits with 0 once the task is done."
        >
          {(control) => (
            <input
              {...control}
              placeholder="node --test"
              value={checkCommand}
              onChange={({ target }) => change({ checkCommand: target.value })}
            />
          )}
        </Field>
        {files && files.ofCheck.length > 0 && (
          <fieldset className="check-files">
            <legend>Put back before the check</legend>
            <p className="note">Leave a file unticked if the task is to change it.</p>
            {files.ofCheck.map((path) => (
              <Checkbox
                key={path}
                hint=""
                checked={!editable.includes(path)}
                onChange={(kept) =>
                  change({
                    editable: kept ? editable.filter((each) => each !== path) : [...editable, path],
                  })
                }
              >
                <code>{path}</code>
              </Checkbox>
            ))}
          </fieldset>
        )}
        <Field
          label="Rubric"
          hint="What a model is to confirm from the files. Give this, a check command, or both."
        >
          {(control) => (
            <textarea
              {...control}
              rows={2}
              value={rubric}
              onChange={({ target }) => change({ rubric: target.value })}
            />
          )}
        </Field>
      </div>
      <footer>
        {problem && (
          <p className="problem" role="alert">
            {problem}
          </p>
        )}
        <Button
          onClick={() => {
            discard();
            onClose();
          }}
        >
          Cancel
        </Button>
        <Button kind="primary" type="submit" aria-disabled={saving}>
          Save
        </Button>
      </footer>
    </Form>
  );
}
