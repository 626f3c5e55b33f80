// The approvals that a conversation, and the children at work for it, are waiting for.
import { type ReactNode, use } from "react";
import { callRecord } from "../../log/tool-calls";
import type { OpenConversation } from "../../playground";
import { Spinner } from "../controls";
import { Label } from "../labels";
import { HeldCards } from "../standing/held-cards";
import { OpenInbox, useHeld } from "../standing/use-held";
import { useConversation } from "../use-conversation";
import { Approval } from "./approval";
import type { Approvals } from "./approvals";

interface Props {
  conversation: OpenConversation;
  approvals: Approvals;
  /** The child that asks, if it is one. */
  asker?: string;
  onPermissions?(): void;
}

export function Questions(props: Props): ReactNode {
  const { conversation, approvals } = props;
  const inbox = use(OpenInbox);
  const held = useHeld(inbox).filter(({ root, asker }) => [root, asker].includes(conversation));
  const usesInbox = useConversation(conversation, ({ journal: { savedState } }) =>
    Boolean(savedState.turn?.isUnattended || savedState.turn?.isHeld),
  );
  if (!usesInbox) return <Asked {...props} />;
  return inbox && <HeldCards inbox={inbox} held={held} offersAlways={approvals.offersAlways} />;
}

function Asked(props: Props): ReactNode {
  const { conversation, approvals, asker, onPermissions } = props;
  const { events } = conversation.journal;
  const turn = useConversation(
    conversation,
    ({ journal, status }) => status === "waiting" && journal.savedState.turn,
  );
  // One at a time, so that a card does not move from under the pointer.
  const waitingKey = useConversation(
    conversation,
    ({ children }) => [...children].find(([, { status }]) => status === "waiting")?.[0],
  );
  const asking = turn ? turn.open.find(({ seq }) => seq === turn.asking) : undefined;

  if (asking?.type !== "tool_request") {
    const child = waitingKey === undefined ? undefined : conversation.children.get(waitingKey);
    const start = events.findLast(
      (event) => event.type === "child_start" && event.key === waitingKey,
    );
    return (
      child &&
      start?.type === "child_start" && (
        <Asked key={start.key} {...props} conversation={child} asker={start.title} />
      )
    );
  }
  if (conversation.otherWriters.writing) {
    return (
      <p className="notice" part="notice">
        <Label>This waits for your approval in the tab that is running it.</Label>
      </p>
    );
  }
  const { setup, running } = conversation.turns;
  if (setup.ask !== approvals.ask) {
    return (
      <p className="activity">
        <Spinner />
        <Label>Waiting for your approval…</Label>
      </p>
    );
  }
  return (
    <Approval
      key={asking.seq}
      call={callRecord(events, asking)}
      asker={asker}
      onPermissions={onPermissions}
      offersAlways={approvals.offersAlways && !running?.isTentative}
      offersTurn={!running?.isTentative}
      onDecide={(decision) => approvals.answer(conversation.id, decision)}
    />
  );
}
