import { useMemo, useRef } from "react";
import type { HistoryActions } from "../ui/chat/history-actions";
import type { MessageDraft } from "../ui/drafts/use-message-draft";
import { chosenModel } from "./settings/models";
import type { SavedModel } from "./settings/settings";
import type { Actions } from "./use-actions";

interface Page {
  actions: Pick<Actions, "fork" | "rewind" | "resend">;
  draft: MessageDraft;
  onSettings(onFork?: (model: SavedModel) => void): void;
  onRemoveFile(path: string): void;
  onTimeline(at: number): void;
  onTrace(at: number): void;
}

/** Always the same object, so that a key press does not draw every message again. */
export function useHistory(page: Page): HistoryActions {
  const latest = useRef(page);
  latest.current = page;

  return useMemo(() => {
    const resendToOtherModel = (seq: number, text: string): void =>
      latest.current.onSettings((model) => latest.current.actions.resend(seq, text, model));
    return {
      fork: (at) => latest.current.actions.fork(at),
      rewind: (to) => latest.current.actions.rewind(to),
      async takeBack({ seq, text }) {
        const { actions, draft } = latest.current;
        if (await actions.rewind(seq - 1)) draft.prepend(text);
      },
      async resend({ seq }, text) {
        if (chosenModel()) return latest.current.actions.resend(seq, text);
        resendToOtherModel(seq, text);
        return false;
      },
      resendToOtherModel: ({ seq, text }) => resendToOtherModel(seq, text),
      removeFile: (path) => latest.current.onRemoveFile(path),
      showTimeline: (at) => latest.current.onTimeline(at),
      showTrace: (at) => latest.current.onTrace(at),
    };
  }, []);
}
