import { createContext, use, useState, useSyncExternalStore } from "react";
import { type Draft, type DraftState, Drafts } from "./drafts";

export const DraftsContext = createContext(new Drafts(async () => undefined));

export const useDraftState = (draft: Draft): DraftState =>
  useSyncExternalStore(draft.subscribe, () => draft.state);

/**
 * Text that outlasts its box and a reload, until it is set to undefined. It goes into backups, so it
 * is not for a key.
 */
export function useDraft(
  name: string,
  conversation = "",
): [text: string | undefined, set: (text: string | undefined) => void] {
  const draft = use(DraftsContext).of({ conversation, name });
  return [useDraftState(draft).text, (text) => draft.set(text)];
}

/** Whether a form that a button opens is open. It opens by itself if it has a draft. */
export function useEditing(name: string, conversation = ""): [boolean, (isOpen: boolean) => void] {
  const hasDraft = useDraft(name, conversation)[0] !== undefined;
  const [isOpen, setOpen] = useState(hasDraft);
  const [hadDraft, setHadDraft] = useState(hasDraft);
  if (hasDraft !== hadDraft) {
    setHadDraft(hasDraft);
    if (hasDraft) setOpen(true);
  }
  return [isOpen, setOpen];
}
