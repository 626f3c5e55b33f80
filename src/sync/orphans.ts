// For a runner: finds turns whose writer is gone, without opening any conversation.
import { pause } from "../base/abort";
import type { Directory } from "./directory";
import { holds } from "./lease";
import { type Commit, type Listed, readCommit } from "./messages";
import type { Server } from "./server";
import { SUBJECTS } from "./streams";

type Last = Pick<Commit, "writer" | "length">;

const LOOK_EVERY_MS = 1000;

/** `take` is called again and again, until someone holds the log or its turn has ended. */
export function watchForOrphans(
  server: Server,
  directory: Directory,
  take: (id: string, entry: Listed, length: number) => void,
): void {
  /** By log, the last commit of each that may be open. */
  const open = new Map<string, Last>();
  const positions = new Map<string, number>();
  const asking = new Set<string>();
  const all = SUBJECTS.log("*", "*");

  function note(subject: string, position: number, data: Uint8Array): void {
    const log = subject.slice(subject.lastIndexOf(".") + 1);
    if (!(position > (positions.get(log) ?? 0))) return;
    positions.set(log, position);
    try {
      const commit = readCommit(data);
      if (commit?.isOpen) open.set(log, { writer: commit.writer, length: commit.length });
      else if (commit) open.delete(log);
    } catch {
      // It is for a newer runner.
      open.delete(log);
    }
  }

  async function scan(): Promise<void> {
    await directory.load();
    for (const { subject, position, data } of await server.lastOfEach(all))
      note(subject, position, data);
  }

  async function look(id: string, entry: Listed, last: Last): Promise<void> {
    asking.add(id);
    const isHeld = await holds(server, last.writer, entry.log).catch(() => true);
    asking.delete(id);
    if (!isHeld && open.get(entry.log) === last) take(id, entry, last.length);
  }

  async function keepLooking(): Promise<void> {
    let scanned: unknown;
    while (!server.closing.aborted) {
      const { state } = server;
      if (state !== scanned && state.kind === "connected")
        scanned = await scan().then(
          () => state,
          () => {},
        );
      for (const [id, entry] of open.size > 0 ? directory.all() : []) {
        const last = open.get(entry.log);
        // A child is its parent's to resume.
        if (last && !entry.key && !asking.has(id)) void look(id, entry, last);
      }
      await pause(LOOK_EVERY_MS, server.closing);
    }
  }

  server.listen(SUBJECTS.newsOf(all), ({ subject, headers, data }) =>
    note(subject, Number(headers?.get("Nats-Sequence")), data),
  );
  server.listen(SUBJECTS.runners, (message) => message.respond("yes"));
  void keepLooking();
}
