// Changes to processors, as the chat shows them.
import { Cpu } from "lucide-react";
import type { ReactNode } from "react";
import { AGENT } from "../../log/agent-name";
import type { EventOf } from "../../log/events";
import { Label } from "../labels";

type Change = EventOf<"processor_installed" | "processor_switched" | "placed">;

function describe(event: Change): string {
  const failed = "reason" in event && event.reason !== undefined;
  if (event.type === "placed")
    return failed
      ? "The agent failed inside the sandbox, and was moved outside."
      : `The agent now runs ${event.placement} the sandbox.`;
  const isAgent = event.name === AGENT;
  const subject = isAgent ? "A version of the agent" : `The processor “${event.name}”`;
  if (failed)
    return isAgent ? "The agent's new version was rolled back." : `${subject} was paused.`;
  if (event.type === "processor_switched" && event.version === undefined)
    return isAgent
      ? "The built-in agent is back from the next turn."
      : `${subject} was switched off.`;
  if (event.inert) return `${subject} came in an archive, and does not run.`;
  if (isAgent) return "Another version of the agent runs from the next turn.";
  return `${subject} was ${event.type === "processor_installed" ? "installed" : "switched on"}.`;
}

export function ProcessorMark({ event }: { event: Change }): ReactNode {
  if (!("reason" in event && event.reason))
    return (
      <p className="retried">
        <Cpu />
        <Label>{describe(event)}</Label>
      </p>
    );
  return (
    <div className="notice failed" part="notice">
      <Cpu />
      <p className="verbatim">
        <Label>{describe(event)}</Label> {event.reason}
      </p>
    </div>
  );
}
