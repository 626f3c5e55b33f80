// What a shared conversation says about its server, over the message box.
import { CircleAlert, CloudOff, Eye, GitFork, Server, X } from "lucide-react";
import { type ReactNode, use, useState } from "react";
import type { OpenConversation } from "../../playground";
import { attempting } from "../attempt";
import { History } from "../chat/history-actions";
import { Button, IconButton } from "../controls";
import { Label, useLabel } from "../labels";
import { useConversation } from "../use-conversation";
import type { Access } from "./use-access";

interface Props {
  conversation: OpenConversation;
  access: Access;
}

export function ServerNotices({ conversation, access }: Props): ReactNode {
  const label = useLabel();
  const history = use(History);
  const fault = useConversation(conversation, ({ otherWriters }) => otherWriters.problem);
  const isAtWork = useConversation(
    conversation,
    ({ status, journal }) =>
      (status === "running" || status === "waiting") && !journal.savedState.turn?.isHeld,
  );
  const [problem, setProblem] = useState<string>();
  const isAway = access.kind === "cut_off" || access.kind === "not_connected";

  return (
    <div className="server-notices">
      {fault && (
        <div className="notice failed" part="notice" role="alert">
          <CircleAlert />
          <p className="verbatim">
            <Label>{fault}</Label>
          </p>
        </div>
      )}
      {isAway && (
        <div className="notice" part="notice" role="status">
          <CloudOff />
          <p>
            {access.kind === "cut_off"
              ? label(`error:${access.code}`, label(access.why))
              : label("This conversation is shared, and its server is not connected.")}{" "}
            {label("This copy may be behind. What you do now goes into a fork in this browser.")}
          </p>
        </div>
      )}
      {access.kind === "read_only" && (
        <div className="notice read-only" part="notice" role="status">
          <Eye />
          <p>
            {label("You can only read this conversation. A fork is your own copy to go on with.")}
          </p>
          {history && (
            <Button icon={GitFork} onClick={() => history.fork(conversation.journal.events.length)}>
              Fork
            </Button>
          )}
        </div>
      )}
      {access.kind === "writable" && isAtWork && problem && (
        <div className="notice failed" part="notice" role="alert">
          <CircleAlert />
          <p className="verbatim">
            <Label>{problem}</Label>
          </p>
          <IconButton label="Dismiss" icon={X} onClick={() => setProblem(undefined)} />
        </div>
      )}
      {access.kind === "writable" && isAtWork && (
        <Button
          kind="quiet"
          icon={Server}
          onClick={() => attempting(setProblem)(() => conversation.continueOnRunner())}
        >
          Continue on the runner
        </Button>
      )}
    </div>
  );
}
