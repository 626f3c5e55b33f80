import type { ReactNode } from "react";
import type { ConversationEvent } from "../../log/events";
import { useLabel } from "../labels";
import { plainName } from "./names";

interface Props {
  by: string;
  type: ConversationEvent["type"];
  children: ReactNode;
}

/** Puts a name over what someone else did. */
export function Signed({ by, type, children }: Props): ReactNode {
  const label = useLabel();
  const isOnTheirSide = type === "user_message" || type === "files_changed";
  return (
    <>
      <p className={isOnTheirSide ? "sender by-user" : "sender"} part="sender">
        {isOnTheirSide ? plainName(by) : label(`By ${plainName(by)}`)}
      </p>
      {children}
    </>
  );
}
