import { useCallback, useEffect, useRef, useState } from "react";
import type { OpenConversation } from "../../playground";
import type { ListedFile, Snapshot } from "../../workspace/snapshot";
import { useConversation } from "../use-conversation";
import { useLoaded } from "../use-loaded";
import { type FileAt, followMoves } from "./follow-moves";

interface Listing {
  workspace: Snapshot;
  seq: number;
  files: ListedFile[];
  /** What became of the file that was open in the listing before. */
  moved?: { from: string; to: string };
}

/** `key` stays the same while the open file is moved, so that its editor does too. */
type Open = { path?: string; key: number };

/** The workspace's files, and which of them is open: `selected`, under the name that it has by now. */
export function useListing(
  conversation: OpenConversation,
  selected: string | undefined,
  firstOf: (files: ListedFile[]) => string | undefined,
  onSelect: (path?: string) => void,
): { listing?: Listing; error?: string; open: Open } {
  const snapshot = useConversation(conversation, ({ journal }) => journal.savedState.snapshot);
  const shown = useRef<FileAt>(undefined);
  const { value: listing, error } = useLoaded(
    useCallback(async (): Promise<Listing> => {
      const [from, seq] = [shown.current, conversation.journal.events.length];
      const workspace = conversation.files.after(seq);
      const moved = from && {
        from: from.path,
        to: (await followMoves(conversation, from, seq)).path,
      };
      return { workspace, seq, files: await workspace.list(), moved };
    }, [conversation, snapshot]),
  );

  const asked = selected ?? (listing && firstOf(listing.files));
  const [open, setOpen] = useState({ path: asked, key: 0, asked, listing });
  if (
    listing !== open.listing &&
    listing?.moved &&
    listing.moved.from === open.path &&
    listing.moved.to !== open.path
  )
    setOpen({ ...open, path: listing.moved.to, asked, listing });
  else if (asked !== open.asked)
    setOpen({ path: asked, key: open.key + Number(asked !== open.path), asked, listing });

  const { path } = open;
  useEffect(() => {
    shown.current = listing && path && selected ? { path, seq: listing.seq } : undefined;
  }, [listing, path, selected]);
  useEffect(() => {
    if (open.path !== open.asked) onSelect(open.path);
  }, [open]);
  // A file that was already missing when it was chosen is said to be so, until the next change.
  const isGone =
    selected !== undefined &&
    listing !== open.listing &&
    listing?.files.some((file) => file.path === path) === false;
  useEffect(() => {
    if (isGone) onSelect(undefined);
  }, [isGone]);
  return { listing, error, open };
}
