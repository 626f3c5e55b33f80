import { type ReactNode, useEffect, useEffectEvent, useRef } from "react";
import type { ConversationFiles } from "../../harness/conversation-files";
import { Autosave, type SaveState } from "./autosave";
import { createEditor } from "./editor-view";

interface Props {
  files: ConversationFiles;
  path: string;
  /** The file as it was last read. */
  text: string;
  readOnly: boolean;
  onState(state: SaveState): void;
  onProblem(message: string): void;
}

export default function Editor({
  files,
  path,
  text,
  readOnly,
  onState,
  onProblem,
}: Props): ReactNode {
  const parent = useRef<HTMLDivElement>(null);
  const autosave = useRef<Autosave>(undefined);
  const latestText = useEffectEvent(() => text);
  const report = { onState: useEffectEvent(onState), onProblem: useEffectEvent(onProblem) };

  useEffect(() => {
    if (!parent.current) return;
    const sync = (): void => void saver.sync();
    const editor = createEditor({
      parent: parent.current,
      path,
      text: latestText(),
      readOnly,
      onType: () => saver.typed(),
      onSave: sync,
    });
    const saver = new Autosave(files, path, { ...editor, ...report });
    autosave.current = saver;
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
  }, [files, path, readOnly]);

  useEffect(() => {
    if (text !== undefined) autosave.current?.sync();
  }, [text]);

  return <div ref={parent} className="editor" />;
}
