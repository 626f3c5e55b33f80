import { type ReactNode, useEffect, useEffectEvent, useRef } from "react";
import type { OpenConversation } from "../../playground";
import { useLabel } from "../labels";
import { Autosave, type SaveState } from "./autosave";
import { createEditor, type TextEditor } from "./editor-view";
import type { FileAt } from "./follow-moves";

/** `path` changes when the file is moved. Give it another key for another file. */
interface Props extends FileAt {
  conversation: OpenConversation;
  /** The file as it was last read. */
  text: string;
  readOnly: boolean;
  /** As it appears, unless the user has put the focus somewhere else. */
  takesFocus?: boolean;
  onState(state: SaveState): void;
  onProblem(message: string | undefined): void;
}

export default function Editor({
  conversation,
  path,
  seq,
  text,
  readOnly,
  takesFocus,
  onState,
  onProblem,
}: Props): ReactNode {
  const parent = useRef<HTMLDivElement>(null);
  const autosave = useRef<Autosave>(undefined);
  const view = useRef<TextEditor>(undefined);
  const label = useLabel();
  const latest = useEffectEvent(() => ({ path, seq, text, takesFocus, label }));
  const report = { onState: useEffectEvent(onState), onProblem: useEffectEvent(onProblem) };

  useEffect(() => {
    if (!parent.current) return;
    const { path, seq, text, takesFocus, label } = latest();
    const sync = (): void => void saver.sync();
    const editor = createEditor({
      parent: parent.current,
      path,
      text,
      readOnly,
      label,
      onType: () => saver.typed(),
      onSave: sync,
    });
    if (takesFocus && document.activeElement === document.body) editor.focus();
    const saver = new Autosave(conversation, { path, seq }, { ...editor, ...report });
    autosave.current = saver;
    view.current = editor;
    const mounted = new AbortController();
    // A save that starts as the page goes does not land, so the browser is asked to check first.
    const guard = (event: Event): void => {
      if (saver.unsaved) event.preventDefault();
      sync();
    };
    addEventListener("beforeunload", guard, mounted);
    document.addEventListener("visibilitychange", sync, mounted);
    return () => {
      mounted.abort();
      sync();
      editor.destroy();
    };
  }, [conversation, readOnly]);

  useEffect(() => view.current?.rename(path), [path]);

  useEffect(() => {
    if (text !== undefined) autosave.current?.sync();
  }, [text]);

  return <div ref={parent} className="editor" />;
}
