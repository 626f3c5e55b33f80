import { formatSize, MEGABYTE } from "../../../workspace/files";
import type { FromWorker, HostReply } from "../protocol";
import { MAX_HOST_CALLS_IN_FLIGHT } from "../system-calls";
import { GuestError } from "./guest-error";

/** The page parses each input on its main thread. */
const MAX_INPUT_LENGTH = 8 * MEGABYTE;
const MAX_NAME_LENGTH = 256;

/** One run's calls to host functions, which live in the page. */
export class HostCalls {
  readonly #replies: HostReply[] = [];
  #inFlight = 0;
  #wake?: () => void;

  constructor(private readonly post: (message: FromWorker) => void) {}

  get pending(): boolean {
    return this.#inFlight > 0;
  }

  start(id: number, name: string, json?: string): void {
    if (this.#inFlight >= MAX_HOST_CALLS_IN_FLIGHT) throw new GuestError("Too many host calls.");
    if (name.length > MAX_NAME_LENGTH)
      throw new GuestError("The host function's name is too long.");
    if (json && json.length > MAX_INPUT_LENGTH) {
      throw new GuestError(`The input of host.${name} is over ${formatSize(MAX_INPUT_LENGTH)}.`);
    }
    this.#inFlight++;
    this.post({ type: "host_call", id, name, json });
  }

  receive(reply: HostReply): void {
    this.#replies.push(reply);
    this.#wake?.();
  }

  takeReply(): HostReply | undefined {
    const reply = this.#replies.shift();
    if (reply) this.#inFlight--;
    return reply;
  }

  /** Resolves when a reply arrives, or after `timeoutMs`. */
  async wait(timeoutMs?: number): Promise<void> {
    let timer: ReturnType<typeof setTimeout> | undefined;
    await new Promise<void>((resolve) => {
      this.#wake = resolve;
      if (timeoutMs !== undefined) timer = setTimeout(resolve, timeoutMs);
    });
    clearTimeout(timer);
  }
}
