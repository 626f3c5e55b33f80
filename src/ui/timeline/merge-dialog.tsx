import { ArrowLeftRight, CircleAlert } from "lucide-react";
import { type ReactNode, useCallback, useState } from "react";
import { codeOf } from "../../base/failure";
import type { Merge, OpenConversation, OpenPlayground } from "../../playground";
import { isGitPath } from "../../workspace/git/paths";
import type { Changes, Snapshot } from "../../workspace/snapshot";
import type { Difference } from "../../workspace/tree";
import { Button, Spinner } from "../controls";
import { Dialog } from "../dialog";
import { plural } from "../format";
import { Label } from "../labels";
import { problemOf } from "../problem";
import { useLoaded } from "../use-loaded";
import { useChoices } from "./conflicts";
import { Settling } from "./settling";
import { SideBySide } from "./side-by-side";

export type MergeSides = Record<"into" | "from", { id: string; title?: string }>;

interface Props extends MergeSides {
  playground: OpenPlayground;
  onMerged(conversation: OpenConversation): void;
  onClose(): void;
}

export function MergeDialog({ playground, onMerged, onClose, ...given }: Props): ReactNode {
  // A new object plans the merge again.
  const [sides, setSides] = useState<MergeSides>(given);
  const { value, error } = useLoaded(
    useCallback(async () => {
      const conversation = await playground.open(sides.into.id);
      const merge = await conversation.prepareMerge(sides.from.id);
      const result = await merge.ours.with(merge.settled);
      return { sides, conversation, merge, result, clean: await merge.ours.diff(result) };
    }, [playground, sides]),
  );
  const { into, from } = sides;
  const [problem, setProblem] = useState<string>();

  return (
    <Dialog title="Merge files" full onClose={onClose}>
      <div className="merge-direction">
        <p>
          <Label>From</Label> <strong>{from.title}</strong> <Label>into</Label>{" "}
          <strong>{into.title}</strong>
        </p>
        <Button
          kind="quiet"
          icon={ArrowLeftRight}
          onClick={() => setSides({ into: from, from: into })}
        >
          The other way
        </Button>
      </div>
      {problem && (
        <div className="notice failed" role="alert">
          <CircleAlert />
          <p>
            <Label>{problem}</Label>
          </p>
        </div>
      )}
      {value?.sides === sides ? (
        <Review
          {...value}
          onClose={onClose}
          onMerge={(choices) =>
            value.merge.apply(choices).then(
              () => {
                onMerged(value.conversation);
                return true;
              },
              (error: unknown) => {
                setProblem(problemOf(error));
                if (codeOf(error) === "changed_meanwhile") setSides({ into, from });
                return false;
              },
            )
          }
        />
      ) : (
        <div className="empty">{error ? <Label>{error}</Label> : <Spinner />}</div>
      )}
    </Dialog>
  );
}

interface ReviewProps {
  sides: MergeSides;
  merge: Merge;
  /** Our files with the changes that need no decision, and those changes. */
  result: Snapshot;
  clean: Difference[];
  /** Says whether it was merged. */
  onMerge(choices: Changes): Promise<boolean>;
  onClose(): void;
}

function Review({ sides, merge, result, clean, onMerge, onClose }: ReviewProps): ReactNode {
  const { conflicts } = merge;
  const choices = useChoices(conflicts, `merge ${sides.from.id}`, sides.into.id);
  const { settled, open, discard } = choices;
  const bringsGit = Object.keys(merge.settled).some(isGitPath);
  const nothing = conflicts.length + clean.length === 0 && !bringsGit;
  const titles = { ours: sides.into.title ?? "", theirs: sides.from.title ?? "" };

  return (
    <Settling
      label="Changes to merge"
      conflicts={conflicts}
      choices={choices}
      titles={titles}
      readObject={result.readObject}
      note="Only files are merged. The timeline can undo it."
      buttons={
        <>
          <Button
            onClick={() => {
              discard();
              onClose();
            }}
          >
            Cancel
          </Button>
          <Button
            kind="primary"
            disabled={open > 0 || nothing}
            onClick={async () => (await onMerge(settled)) && discard()}
          >
            Merge
          </Button>
        </>
      }
    >
      {clean.length > 0 && (
        <h3>
          <Label>{plural(clean.length, "file")} with no conflict</Label>
        </h3>
      )}
      <SideBySide differences={clean} readObject={result.readObject} />
      {bringsGit && (
        <p className="note">
          <Label>Their git history is merged too, and no commit is lost.</Label>
        </p>
      )}
      {nothing && (
        <div className="empty">
          <p>
            <Label>There is nothing new to merge in this direction.</Label>
          </p>
        </div>
      )}
    </Settling>
  );
}
