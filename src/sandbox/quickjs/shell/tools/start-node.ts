import type { Process } from "../../worker/execute";
import { encode } from "../system/bytes";
import type { Call } from "../system/call";
import { Jump } from "../system/endings";

export type Program = Pick<Process, "argv"> &
  Partial<Omit<Process, "cwd" | "read" | "write" | "signal">>;

/** Runs a program in QuickJS, on the streams of a call, and gives its exit code. */
export async function start(
  program: Program,
  { process, env, files, caller }: Call,
): Promise<number> {
  // The guest cannot wait for input. What it does not read stays for the commands that follow.
  const input = process.input();
  await input.fetch();
  const stop = new AbortController();
  const timer = process.atDeadline(() => stop.abort());
  let ending: Jump | undefined;
  /** The engine passes on only errors. */
  function guarded<T>(act: () => T): T {
    try {
      return act();
    } catch (error) {
      if (!(error instanceof Jump)) throw error;
      ending = error;
      stop.abort();
      throw new Error("EPIPE: broken pipe");
    }
  }
  const status = await caller.machine.spawn({
    ...program,
    cwd: files.cwd,
    env: { ...env, ...program.env },
    signal: timer ? stop.signal : undefined,
    read: () => guarded(() => new Uint8Array(input.take())),
    write(stream, data) {
      if (ending) return;
      // The guest's bytes are a view of its memory.
      const bytes = typeof data === "string" ? encode(data.toWellFormed()) : new Uint8Array(data);
      guarded(() => process.output(stream === "stdout" ? 1 : 2).write(bytes));
    },
  });
  clearTimeout(timer);
  if (ending) throw ending;
  return status;
}
