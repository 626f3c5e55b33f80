import { CirclePause } from "lucide-react";
import { type ReactNode, useSyncExternalStore } from "react";
import type { Triggers } from "../../playground";
import { Label } from "../labels";

/** It stays for as long as the pause does. */
export function PausedAgents({ triggers }: { triggers: Triggers }): ReactNode {
  const paused = useSyncExternalStore(triggers.onPausedChange.add, () => triggers.paused);
  if (paused.length === 0) return null;
  return (
    <div className="notice" part="notice" role="status">
      <CirclePause />
      <p>
        <Label>Daily budget spent, so paused until tomorrow:</Label> {paused.join(", ")}
      </p>
    </div>
  );
}
