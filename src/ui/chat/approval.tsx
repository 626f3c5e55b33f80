import { ShieldQuestion } from "lucide-react";
import type { ReactNode } from "react";
import type { Ask } from "../../harness/setup";
import type { Decision, EventOf } from "../../log/events";
import { Button } from "../controls";
import { Fields } from "./fields";

/** Joins the harness's questions to the cards that answer them. A conversation asks one at a time. */
export class Approvals {
  readonly #waiting = new Map<string, (decision: Decision) => void>();

  readonly ask: Ask = ({ conversationId }) =>
    new Promise((resolve) => this.#waiting.set(conversationId, resolve));

  answer(conversationId: string, decision: Decision): void {
    this.#waiting.get(conversationId)?.(decision);
    this.#waiting.delete(conversationId);
  }
}

interface Props {
  request: EventOf<"tool_request">;
  onDecide(decision: Decision): void;
}

export function Approval({ request, onDecide }: Props): ReactNode {
  // The second click of a double click must not answer the next question, unread.
  const decide =
    (decision: Decision) =>
    ({ detail }: { detail: number }) =>
      detail < 2 && onDecide(decision);
  return (
    <section className="approval" aria-label="Approval">
      <h2>
        <ShieldQuestion />
        <span>
          {request.parent ? "The agent's code" : "The agent"} wants to use{" "}
          <code>{request.name}</code>
        </span>
      </h2>
      <div className="approval-input">
        <Fields value={request.input} />
      </div>
      <div className="actions">
        <Button kind="primary" onClick={decide("once")}>
          Allow once
        </Button>
        <Button onClick={decide("turn")}>Allow for this turn</Button>
        <Button onClick={decide("always")}>Always allow</Button>
        <Button kind="quiet" onClick={decide("deny")}>
          Deny
        </Button>
      </div>
    </section>
  );
}
