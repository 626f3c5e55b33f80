import { Download, ListPlus, Pencil, Trash2, Users } from "lucide-react";
import { memo, type ReactNode, useState, useSyncExternalStore } from "react";
import type { OpenPlayground, Status } from "../playground";
import { IconButton, InlineInput } from "../ui/controls";
import { Paged } from "../ui/paged";
import { StatusMark } from "../ui/status-mark";
import { useSteady } from "../ui/use-steady";
import { useProgress, useUnseen } from "../ui/use-unseen";
import { linkTo } from "./route";

export interface Listed {
  id: string;
  title: string;
  standingAgent?: string;
  shared?: boolean;
}

/** `rename` is given the new title. */
type Actions = Record<"open" | "export" | "saveCase" | "rename" | "delete", (row: Listed) => void>;

interface Props {
  playground: OpenPlayground;
  conversations: Listed[];
  openId?: string;
  actions: Actions;
}

export function ConversationList({ playground, conversations, openId, actions }: Props): ReactNode {
  const statuses = useSyncExternalStore(playground.onStatusChange.add, () => playground.statuses);
  const unseen = useUnseen(playground, openId);
  const onAct = useSteady((action: keyof Actions, row: Listed) => actions[action](row));
  return (
    <Paged
      items={conversations}
      perPage={50}
      label="Pages of conversations"
      current={conversations.findIndex(({ id }) => id === openId)}
      turnOn={openId}
    >
      {(shown) => (
        <ul>
          {shown.map((each) => (
            <Row
              key={each.id}
              {...each}
              isOpen={each.id === openId}
              playground={playground}
              isUnseen={unseen.has(each.id)}
              status={statuses.get(each.id)}
              onAct={onAct}
            />
          ))}
        </ul>
      )}
    </Paged>
  );
}

const Row = memo(function Row({
  playground,
  isOpen,
  isUnseen,
  status,
  onAct,
  ...row
}: Listed & {
  playground: OpenPlayground;
  isOpen: boolean;
  isUnseen: boolean;
  status?: Status;
  onAct(action: keyof Actions, row: Listed): void;
}): ReactNode {
  const { id, title, standingAgent } = row;
  const news = useProgress(playground, isUnseen ? id : undefined);
  const isAtWork = status === "running" || status === "waiting";
  const [isRenaming, setRenaming] = useState(false);
  return (
    <li data-open={isOpen}>
      {isRenaming ? (
        <InlineInput
          label="Title"
          value={title}
          onDone={(title) => {
            setRenaming(false);
            if (title) onAct("rename", { id, title });
          }}
        />
      ) : (
        <>
          <a
            id={id}
            href={linkTo(id)}
            aria-current={isOpen && "page"}
            onClick={() => onAct("open", row)}
          >
            {standingAgent && <span className="owner">{standingAgent} </span>}
            {title}
          </a>
          {row.shared && <Users className="shared" role="img" aria-label="Shared" />}
          {!isOpen && <StatusMark status={isAtWork ? status : news} />}
          <IconButton
            className="export"
            label="Export conversation"
            icon={Download}
            aria-describedby={id}
            onClick={() => onAct("export", row)}
          />
          {isOpen && (
            <IconButton
              label="Save as a case"
              icon={ListPlus}
              aria-haspopup="dialog"
              onClick={() => onAct("saveCase", row)}
            />
          )}
          <IconButton
            label="Rename"
            icon={Pencil}
            aria-describedby={id}
            onClick={() => setRenaming(true)}
          />
          <IconButton
            label="Delete"
            icon={Trash2}
            aria-describedby={id}
            onClick={() => onAct("delete", row)}
          />
        </>
      )}
    </li>
  );
});
