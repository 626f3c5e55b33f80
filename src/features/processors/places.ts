// Where a processor runs: in a sandbox of its own, or in the one that generated code uses.

import type { ConversationSandbox } from "../../conversation/sandbox";
import type { Journal } from "../../loop/journal";
import type { RunResult, Sandbox, SandboxProvider } from "../../sandbox/sandbox";
import { RELAY } from "./relay";

export type Relay = (answer: unknown) => Promise<unknown>;

export interface Place {
  /** Tools need it too, so the processor has to make way for them. */
  isShared: boolean;
  run(code: string, relay: Relay, signal: AbortSignal): Promise<RunResult>;
  /** While the processor waits for events, until the result is called. */
  pauseClock(): () => void;
  /** Before an exchange. False if the run in progress must end first, and another begin. */
  enter(): boolean;
  /** After the exchanges. `leave` ends the run, when something else needs the place. */
  linger(leave: () => void): void;
  close(): void;
}

export function ownSandbox(provider: SandboxProvider): Place {
  let starting: Promise<Sandbox> | undefined;
  let sandbox: Sandbox | undefined;
  let current: Relay | undefined;
  function close(): void {
    // One that cannot be deleted is already dead.
    starting?.then((each) => each.delete()).catch(() => {});
    starting = undefined;
  }
  return {
    isShared: false,
    async run(code, relay, signal) {
      current = relay;
      starting ??= provider.create({ host: { [RELAY]: (answer) => current?.(answer) } });
      try {
        sandbox = await starting;
        return await sandbox.run({ code }, { signal });
      } catch (error) {
        close();
        throw error;
      }
    },
    pauseClock: () => sandbox?.pauseClock?.() ?? (() => {}),
    enter: () => true,
    linger() {},
    close,
  };
}

/** A run's limits are meant for a little work, so one run serves no more exchanges than this. */
const EXCHANGES_PER_RUN = 16;

/** Among the variables of generated code. Files that it writes are not kept. */
export function sharedSandbox(sandbox: ConversationSandbox, journal: Journal): Place {
  let [files, exchanges] = [journal.state.snapshot, 0];
  return {
    isShared: true,
    run(code, relay, signal) {
      [files, exchanges] = [journal.state.snapshot, 0];
      return sandbox
        .run({
          work: { code, image: journal.state.image, transient: true },
          callHost: (name, answer) =>
            name === RELAY ? relay(answer) : Promise.reject(new Error("Append a tool_request.")),
          signal,
        })
        .finally(() => sandbox.resultLogged());
    },
    pauseClock: () => sandbox.pauseClock(),
    enter() {
      sandbox.whenWanted(undefined);
      return files === journal.state.snapshot && ++exchanges < EXCHANGES_PER_RUN;
    },
    linger: (leave) => sandbox.whenWanted(leave),
    close() {},
  };
}
