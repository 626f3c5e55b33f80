// The places in a chat where it was forked, rewound or written to disk.

import { FolderSync, GitFork, Undo2 } from "lucide-react";
import { type ReactNode, use, useMemo } from "react";
import { effectsAfter } from "../../log/effects";
import type { ConversationEvent, EventOf } from "../../log/events";
import { threadOf } from "../../log/thread";
import { Button } from "../controls";
import { plural } from "../format";
import { Label, useLabel } from "../labels";
import { History } from "./history-actions";

export function Forked({ event }: { event: EventOf<"forked"> }): ReactNode {
  const history = use(History);
  return (
    <div className={event.cutOff === undefined ? "notice" : "notice failed"} part="notice">
      <GitFork />
      <p>
        {event.cutOff === undefined ? (
          <Label>Forked here, with the files as they were.</Label>
        ) : (
          <>
            <Label>
              The server did not take this work, so it is in a fork, which is only in this browser.
            </Label>{" "}
            <Label>The reason:</Label> <Label>{event.cutOff}</Label>
          </>
        )}
      </p>
      {history?.showTimeline && (
        <Button kind="quiet" onClick={() => history.showTimeline?.(event.seq)}>
          Compare or merge
        </Button>
      )}
      <Effects effects={event.effects ?? []}>
        The original went on to do this outside, and it stays done:
      </Effects>
    </div>
  );
}

const MAX_FAILURES = 20;

export function Written({ event }: { event: EventOf<"folder_synced"> }): ReactNode {
  const label = useLabel();
  const { changed = 0, failed = [] } = event.write ?? {};
  return (
    <div className={failed.length > 0 ? "notice failed" : "notice"} part="notice">
      <FolderSync />
      <p>
        <Label>
          Changed {plural(changed, "file")} in {event.name}.
        </Label>
      </p>
      <Effects
        effects={failed
          .slice(0, MAX_FAILURES)
          .map(({ path, reason }) => `${path}: ${label(reason)}`)}
      >
        {`${plural(failed.length, "file")} could not be written:`}
      </Effects>
    </div>
  );
}

interface RewoundProps {
  event: EventOf<"rewind">;
  log: readonly ConversationEvent[];
  /** Nothing has happened since, so undoing it sets nothing aside. */
  isLatest: boolean;
}

export function Rewound({
  event: { seq, to, changes = [] },
  log,
  isLatest,
}: RewoundProps): ReactNode {
  const label = useLabel();
  const history = use(History);
  const { messages, effects } = useMemo(() => {
    const kept = new Set(threadOf(log, to));
    const undone = threadOf(log, seq - 1).filter((event) => !kept.has(event));
    return {
      messages: undone.filter(({ type }) => type === "user_message").length,
      effects: effectsAfter(log, to, seq - 1),
    };
  }, [log, to, seq]);

  const undoesRewind = log[to]?.type === "rewind" && messages === 0;
  const facts = [
    messages > 0 && label(`${plural(messages, "message")} set aside`),
    changes.length > 0 && label(`${plural(changes.length, "file")} put back`),
  ].filter(Boolean);
  return (
    <div className="notice" part="notice">
      <Undo2 />
      <p>
        <Label>{undoesRewind ? "The rewind was undone." : "Rewound to here"}</Label>
        {!undoesRewind && `${facts.length > 0 ? `: ${facts.join(", ")}` : ""}.`}
      </p>
      {history && !undoesRewind && (isLatest || history.showTimeline) && (
        <Button
          kind={isLatest ? "plain" : "quiet"}
          onClick={() => (isLatest ? history.rewind(seq - 1) : history.showTimeline?.(seq - 1))}
        >
          {isLatest ? "Undo the rewind" : "See what was undone"}
        </Button>
      )}
      <Effects effects={effects}>This was done outside the workspace, and stays done:</Effects>
    </div>
  );
}

function Effects({
  effects,
  children,
}: {
  effects: readonly string[];
  children: string;
}): ReactNode {
  if (effects.length === 0) return null;
  return (
    <div className="effects">
      <Label>{children}</Label>
      <ul>
        {[...effects.entries()].map(([at, effect]) => (
          <li key={at}>{effect}</li>
        ))}
      </ul>
    </div>
  );
}
