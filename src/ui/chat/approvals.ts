import type { Decision } from "../../log/events";
import type { Ask } from "../../playground";

/** Joins the harness's questions to the cards that answer them. A conversation asks one at a time. */
export class Approvals {
  readonly #waiting = new Map<string, (decision: Decision) => void>();

  /** Offer "always" only where there is a place to take it back. */
  constructor(readonly offersAlways = false) {}

  readonly ask: Ask = ({ conversationId }) =>
    new Promise((resolve) =>
      this.#waiting.set(conversationId, (decision) => resolve({ decision })),
    );

  answer(conversationId: string, decision: Decision): void {
    this.#waiting.get(conversationId)?.(decision);
    this.#waiting.delete(conversationId);
  }
}
