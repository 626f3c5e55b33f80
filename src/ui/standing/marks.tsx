import { CalendarClock, ChevronRight, HeartPulse, Zap } from "lucide-react";
import type { ReactNode } from "react";
import type { EventOf, Identity } from "../../log/events";
import { Fields } from "../chat/fields";
import { Disclosure } from "../controls";
import { Label, useLabel } from "../labels";
import { useDate } from "../use-date";

export const ONLY_WHILE_OPEN =
  "Nothing runs while all tabs are closed. What was missed runs once when a tab next opens.";

export const TRIGGER_KINDS = {
  schedule: { icon: CalendarClock, title: "Schedule" },
  heartbeat: { icon: HeartPulse, title: "Heartbeat" },
  event: { icon: Zap, title: "Event" },
};

export const describeIdentity = (
  { standingAgent, actsAs }: Identity,
  label = (text: string): string => text,
): string => `${standingAgent}, ${label(actsAs === "user" ? "on your behalf" : "as itself")}`;

/** In place of the user's message, for a turn that a trigger began. */
export function TriggerMark({ event }: { event: EventOf<"triggered"> }): ReactNode {
  const { trigger, kind, prompt, missed, data, time } = event;
  const { icon: Icon, title } = TRIGGER_KINDS[kind];
  const label = useLabel();
  const formatDate = useDate();
  return (
    <>
      <Disclosure
        className="step call"
        part="trigger"
        summary={
          <>
            <Icon />
            <span className="step-title">
              {label(title)}: {trigger}
            </span>
            <span className="step-facts">{formatDate(time)}</span>
            <ChevronRight className="chevron" />
          </>
        }
      >
        <div className="step-body">
          <div className="step-part">
            <div className="label">
              <Label>{kind === "heartbeat" ? "Checklist" : "What to do"}</Label>
            </div>
            <p className="verbatim">{prompt}</p>
          </div>
          {kind === "event" && (
            <div className="step-part">
              <div className="label">
                <Label>Payload, which is data and not your word</Label>
              </div>
              <div className="inset">
                <Fields value={data ?? null} />
              </div>
            </div>
          )}
        </div>
      </Disclosure>
      {missed !== undefined && (
        <p className="note">
          {label("This was due at")} {formatDate(missed)}. {label(ONLY_WHILE_OPEN)}
        </p>
      )}
    </>
  );
}
