import { Pin } from "lucide-react";
import { memo, type ReactNode, useMemo, useRef, useState } from "react";
import type { FactRecord } from "../../storage/memory-records";
import { Button, Form, IconButton } from "../controls";
import { useDraft } from "../drafts/use-draft";
import { Entries, Entry } from "./entry";
import { useDraftName, usePage } from "./page";
import { useRecords } from "./use-records";

export function FactsSection(): ReactNode {
  const { memory, attempt } = usePage();
  const facts = useRecords(memory, "fact");
  const newestFirst = useMemo(() => facts?.toReversed(), [facts]);
  const [text = "", setText] = useDraft(useDraftName("new fact"));
  const latest = useRef(text);
  latest.current = text;
  const [added, setAdded] = useState(0);
  return (
    <>
      <p className="note">
        The agent is offered the facts that bear on your message, and the pinned ones always.
      </p>
      <Form
        className="add-row"
        onSubmit={async () => {
          if (!(await attempt(() => memory.facts.save(text)))) return;
          if (latest.current === text) setText(undefined);
          setAdded((count) => count + 1);
        }}
      >
        <input
          aria-label="New fact"
          placeholder="I like one-page reports"
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
        <Button type="submit" disabled={text.trim() === ""}>
          Add
        </Button>
      </Form>
      <Entries
        items={newestFirst}
        turnOn={added}
        empty="No facts yet. Add one here, or ask the agent to remember something."
      >
        {(fact) => <FactEntry key={fact.id} fact={fact} />}
      </Entries>
    </>
  );
}

export const FactEntry = memo(function FactEntry({ fact }: { fact: FactRecord }): ReactNode {
  const { memory, attempt } = usePage();
  const { id: replaces, text, always = false } = fact;
  return (
    <Entry
      record={fact}
      onSave={(text) => memory.facts.save(text, { replaces })}
      actions={
        <IconButton
          className="pin"
          label="Offer it always"
          icon={Pin}
          aria-pressed={always}
          onClick={() => attempt(() => memory.facts.save(text, { replaces, always: !always }))}
        />
      }
    >
      <p className="verbatim">{text}</p>
    </Entry>
  );
});
