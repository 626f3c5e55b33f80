import { lazy, type ReactNode, useCallback, useMemo, useRef, useState } from "react";
import type { CallRecord } from "../log/tool-calls";
import type { OpenConversation, OpenPlayground } from "../playground";
import { forkBefore, History, type HistoryActions } from "../ui/chat/history-actions";
import { ShowResult } from "../ui/chat/show-result";
import Transcript from "../ui/chat/transcript";
import { useChatView } from "../ui/chat/use-chat-view";
import { LazyDialog } from "../ui/dialog";
import type { MessageDraft } from "../ui/drafts/use-message-draft";
import { type Citation, OpenMemory } from "../ui/memory/open-memory";
import { OpenFile } from "../ui/open-file";
import { OpenInbox } from "../ui/standing/use-held";
import { Rendered } from "./rendered";
import type { Settings } from "./settings";
import type { Store } from "./store";

const Timeline = lazy(() => import("../ui/timeline/timeline"));
const FileDialog = lazy(() => import("../ui/workbench/file-dialog"));
const DocumentDialog = lazy(() => import("../ui/memory/document-dialog"));

interface Props {
  element: HTMLElement;
  store: Store;
  playground: OpenPlayground;
  conversation: OpenConversation;
  settings: Settings;
  draft: MessageDraft;
  /** Without a workbench to show it in, a file opens in a dialog. */
  onOpenFile?(path: string): void;
}

export default function Chat(props: Props): ReactNode {
  const { element, store, playground, conversation, settings, onOpenFile } = props;
  const { renderers, workbench } = settings;
  const view = useChatView(conversation);
  const [file, setFile] = useState<string>();
  const [timeline, setTimeline] = useState<{ at: number }>();
  const [citation, setCitation] = useState<Citation>();
  const memory = useMemo(
    () => ({
      memory: playground.scopeOf(conversation.standingAgent).memory.stores,
      show: setCitation,
    }),
    [playground, conversation],
  );
  const draft = useRef(props.draft);
  draft.current = props.draft;

  const history = useMemo((): HistoryActions => {
    const rewind = (to: number): Promise<boolean> =>
      store.attempt(() => conversation.rewind({ to }));
    return {
      fork: (at) => store.attempt(async () => store.show(await conversation.fork({ at }))),
      rewind,
      takeBack: async ({ seq, text }) => (await rewind(seq - 1)) && draft.current.prepend(text),
      resend: ({ seq }, text) =>
        store.attempt(async () => {
          await store.show(await forkBefore(conversation, seq));
          await (await store.ready()).post(text);
        }),
      removeFile: (path) => store.attempt(() => conversation.files.remove(path)),
      showTimeline: workbench ? (at) => setTimeline({ at }) : undefined,
    };
  }, [store, conversation, workbench]);

  const showResult = useCallback(
    ({ request }: CallRecord) => {
      const render = Object.hasOwn(renderers ?? {}, request.name) && renderers?.[request.name];
      if (!render) return null;
      return <Rendered {...{ element, conversation, request, render }} />;
    },
    [element, conversation, renderers],
  );

  return (
    <OpenFile value={onOpenFile ?? setFile}>
      <OpenMemory value={memory}>
        <History value={history}>
          <ShowResult value={showResult}>
            <OpenInbox value={playground.inbox}>
              <Transcript
                conversation={conversation}
                view={view}
                onRetry={() => store.attempt(async () => (await store.ready()).turns.retry())}
                onResume={() => store.attempt(async () => (await store.ready()).resume())}
                approvals={store.approvals}
              />
            </OpenInbox>
          </ShowResult>
        </History>
      </OpenMemory>
      {file !== undefined && (
        <LazyDialog title="File" onClose={() => setFile(undefined)}>
          <FileDialog conversation={conversation} path={file} onClose={() => setFile(undefined)} />
        </LazyDialog>
      )}
      {citation && (
        <LazyDialog title="Document" onClose={() => setCitation(undefined)}>
          <DocumentDialog
            memory={memory.memory}
            citation={citation}
            onClose={() => setCitation(undefined)}
          />
        </LazyDialog>
      )}
      {timeline && (
        <LazyDialog title="Timeline" onClose={() => setTimeline(undefined)}>
          <Timeline
            playground={playground}
            conversation={conversation}
            at={timeline.at}
            onShow={(shown) => {
              setTimeline(undefined);
              void store.attempt(() => store.show(shown));
            }}
            onClose={() => setTimeline(undefined)}
          />
        </LazyDialog>
      )}
    </OpenFile>
  );
}
