// Who should write. The author of a log's last commit holds it for as long as it says so when asked.
// A hidden tab's timers can be a minute late, so a lease that had to be renewed would lapse there.
// Safety does not rest on this: each commit names the position that it expects.
import { pause } from "../base/abort";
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

/** Resolves once it no longer holds the log, or on `signal`. While cut off, we take it that it does. */
export async function untilGone(
  server: Server,
  writer: string,
  log: string,
  signal: AbortSignal,
): Promise<void> {
  do await pause(ASK_EVERY_MS, signal);
  while (!signal.aborted && (await holds(server, writer, log).catch(() => true)));
}

export function answerFor(server: Server, writer: string, isHeld: (log: string) => boolean): void {
  server.listen(SUBJECTS.writer(writer), (message) =>
    message.respond(isHeld(message.string()) ? "yes" : "no"),
  );
}
