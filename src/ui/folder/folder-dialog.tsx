import { CircleAlert, CircleCheck } from "lucide-react";
import { type ReactNode, useCallback, useState } from "react";
import type { FolderPlan, OpenConversation } from "../../playground";
import type { Changes } from "../../workspace/snapshot";
import type { Skipped } from "../../workspace/transfer/incoming";
import { Button, Spinner } from "../controls";
import { Dialog } from "../dialog";
import { plural } from "../format";
import { Label, useLabel } from "../labels";
import { problemOf } from "../problem";
import { useChoices } from "../timeline/conflicts";
import { Settling } from "../timeline/settling";
import { SideBySide } from "../timeline/side-by-side";
import { useLoaded } from "../use-loaded";

type Action = "pull" | "write";

interface Props {
  conversation: OpenConversation;
  onClose(): void;
}

export default function FolderDialog({ conversation, onClose }: Props): ReactNode {
  const label = useLabel();
  const name = conversation.folder.name ?? "";
  // A new object reads the folder again.
  const [last, setLast] = useState<{ done?: string; problems: string[] }>({ problems: [] });
  const [isBusy, setBusy] = useState(false);
  const [progress, setProgress] = useState<{ done: number; total?: number }>();
  const { value, error } = useLoaded(
    useCallback(
      async () => ({ last, plan: await (await conversation.folder.load()).plan() }),
      [conversation, last],
    ),
  );

  async function carryOut(plan: FolderPlan, action: Action, choices: Changes): Promise<boolean> {
    setBusy(true);
    const warn = (event: Event): void => event.preventDefault();
    addEventListener("beforeunload", warn);
    const onProgress = (done: number, total?: number): void => setProgress({ done, total });
    try {
      const failed = (await plan.carryOut(action, choices, { onProgress })).filter(
        (each) => !plan.blocked.includes(each),
      );
      const done =
        action === "pull" ? `Took in the changes from ${name}.` : `Wrote the changes to ${name}.`;
      setLast({ done: failed.length === 0 ? done : undefined, problems: failed.map(notWritten) });
      return true;
    } catch (error) {
      setLast({ problems: [problemOf(error)] });
      return false;
    } finally {
      removeEventListener("beforeunload", warn);
      setProgress(undefined);
      setBusy(false);
    }
  }

  return (
    <Dialog title={`Sync with ${name}`} full onClose={onClose}>
      <div className="folder-notices">
        <div role="status">
          {last.done && (
            <div className="notice">
              <CircleCheck />
              <p>{label(last.done)}</p>
            </div>
          )}
        </div>
        {last.problems.length > 0 && (
          <div className="notice failed" role="alert">
            <CircleAlert />
            <p className="verbatim">{last.problems.map((each) => label(each)).join("\n")}</p>
          </div>
        )}
      </div>
      {value?.last === last && !isBusy ? (
        <Review
          id={conversation.id}
          name={name}
          plan={value.plan}
          onClose={onClose}
          onAct={(action, choices) => carryOut(value.plan, action, choices)}
        />
      ) : (
        <div className="empty">
          {error ? (
            <p role="alert">
              <Label>{error}</Label>
            </p>
          ) : (
            <Spinner />
          )}
          {progress && (
            <progress aria-label={label("Writing")} value={progress.done} max={progress.total} />
          )}
          {error && <Button onClick={() => setLast({ problems: [] })}>Try again</Button>}
        </div>
      )}
    </Dialog>
  );
}

const notWritten = ({ path, reason }: Skipped): string =>
  path.endsWith("/") ? reason : `${path} is not written. ${reason}`;

interface ReviewProps {
  id: string;
  name: string;
  plan: FolderPlan;
  /** Says whether it was done. */
  onAct(action: Action, choices: Changes): Promise<boolean>;
  onClose(): void;
}

function Review({ id, name, plan, onAct, onClose }: ReviewProps): ReactNode {
  const label = useLabel();
  const { conflicts, blocked } = plan;
  const choices = useChoices(conflicts, "folder", id);
  const { value } = useLoaded(
    useCallback(async () => {
      const apart = new Set([...plan.conflicts, ...plan.blocked].map(({ path }) => path));
      const result = await plan.ours.with(plan.settled);
      const outgoing = (await plan.theirs.diff(result)).filter(({ path }) => !apart.has(path));
      return { result, incoming: await plan.ours.diff(result), outgoing };
    }, [plan]),
  );
  if (!value) return null;
  const { result, incoming, outgoing } = value;
  const act = (action: Action) => async () =>
    (await onAct(action, choices.settled)) && choices.discard();
  const isOpen = choices.open > 0;
  const removed = outgoing.filter(({ after }) => !after).length;
  const isAlike = conflicts.length + incoming.length + outgoing.length + blocked.length === 0;

  return (
    <Settling
      label="Changes"
      conflicts={conflicts}
      choices={choices}
      titles={{ ours: label("The workspace"), theirs: name }}
      readObject={result.readObject}
      note="Only files are written, and no commits. A rewind does not undo it."
      buttons={
        <>
          <Button onClick={onClose}>Close</Button>
          <Button
            disabled={isOpen || !(plan.hasNews || conflicts.length > 0)}
            onClick={act("pull")}
          >
            Only take in
          </Button>
          <Button
            kind="primary"
            disabled={isOpen || conflicts.length + outgoing.length === 0}
            onClick={act("write")}
          >
            Write to the folder
          </Button>
        </>
      }
    >
      {outgoing.length > 0 && (
        <h3>
          <Label>
            {plural(outgoing.length, "file")} to change in {name}
            {removed > 0 && `, with ${removed.toLocaleString("en")} to delete`}
          </Label>
        </h3>
      )}
      <SideBySide differences={outgoing} readObject={result.readObject} />
      {blocked.map((each) => (
        <p key={each.path} className="note">
          <Label>{notWritten(each)}</Label>
        </p>
      ))}
      {incoming.length > 0 && (
        <h3>
          <Label>
            {plural(incoming.length, "file")} to take in from {name}
          </Label>
        </h3>
      )}
      <SideBySide differences={incoming} readObject={result.readObject} />
      {plan.hasCommits && (
        <p className="note">
          <Label>Git's history has changed in {name}, and will be taken in.</Label>
        </p>
      )}
      {isAlike && (
        <div className="empty">
          <p>
            <Label>The workspace and the folder have the same files.</Label>
          </p>
        </div>
      )}
    </Settling>
  );
}
