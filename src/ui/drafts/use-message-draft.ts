import { use, useEffect } from "react";
import { DraftsContext, useDraftState } from "./use-draft";

export interface MessageDraft {
  text: string;
  set(text: string): void;
  /** Puts `text` before what is there. */
  prepend(text: string): void;
  /** Empties the box at once, and the stored copy only when `send` says that the message is saved. */
  spend(send: (text: string) => Promise<boolean>): Promise<void>;
}

/** What is in the message box of conversation `id`. */
export function useMessageDraft(id: string, exists: boolean): MessageDraft {
  const storedUnder = exists ? id : "";
  const draft = use(DraftsContext).of({ conversation: id, name: "" }, storedUnder);
  useEffect(() => draft.moveTo(storedUnder), [draft, storedUnder]);

  const set = (text: string): void => draft.set(text || undefined);
  const prepend = (text: string): void => set([text, draft.state.text].filter(Boolean).join("\n"));
  return {
    text: useDraftState(draft).text ?? "",
    set,
    prepend,
    async spend(send) {
      const { text = "" } = draft.state;
      draft.show("");
      prepend((await send(text)) ? "" : text);
    },
  };
}
