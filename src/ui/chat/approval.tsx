import { CircleAlert, ShieldQuestion } from "lucide-react";
import type { ReactNode } from "react";
import type { Decision } from "../../log/events";
import type { CallRecord } from "../../log/tool-calls";
import { Button } from "../controls";
import { useLabel } from "../labels";
import { Tried } from "../processors/tried";
import { Fields } from "./fields";

interface Props {
  call: CallRecord;
  /** Tells it apart from others on the page. */
  name?: string;
  /** More buttons. */
  children?: ReactNode;
  onPermissions?(): void;
  asker?: string;
  offersAlways: boolean;
  offersTurn: boolean;
  onDecide(decision: Decision): void;
}

export function Approval({
  call: { request, review, tried, asked },
  name,
  children,
  asker,
  offersAlways,
  offersTurn,
  onPermissions,
  onDecide,
}: Props): ReactNode {
  const label = useLabel();
  const title = label(`tool:${request.name}`, "");
  const decide = (decision: Decision) => () => onDecide(decision);
  if (tried)
    return (
      <section className="approval" part="approval" aria-label={label("Approval")}>
        <h2>
          <ShieldQuestion />
          <span>{label("The agent wants to change itself")}</span>
        </h2>
        <p className="verbatim">{String(Object(request.input).reason)}</p>
        <Tried event={tried} />
        <div className="actions">
          <Button kind="primary" onClick={decide("once")}>
            Use it from the next turn
          </Button>
          <Button kind="quiet" onClick={decide("deny")}>
            Deny
          </Button>
        </div>
      </section>
    );
  return (
    <section className="approval" part="approval" aria-label={name ?? label("Approval")}>
      <h2>
        <ShieldQuestion />
        <span>
          {label(`${whoAsks(request)} wants to use`)}{" "}
          {title ? `“${title}”` : <code>{request.name}</code>}
        </span>
      </h2>
      {(request.processor ?? asker) && (
        <p className="note verbatim">
          {label("Asked by:")} {request.processor ?? asker}
        </p>
      )}
      <div className="approval-input">
        <Fields value={request.input} />
      </div>
      {asked?.risk && <p className="note">{label(asked.risk)}</p>}
      {review && (
        <p className="note verbatim">
          {label("The review left this to you:")} {review.reason}
        </p>
      )}
      {asked?.problem && (
        <div className="notice failed" part="notice" role="alert">
          <CircleAlert />
          <p className="verbatim">
            {label("You allowed this, and it did not run.")} {label(asked.problem)}
          </p>
        </div>
      )}
      <div className="actions">
        <Button kind="primary" onClick={decide("once")}>
          Allow once
        </Button>
        {offersTurn && <Button onClick={decide("turn")}>Allow for this turn</Button>}
        {offersAlways && <Button onClick={decide("always")}>Always allow</Button>}
        <Button kind="quiet" onClick={decide("deny")}>
          Deny
        </Button>
        {children}
        {onPermissions && (
          <>
            <span className="spacer" />
            <Button kind="quiet" onClick={onPermissions}>
              Ask me less…
            </Button>
          </>
        )}
      </div>
    </section>
  );
}

const whoAsks = ({ author, processor }: CallRecord["request"]): string =>
  processor ? "A processor" : author === "code" ? "The agent's code" : "The agent";
