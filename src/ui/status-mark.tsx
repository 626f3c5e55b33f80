import { CircleAlert, CirclePause } from "lucide-react";
import type { ReactNode } from "react";
import type { Progress } from "../playground";
import { useLabel } from "./labels";

export const MARKS = {
  running: { text: "Working", Icon: undefined },
  waiting: { text: "Needs your approval", Icon: undefined },
  failed: { text: "Failed", Icon: CircleAlert },
  unfinished: { text: "Did not finish", Icon: CirclePause },
  interrupted: { text: "Interrupted", Icon: CirclePause },
};

/** Says that a conversation which is out of sight is at work, or needs the user. */
export function StatusMark({ status = "idle" }: { status?: Progress }): ReactNode {
  const label = useLabel();
  if (status === "idle") return null;
  const { text, Icon } = MARKS[status];
  return (
    <span
      className={`status-mark ${status}`}
      role="img"
      aria-label={label(text)}
      title={label(text)}
    >
      {Icon && <Icon />}
    </span>
  );
}
