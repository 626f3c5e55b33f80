// The approvals that a conversation, and the children at work for it, are waiting for.
import { CircleAlert } from "lucide-react";
import { type ReactNode, use, useState } from "react";
import { codeOf } from "../../base/failure";
import type { Decision } from "../../log/events";
import { type CallRecord, callRecord } from "../../log/tool-calls";
import type { OpenConversation } from "../../playground";
import { Spinner } from "../controls";
import { Label } from "../labels";
import { useOnce } from "../once";
import { problemOf } from "../problem";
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
  isReadOnly?: boolean;
  onPermissions?(): void;
}

export function Questions(props: Props): ReactNode {
  const { conversation, approvals } = props;
  const inbox = use(OpenInbox);
  const held = useHeld(inbox).filter(({ root, asker }) => [root, asker].includes(conversation));
  const usesInbox = useConversation(conversation, ({ journal: { savedState } }) =>
    Boolean(savedState.turn?.isUnattended || savedState.turn?.isHeld),
  );
  // A runner's standing agent is in no inbox here. Its calls are answered from the root.
  const isRunners = useConversation(
    conversation,
    ({ shared, journal: { savedState } }) =>
      shared && savedState.depth === 0 && savedState.turn?.isHeld,
  );
  if (!usesInbox || (isRunners && held.length === 0))
    return <Asked {...props} root={conversation} />;
  return inbox && <HeldCards inbox={inbox} held={held} offersAlways={approvals.offersAlways} />;
}

function Asked(props: Props & { root: OpenConversation; isInAttempt?: boolean }): ReactNode {
  const { root, conversation, approvals, asker, onPermissions } = props;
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
  const again = useConversation(
    conversation,
    ({
      journal: {
        savedState: { turn },
      },
      status,
    }) => status === "running" && turn?.open.find(({ seq }) => seq === turn.askedBefore),
  );
  const asking = turn ? turn.open.find(({ seq }) => seq === turn.asking) : undefined;

  const resumed = again && again.type === "tool_request" && callRecord(events, again);
  if (resumed && (resumed.tried || !resumed.start)) {
    return (
      <p className="activity">
        <Spinner />
        <Label>
          {resumed.tried
            ? "Trying the change again, before asking you…"
            : "Checking the call again, before asking you…"}
        </Label>
      </p>
    );
  }
  if (asking?.type !== "tool_request") {
    const child = waitingKey === undefined ? undefined : conversation.children.get(waitingKey);
    const start = events.findLast(
      (event) => event.type === "child_start" && event.key === waitingKey,
    );
    return (
      child &&
      start?.type === "child_start" && (
        <Asked
          key={start.key}
          {...props}
          conversation={child}
          asker={start.title}
          isInAttempt={props.isInAttempt || start.role === "attempt"}
        />
      )
    );
  }
  const { setup, running } = conversation.turns;
  const isHeld = root.journal.savedState.turn?.isHeld;
  // A page that asks in its own way is not got round by opening a second tab.
  if (props.isReadOnly || (setup.ask !== approvals.ask && !isHeld)) {
    return (
      <p className="activity">
        <Spinner />
        <Label>{props.isReadOnly ? "Waiting for approval…" : "Waiting for your approval…"}</Label>
      </p>
    );
  }
  if (isHeld || !running) {
    const id = `${conversation.id}:${asking.seq}`;
    return (
      <AskedElsewhere
        key={id}
        {...{ root, id, asker }}
        call={callRecord(events, asking)}
        offersTurn={!isHeld && !props.isInAttempt}
      />
    );
  }
  return (
    <Approval
      key={asking.seq}
      call={callRecord(events, asking)}
      asker={asker}
      onPermissions={onPermissions}
      offersAlways={approvals.offersAlways && !running.isTentative}
      offersTurn={!running.isTentative}
      onDecide={(decision) => approvals.answer(conversation.id, decision)}
    />
  );
}

interface ElsewhereProps {
  root: OpenConversation;
  id: string;
  call: CallRecord;
  asker?: string;
  offersTurn: boolean;
}

/** Another tab or device runs the turn, and is sent the answer. */
function AskedElsewhere({ root, id, ...card }: ElsewhereProps): ReactNode {
  const [problem, setProblem] = useState<string>();
  const decide = useOnce(async (decision: Decision) => {
    setProblem(undefined);
    await root.decide(id, decision === "always" ? "once" : decision).catch((error: unknown) => {
      // Someone else was quicker, and the card is about to go.
      if (codeOf(error) !== "not_asked") setProblem(problemOf(error));
    });
  });
  return (
    <>
      <Approval {...card} offersAlways={false} onDecide={decide} />
      {problem && (
        <div className="notice failed" part="notice" role="alert">
          <CircleAlert />
          <p className="verbatim">
            <Label>{problem}</Label>
          </p>
        </div>
      )}
    </>
  );
}
