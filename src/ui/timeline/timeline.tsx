import { CircleAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { OpenConversation, OpenPlayground } from "../../playground";
import { Spinner } from "../controls";
import { Dialog } from "../dialog";
import { Label } from "../labels";
import { problemOf } from "../problem";
import { Explorer } from "./explorer";
import { MergeDialog, type MergeSides } from "./merge-dialog";
import { PointActions } from "./point-actions";
import { useForkTree } from "./use-fork-tree";

interface Props {
  playground: OpenPlayground;
  conversation: OpenConversation;
  /** The event to select at first. The latest by default. */
  at?: number;
  /** The user has done something that is best seen in that conversation's chat. */
  onShow(conversation: OpenConversation): void;
  onClose(): void;
}

export default function Timeline({
  playground,
  conversation,
  at,
  onShow,
  onClose,
}: Props): ReactNode {
  const { forkTree, error, reload } = useForkTree(playground, conversation);
  const [merging, setMerging] = useState<MergeSides>();
  const [message, setMessage] = useState<{ text: string; failed?: boolean }>();

  async function attempt(action: () => Promise<OpenConversation | string>): Promise<void> {
    setMessage(undefined);
    try {
      const result = await action();
      if (typeof result !== "string") return onShow(result);
      setMessage({ text: result });
      reload();
    } catch (error) {
      setMessage({ text: problemOf(error), failed: true });
    }
  }

  return (
    <>
      <Dialog title="Timeline" full onClose={onClose}>
        {forkTree ? (
          <Explorer
            forkTree={forkTree}
            conversation={conversation}
            at={at}
            actions={(point) => (
              <>
                <PointActions
                  key={point.key}
                  playground={playground}
                  conversation={conversation}
                  point={point}
                  forkTree={forkTree}
                  attempt={attempt}
                  onMerge={setMerging}
                />
                <p className={message?.failed ? "outcome failed" : "outcome"} role="status">
                  {message?.failed && <CircleAlert />}
                  <Label>{message?.text}</Label>
                </p>
              </>
            )}
            onMove={() => setMessage(undefined)}
            onRestore={({ event, names }, path) =>
              attempt(async () => {
                await conversation.files.restore({ at: event.seq, name: names[0]?.name }, path);
                return `${path} is restored.`;
              })
            }
          />
        ) : (
          <div className="empty">{error ? <Label>{error}</Label> : <Spinner />}</div>
        )}
      </Dialog>
      {merging && (
        <MergeDialog
          playground={playground}
          {...merging}
          onMerged={onShow}
          onClose={() => setMerging(undefined)}
        />
      )}
    </>
  );
}
