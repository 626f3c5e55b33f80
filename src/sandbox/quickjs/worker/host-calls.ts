import { messageOf } from "../../../base/failure";
import { formatSize } from "../../../workspace/files";
import {
  MAX_HOST_CALLS_IN_FLIGHT,
  MAX_HOST_INPUT_LENGTH,
  MAX_HOST_NAME_LENGTH,
} from "../../host-calls";
import type { FromWorker, HostReply } from "../protocol";
import { GuestError } from "./guest-error";

let lastId = 0;

/** One process's calls to host functions, which live in the page. */
export class HostCalls {
  readonly #replies: HostReply[] = [];
  readonly #inFlight = new Set<number>();
  #idHere = 0;
  #wake?: () => void;

  constructor(private readonly post: (message: FromWorker) => void) {}

  get pending(): boolean {
    return this.#inFlight.size > 0;
  }

  start(name: string, json?: string): number {
    if (this.#inFlight.size - Number(this.#inFlight.has(this.#idHere)) >= MAX_HOST_CALLS_IN_FLIGHT)
      throw new GuestError("Too many host calls.");
    if (name.length > MAX_HOST_NAME_LENGTH)
      throw new GuestError("The host function's name is too long.");
    if (json && json.length > MAX_HOST_INPUT_LENGTH) {
      throw new GuestError(
        `The input of host.${name} is over ${formatSize(MAX_HOST_INPUT_LENGTH)}.`,
      );
    }
    const id = ++lastId;
    this.#inFlight.add(id);
    this.post({ type: "host_call", id, name, json });
    return id;
  }

  /** Work that the worker does itself, one piece at a time. It is answered as a host call is. */
  startHere(work: (isAwaited: () => boolean) => Promise<unknown>): number {
    if (this.#inFlight.has(this.#idHere)) throw new GuestError("The worker is busy.");
    const id = ++lastId;
    this.#idHere = id;
    this.#inFlight.add(id);
    work(() => this.#inFlight.has(id)).then(
      (value) => this.receive({ id, json: JSON.stringify(value) }),
      (error) => this.receive({ id, error: messageOf(error) }),
    );
    return id;
  }

  /** Gives the id of an empty reply. */
  replyWhen(event: Promise<void>): number {
    const id = ++lastId;
    this.#inFlight.add(id);
    void event.then(() => this.receive({ id }));
    return id;
  }

  /** The process has ended, so nothing awaits a reply. */
  abandon(): void {
    this.#inFlight.clear();
  }

  receive(reply: HostReply): void {
    // An earlier process may have ended without waiting for this.
    if (!this.#inFlight.has(reply.id)) return;
    this.#replies.push(reply);
    this.#wake?.();
  }

  takeReply(): HostReply | undefined {
    const reply = this.#replies.shift();
    if (reply) this.#inFlight.delete(reply.id);
    return reply;
  }

  /** Resolves when a reply arrives, after `timeoutMs`, or on an abort. */
  async wait(timeoutMs?: number, signal?: AbortSignal): Promise<void> {
    if (this.#replies.length > 0 || signal?.aborted) return;
    const { promise, resolve } = Promise.withResolvers<void>();
    const wake = () => resolve();
    const timer = timeoutMs === undefined ? undefined : setTimeout(wake, timeoutMs);
    this.#wake = wake;
    signal?.addEventListener("abort", wake);
    await promise;
    signal?.removeEventListener("abort", wake);
    clearTimeout(timer);
  }
}
