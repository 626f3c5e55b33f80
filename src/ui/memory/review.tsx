import { Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { PassRecord } from "../../storage/memory-records";
import { Button, IconButton } from "../controls";
import { ConfirmDelete } from "../dialog";
import { formatDate, plural } from "../format";
import { Entries, Origin } from "./entry";
import { usePage } from "./page";
import Proposal, { Changes, factLine } from "./proposal";
import { useRecords } from "./use-records";

/** `children` start a consolidation. */
export function ReviewSection({ children }: { children: ReactNode }): ReactNode {
  const { memory } = usePage();
  const proposals = useRecords(memory, "proposal") ?? [];
  const passes = useRecords(memory, "pass");
  return (
    <>
      {proposals.length > 0 && <h3>Proposed by the agent</h3>}
      {proposals.map((proposal) => (
        <Proposal key={proposal.id} memory={memory} proposal={proposal}>
          <Origin {...proposal} />
        </Proposal>
      ))}
      <h3>Consolidation</h3>
      {children}
      <Entries items={passes?.toReversed()} empty="Each pass appears here, with what it changed.">
        {(pass) => <Pass key={pass.id} pass={pass} />}
      </Entries>
    </>
  );
}

function Pass({
  pass: { id, time, text, changes, usage, undone },
}: {
  pass: PassRecord;
}): ReactNode {
  const { memory, attempt, run } = usePage();
  const canUndo = changes.length > 0 && !undone;
  const [isConfirming, setConfirming] = useState(false);
  const remove = () => attempt(() => memory.remove(id));
  const undo = (): void =>
    run("Undoing", async () => {
      const left = await memory.passes.undo(id);
      return {
        done:
          left > 0 ? `Undone, except for ${plural(left, "item")} that changed since.` : "Undone.",
      };
    });
  const facts = [
    formatDate(time),
    plural(usage.inputTokens + usage.outputTokens, "token"),
    undone && "undone",
  ];
  return (
    <li className="pass">
      <div className="entry-body">
        <strong>
          {changes.length > 0 ? plural(changes.length, "change") : "Nothing to change"}
        </strong>
        <p className="note">{facts.filter(Boolean).join(" · ")}</p>
      </div>
      {canUndo && <Button onClick={undo}>Undo this pass</Button>}
      <IconButton
        label="Delete this record"
        icon={Trash2}
        onClick={canUndo ? () => setConfirming(true) : remove}
      />
      {isConfirming && (
        <ConfirmDelete
          title="Delete this record?"
          onDone={(confirmed) => {
            setConfirming(false);
            if (confirmed) remove();
          }}
        >
          Its changes to memory stay, and can no longer be undone.
        </ConfirmDelete>
      )}
      {changes.length > 0 && (
        <div className="pass-body">
          <p className="note verbatim">{text}</p>
          <Changes pairs={changes.map(({ before, after }) => [lineFor(before), lineFor(after)])} />
        </div>
      )}
    </li>
  );
}

function lineFor(entry: PassRecord["changes"][number]["after"]): string {
  if (entry?.kind === "proposal" && entry.fact)
    return `Proposed: ${entry.text ? factLine(entry.text, entry.fact.always) : "to forget a fact"}`;
  if (entry?.kind === "proposal") return `Proposed: ${entry.skill ?? "new instructions"}`;
  return entry ? factLine(entry.text, entry.always) : "";
}
