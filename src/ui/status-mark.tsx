import type { ReactNode } from "react";
import type { Status } from "../harness/api";

/** Says that a conversation which is out of sight is at work, or needs the user. */
export function StatusMark({ status }: { status?: Status }): ReactNode {
  if (status !== "running" && status !== "waiting") return null;
  const label = status === "running" ? "Working" : "Needs your approval";
  return <span className={`status-mark ${status}`} role="img" aria-label={label} title={label} />;
}
