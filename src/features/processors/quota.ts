import { fault } from "./line";

/** For one processor, between one event from the user or the model and the next. */
export const MAX_APPENDS = 500;
const MAX_LENGTH = 1_000_000;

export class Quota {
  #events = 0;
  #length = 0;

  renew(): void {
    [this.#events, this.#length] = [0, 0];
  }

  take(request: object): void {
    this.#length += JSON.stringify(request).length;
    if (++this.#events <= MAX_APPENDS && this.#length <= MAX_LENGTH) return;
    const amount = this.#events > MAX_APPENDS ? `${MAX_APPENDS} events` : "1 MB";
    throw fault(
      `It flooded the log: over ${amount} with no word from the user or the model in between.`,
    );
  }
}
