// Who should write. The author of a log's last commit holds it for as long as it says so when asked.
// A hidden tab's timers can be a minute late, so a lease that had to be renewed would lapse there.
// Safety does not rest on this: each commit names the position that it expects.
import { pause } from "../base/abort";
import { Listeners } from "../base/listeners";
import type { Server } from "./server";
import { SUBJECTS } from "./streams";

/** A writer that is silent for so long has lost its lease. */
const LEASE_MS = 5000;
const ASK_EVERY_MS = 1500;
/** After the server was down, a writer needs a moment to come back. */
const RETURN_MS = 4000;

export async function holds(server: Server, writer: string, log: string): Promise<boolean> {
  const answer = await server.ask(SUBJECTS.writer(writer), log, LEASE_MS);
  if (answer === undefined) return performance.now() - server.returnedAt < RETURN_MS;
  return answer === "yes";
}

/** The other writer that holds a log, if any. */
export class Holder {
  writer: string | undefined;
  readonly #onRelease = new Listeners();
  #watch: AbortController | undefined;

  /** `look` is called again and again, until the writer changes and its signal aborts. */
  constructor(
    private readonly closing: AbortSignal,
    private readonly look: (writer: string, signal: AbortSignal) => Promise<void>,
  ) {}

  set(writer: string | undefined): void {
    if (writer === this.writer) return;
    this.writer = writer;
    this.#watch?.abort();
    this.#watch = new AbortController();
    if (writer === undefined) this.#onRelease.emit();
    else void this.#keepLooking(writer, AbortSignal.any([this.#watch.signal, this.closing]));
  }

  untilReleased(): Promise<void> {
    return new Promise((resolve) => {
      const stop = this.#onRelease.add(() => resolve(stop()));
      if (!this.writer) resolve(stop());
    });
  }

  async #keepLooking(writer: string, signal: AbortSignal): Promise<void> {
    for (;;) {
      await pause(ASK_EVERY_MS, signal);
      if (signal.aborted) return;
      await this.look(writer, signal);
    }
  }
}

export function answerFor(server: Server, writer: string, isHeld: (log: string) => boolean): void {
  server.listen(SUBJECTS.writer(writer), (message) =>
    message.respond(isHeld(message.string()) ? "yes" : "no"),
  );
}
