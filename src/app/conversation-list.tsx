import { Download, Pencil, Trash2, Users } from "lucide-react";
import {
  Fragment,
  type KeyboardEvent,
  memo,
  type ReactNode,
  useEffect,
  useRef,
  useState,
  useSyncExternalStore,
} from "react";
import type { OpenPlayground, Status } from "../playground";
import { IconButton, InlineInput } from "../ui/controls";
import { Paged } from "../ui/paged";
import { StatusMark } from "../ui/status-mark";
import { useSteady } from "../ui/use-steady";
import { useProgress, useUnseen } from "../ui/use-unseen";
import { dayOf } from "./day";
import { linkTo } from "./route";

export interface Listed {
  id: string;
  title: string;
  updatedAt: number;
  standingAgent?: string;
  shared?: boolean;
}

/** `rename` is given the new title. */
type Actions = Record<"open" | "export" | "rename" | "delete", (row: Listed) => void>;

const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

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
          {shown.map((each, at) => (
            <Fragment key={each.id}>
              {dayOf(each.updatedAt) !== (at > 0 && dayOf((shown[at - 1] as Listed).updatedAt)) && (
                <li className="day" aria-hidden>
                  {dayOf(each.updatedAt)}
                </li>
              )}
              <Row
                {...each}
                isOpen={each.id === openId}
                playground={playground}
                isUnseen={unseen.has(each.id)}
                status={statuses.get(each.id)}
                onAct={onAct}
              />
            </Fragment>
          ))}
        </ul>
      )}
    </Paged>
  );
}

/** Gives the focus to the first of these conversations that the list shows, or else to its button. */
export function focusRow(...ids: (string | undefined)[]): void {
  if (!document.activeElement?.closest(".sidebar")) return;
  const row = ids.map((id) => id && document.getElementById(id)).find(Boolean);
  (row || document.querySelector<HTMLElement>(".sidebar .new"))?.focus();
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
  const item = useRef<HTMLLIElement>(null);
  const link = useRef<HTMLAnchorElement>(null);

  useEffect(() => {
    if (!isOpen || !item.current) return;
    // Its size is first known when it is drawn, which on a phone is when the list is drawn out.
    const observer = new ResizeObserver(() => item.current?.scrollIntoView({ block: "nearest" }));
    observer.observe(item.current);
    return () => observer.disconnect();
  }, [isOpen, row.updatedAt]);

  const endedByKey = useRef(false);
  useEffect(() => {
    if (!isRenaming && endedByKey.current) link.current?.focus();
    endedByKey.current = false;
  }, [isRenaming]);

  function remove(): void {
    // The row's buttons are hidden while the dialog is open, so they could not take the focus back.
    link.current?.focus();
    onAct("delete", row);
  }

  function onKeyDown({ key, defaultPrevented }: KeyboardEvent): void {
    if (isRenaming) endedByKey.current = defaultPrevented;
    else if (key === "F2") setRenaming(true);
    else if (key === "Delete" || key === "Backspace") remove();
  }

  return (
    <li ref={item} data-open={isOpen} onKeyDown={onKeyDown}>
      {isRenaming ? (
        <InlineInput
          label="Title"
          value={title}
          onDone={(title) => {
            setRenaming(false);
            if (title) onAct("rename", { ...row, title });
          }}
        />
      ) : (
        <>
          <a
            ref={link}
            id={id}
            title={`${title}\n${MOMENT.format(row.updatedAt)}`}
            aria-keyshortcuts="F2 Delete"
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
          <IconButton
            label="Rename"
            icon={Pencil}
            aria-describedby={id}
            onClick={() => setRenaming(true)}
          />
          <IconButton label="Delete" icon={Trash2} aria-describedby={id} onClick={remove} />
        </>
      )}
    </li>
  );
});
