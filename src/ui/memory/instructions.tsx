import type { ReactNode } from "react";
import type { InstructionsRecord } from "../../storage/memory-records";
import { Button } from "../controls";
import { useEditing } from "../drafts/use-draft";
import { Entry, TextForm } from "./entry";
import { useDraftName, usePage } from "./page";
import { useRecords } from "./use-records";

export function InstructionsSection(): ReactNode {
  const { memory } = usePage();
  const [record] = useRecords(memory, "instructions") ?? [];
  const draft = useDraftName("new instructions");
  const [writing, setWriting] = useEditing(draft);
  return (
    <>
      <div className="add-row">
        <p className="note">
          The agent follows these in every conversation. For one project, put an AGENTS.md among its
          files.
        </p>
        {!record && !writing && (
          <Button onClick={() => setWriting(true)}>Write instructions</Button>
        )}
      </div>
      {writing && (
        <TextForm
          label="Text of the instructions"
          text=""
          draft={draft}
          onSave={(text) => memory.instructions.set(text)}
          onDone={() => setWriting(false)}
        />
      )}
      {record && (
        <ul className="entries">
          <InstructionsEntry record={record} />
        </ul>
      )}
    </>
  );
}

export function InstructionsEntry({ record }: { record: InstructionsRecord }): ReactNode {
  const { memory } = usePage();
  return (
    <Entry record={record} onSave={(text) => memory.instructions.set(text)}>
      <p className="verbatim">{record.text}</p>
    </Entry>
  );
}
