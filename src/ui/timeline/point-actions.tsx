import { Bookmark, Ellipsis, GitFork, GitMerge, Undo2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { ForkTree, Point } from "../../log/fork-tree";
import type { OpenConversation, OpenPlayground } from "../../playground";
import { Button, InlineInput, Menu } from "../controls";
import type { MergeSides } from "./merge-dialog";

interface Props {
  playground: OpenPlayground;
  conversation: OpenConversation;
  forkTree: ForkTree;
  point: Point;
  /** The action gives the conversation to show, or a word on what it did. */
  attempt(action: () => Promise<OpenConversation | string>): void;
  onMerge(sides: MergeSides): void;
}

export function PointActions({
  playground,
  conversation,
  forkTree,
  point,
  attempt,
  onMerge,
}: Props): ReactNode {
  const [naming, setNaming] = useState(false);
  const at = point.event.seq;
  const isOurs = point.inLogsOf.includes(conversation.id);
  const holderId = isOurs ? conversation.id : (point.inLogsOf[0] as string);
  const holder = (): Promise<OpenConversation> => playground.open(holderId);
  const names = point.names.filter((each) => each.conversation === holderId);
  const name = names[0]?.name;

  const now = forkTree.pointAt(conversation.id, conversation.journal.events.length);
  const here = forkTree.members.find(({ id }) => id === conversation.id);
  const { member } = point.branch;
  // On a fork's own points, the relative to merge with is the one that it came from.
  const relative =
    member === here ? forkTree.members.find(({ id }) => id === here.from?.parent) : member;
  const stay = async (work: Promise<void>): Promise<OpenConversation> =>
    work.then(() => conversation);

  const more: Record<string, () => void> = {};
  if (isOurs)
    more["Restore all these files"] = () =>
      attempt(() => stay(conversation.files.restore({ at, name })));
  more["Start a conversation with these files"] = () =>
    attempt(async () =>
      playground.conversations.startFrom((await holder()).journal, { at, name: name ?? "" }),
    );
  if (member !== here && member.title !== undefined)
    more[`Open “${member.title}”`] = () => attempt(() => playground.open(member.id));
  for (const each of names) {
    more[`Remove the name “${each.name}”`] = () =>
      attempt(async () => {
        await (await holder()).snapshots.remove(each.name);
        return "The name is removed. Its files stay in the timeline.";
      });
  }

  function save(typed?: string): void {
    setNaming(false);
    if (!typed) return;
    attempt(async () => {
      await (await holder()).snapshots.save(typed, { at });
      return `Saved as “${typed}”.`;
    });
  }

  return (
    <div className="actions">
      <Button icon={GitFork} onClick={() => attempt(async () => (await holder()).fork({ at }))}>
        Fork from here
      </Button>
      {isOurs && point !== now && (
        <Button icon={Undo2} onClick={() => attempt(() => stay(conversation.rewind({ to: at })))}>
          Rewind to here
        </Button>
      )}
      {naming ? (
        <div className="naming">
          <InlineInput
            label="Snapshot name"
            value=""
            placeholder="Before the refactor"
            onDone={save}
          />
        </div>
      ) : (
        <Button icon={Bookmark} onClick={() => setNaming(true)}>
          Name this snapshot
        </Button>
      )}
      {here && relative?.title !== undefined && (
        <Button
          icon={GitMerge}
          onClick={() =>
            onMerge(
              relative.id === here.from?.parent
                ? { into: relative, from: here }
                : { into: here, from: relative },
            )
          }
        >
          Merge…
        </Button>
      )}
      <Menu label="More actions" icon={Ellipsis} items={more} />
    </div>
  );
}
