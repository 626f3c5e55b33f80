// One run of the driver, as an exchange: the page gives an order, and the sandbox an answer.

import { untilAborted } from "../../base/abort";
import { countDown } from "../../base/countdown";
import { Failure } from "../../base/failure";
import type { RunResult } from "../../sandbox/sandbox";
import driver from "./driver.js?raw";
import type { Place, Relay } from "./places";
import { RELAY } from "./relay";

const ANSWER_MS = 3000;
const MAX_REASON_LENGTH = 500;
const RESUME = `await globalThis.fumehoodAgent?.serve(globalThis.host.${RELAY});`;

/** The processor is to blame. */
export const fault = (reason: string): Failure =>
  new Failure("processor_fault", reason.slice(0, MAX_REASON_LENGTH).toWellFormed());

export class Line {
  isOpen = true;
  readonly #cut = new AbortController();
  readonly #ended: Promise<void>;
  #answer = Promise.withResolvers<unknown>();
  #giveOrder: ((order: object | null) => void) | undefined;

  constructor(place: Place) {
    const relay = (answer: unknown): Promise<unknown> => {
      const { promise, resolve } = Promise.withResolvers<object | null>();
      this.#giveOrder = resolve;
      this.#answer.resolve(answer);
      return promise.finally(place.pauseClock());
    };
    this.#ended = this.#serve(place, relay)
      .then(faultOf, (error: unknown) => error)
      .then((error) => {
        this.isOpen = false;
        this.#answer.reject(error);
        this.#giveOrder?.(null);
      });
  }

  /** What the sandbox says first. It may take as long as it needs to start. */
  greeting(signal: AbortSignal): Promise<unknown> {
    return this.#awaited(signal);
  }

  ask(order: object, signal: AbortSignal): Promise<unknown> {
    const answer = Promise.withResolvers<unknown>();
    this.#answer = answer;
    this.#giveOrder?.(order);
    const late = () => fault(`It gave no answer in ${ANSWER_MS / 1000} s, so it probably loops.`);
    return this.#awaited(signal).finally(countDown(ANSWER_MS, () => answer.reject(late())));
  }

  /** Lets the run end, so that its variables stay. */
  hangUp(): Promise<void> {
    this.isOpen = false;
    this.#giveOrder?.(null);
    return this.#ended.finally(countDown(ANSWER_MS, () => this.#cut.abort()));
  }

  /** A shared place is entered again and again, which is too often to compile the driver again. */
  async #serve(place: Place, relay: Relay): Promise<RunResult> {
    if (place.isShared) {
      const result = await place.run(RESUME, relay, this.#cut.signal);
      const hadDriver = this.#giveOrder !== undefined || result.exitCode !== 0;
      if (hadDriver) return result;
    }
    return place.run(driver, relay, this.#cut.signal);
  }

  async #awaited(signal: AbortSignal): Promise<unknown> {
    try {
      return await untilAborted(this.#answer.promise, signal);
    } catch (error) {
      this.isOpen = false;
      this.#cut.abort();
      throw error;
    }
  }
}

function faultOf({ stoppedBy, stderr }: RunResult): Failure {
  return fault(
    stoppedBy
      ? `It went over its limit of ${stoppedBy}.`
      : `It ended by itself. ${stderr.trim()}`.trim(),
  );
}
