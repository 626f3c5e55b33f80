// The parts that every list on the memory page is made of.

import { Pencil, Trash2 } from "lucide-react";
import { type ReactNode, useCallback, useId, useState } from "react";
import { focusOnMount } from "../../base/focus";
import type { MemoryEntry, Source } from "../../storage/memory-records";
import { Button, Form, IconButton } from "../controls";
import { useDraft, useEditing } from "../drafts/use-draft";
import { formatDate } from "../format";
import { Paged } from "../paged";
import { useLoaded } from "../use-loaded";
import { useDraftName, usePage } from "./page";

/** A text box lays out all of its text, which stops the page for seconds at a few megabytes. */
const MAX_EDITED_LENGTH = 200_000;
const TOO_LONG = "It is too long to edit here. Add a file of the same name to replace it.";

export function Entries<Item>({
  items,
  empty,
  turnOn,
  children: render,
}: {
  items: readonly Item[] | undefined;
  empty?: string;
  /** When it changes, the first page is turned to. */
  turnOn?: unknown;
  children(item: Item): ReactNode;
}): ReactNode {
  if (!items) return null;
  if (items.length === 0) return empty && <p className="note nothing">{empty}</p>;
  return (
    <Paged items={items} perPage={50} label="Pages of entries" turnOn={turnOn}>
      {(shown) => <ul className="entries">{shown.map(render)}</ul>}
    </Paged>
  );
}

export function Entry({
  record,
  children,
  actions,
  onSave,
}: {
  record: Exclude<MemoryEntry, { kind: "cursor" | "retraction" }>;
  children: ReactNode;
  actions?: ReactNode;
  onSave(text: string): Promise<unknown>;
}): ReactNode {
  const { memory, run } = usePage();
  const draft = useDraftName(record.id);
  const [editing, setEditing] = useEditing(draft);
  const bodyId = useId();
  const remove = (): void =>
    run("Deleting", async () => {
      await memory.remove(record.id);
      return { done: `The ${record.kind} is deleted.`, undo: () => memory.restore(record) };
    });

  function edit(): void {
    if (record.text.length <= MAX_EDITED_LENGTH) setEditing(true);
    else run("Editing", async () => ({ problems: [TOO_LONG] }));
  }

  if (editing) {
    return (
      <li>
        <TextForm
          label={`Text of the ${record.kind}`}
          text={record.text}
          draft={draft}
          onSave={onSave}
          onDone={() => setEditing(false)}
        />
      </li>
    );
  }
  return (
    <li>
      <div className="entry-body">
        <div id={bodyId}>{children}</div>
        <Origin {...record} />
      </div>
      {actions}
      <IconButton label="Edit" icon={Pencil} aria-describedby={bodyId} onClick={edit} />
      <IconButton label="Delete" icon={Trash2} aria-describedby={bodyId} onClick={remove} />
    </li>
  );
}

export function Origin({
  source: { at, file },
  time,
  author,
}: {
  source: Source;
  author?: string;
  time: number;
}): ReactNode {
  const { memory, titles, linkTo, onLeave } = usePage();
  const title = at && titles.get(at.conversation);
  const unlisted = title ? undefined : at?.conversation;
  const { value: isChild } = useLoaded(
    useCallback(async () => unlisted && memory.hasConversation(unlisted), [memory, unlisted]),
  );
  return (
    <p className="note origin">
      {formatDate(time)} ·{" "}
      {at && title ? (
        <a href={linkTo(at.conversation, at.seq)} onClick={onLeave}>
          {title}
        </a>
      ) : isChild ? (
        "From a subagent or an attempt"
      ) : at ? (
        "From a conversation that was deleted"
      ) : file ? (
        `From ${file}`
      ) : author === "agent" ? (
        "From a consolidation"
      ) : (
        "Added directly"
      )}
    </p>
  );
}

/** It stays open, with its text, if saving fails. */
export function TextForm({
  label,
  text,
  draft,
  onSave,
  onDone,
}: {
  label: string;
  text: string;
  /** The name that its text is kept under. */
  draft: string;
  onSave(text: string): Promise<unknown>;
  onDone(): void;
}): ReactNode {
  const { attempt } = usePage();
  const [edited = text, setEdited] = useDraft(draft);
  // One that comes back with its draft leaves the focus in the search box or the pager.
  const [takesFocus] = useState(edited === text);
  function finish(): void {
    setEdited(undefined);
    onDone();
  }
  return (
    <Form
      className="text-form"
      onSubmit={async () => {
        if (edited === text || (await attempt(() => onSave(edited)))) finish();
      }}
    >
      <textarea
        ref={takesFocus ? focusOnMount : undefined}
        aria-label={label}
        rows={Math.min(16, 2 + text.slice(0, 2000).split("\n").length)}
        value={edited}
        onChange={({ target }) => setEdited(target.value)}
        onKeyDown={(event) => {
          // Escape would close the whole page.
          if (event.key !== "Escape") return;
          event.preventDefault();
          if (edited === text) finish();
        }}
      />
      <div className="actions">
        <Button kind="quiet" onClick={finish}>
          Cancel
        </Button>
        <Button type="submit" kind="primary">
          Save
        </Button>
      </div>
    </Form>
  );
}
