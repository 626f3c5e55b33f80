import { type ReactNode, useEffect, useState } from "react";
import type { OpenPlayground, StorageUse } from "../../playground";
import { Button } from "../../ui/controls";
import { Dialog } from "../../ui/dialog";
import { formatSpace } from "./usage";

const SHOWN_AT_FIRST = 5;

interface Row extends StorageUse {
  id: string;
  title: string;
}

interface Props {
  playground: OpenPlayground;
  /** It measures again when a job has ended. */
  busy: boolean;
  onDrop(id: string): void;
}

/** The largest comes first. */
export function ConversationSizes({ playground, busy, onDrop }: Props): ReactNode {
  const [rows, setRows] = useState<Row[]>();
  const [showsAll, setShowsAll] = useState(false);
  const [asked, setAsked] = useState<Row>();

  useEffect(() => {
    if (busy) return;
    const controller = new AbortController();
    const { signal } = controller;
    async function measure(): Promise<void> {
      const measured: Row[] = [];
      for (const { id, title } of await playground.list()) {
        // It may have been deleted meanwhile.
        const use = await playground.storageUse(id, { signal }).catch(() => undefined);
        if (signal.aborted) return;
        if (use) measured.push({ id, title, ...use });
      }
      setRows(measured.sort((a, b) => b.bytes - a.bytes));
    }
    measure().catch(() => setRows([]));
    return () => controller.abort();
  }, [playground, busy]);

  if (rows?.length === 0) return null;
  return (
    <section className="sizes" aria-label="What each conversation takes">
      <h3>What each conversation takes</h3>
      <p className="note">
        {rows ? "Before the browser compresses it. What two share counts for both." : "Measuring…"}
      </p>
      <ul>
        {rows?.slice(0, showsAll ? undefined : SHOWN_AT_FIRST).map((row) => (
          <li key={row.id} className="storage-row">
            <p>
              <span className="title">{row.title}</span>
              <span className="note">
                {formatSpace(row.bytes)}
                {row.oldVersions > 0 &&
                  `, of which ${formatSpace(row.oldVersions)} is old versions`}
              </span>
            </p>
            {row.oldVersions > 0 && (
              <Button
                aria-label={`Drop old versions of ${row.title}`}
                aria-disabled={busy}
                onClick={busy ? undefined : () => setAsked(row)}
              >
                Drop old versions
              </Button>
            )}
          </li>
        ))}
      </ul>
      {rows && rows.length > SHOWN_AT_FIRST && !showsAll && (
        <Button kind="quiet" onClick={() => setShowsAll(true)}>
          Show all {rows.length}
        </Button>
      )}
      {asked && (
        <Dialog title="Drop the old versions?" onClose={() => setAsked(undefined)}>
          <p className="dialog-body">
            “{asked.title}” keeps its messages, its files as they are now, and its named snapshots.
            What its files held earlier, and the files that were deleted, can no longer be opened,
            compared or brought back, except from a backup. A patch of the changes can no longer be
            made.
          </p>
          <footer>
            <Button data-first onClick={() => setAsked(undefined)}>
              Cancel
            </Button>
            <Button
              kind="danger"
              onClick={() => {
                setAsked(undefined);
                onDrop(asked.id);
              }}
            >
              Drop
            </Button>
          </footer>
        </Dialog>
      )}
    </section>
  );
}
