// State is a function of the log, so a second copy can show it without disturbing the first.
import { Failure } from "../../base/failure";
import { Queue } from "../../base/queue";
import { AGENT } from "../../log/agent-name";
import type { AgentVersion } from "../../log/events";
import type { Journal } from "../../loop/journal";
import { ownSandbox } from "./places";
import { PRIVATE } from "./runner";
import { RunningModule } from "./running-module";

export interface Inspector {
  /** As JSON. Rejects if the module cannot reduce the log. */
  read(): Promise<string>;
  close(): Promise<void>;
}

export function inspect(journal: Journal, name: string): Inspector {
  const version = journal.state.processors.installed.get(name)?.running?.version;
  if (!version && name !== AGENT)
    throw new Failure("not_found", `No processor named ${JSON.stringify(name)} is running.`);
  return replayWith(journal, version ?? {});
}

export function replayWith(
  journal: Journal,
  { source }: AgentVersion,
  stop?: AbortSignal,
): Inspector {
  const instance = new RunningModule("copy", source, ownSandbox(PRIVATE));
  const closed = new AbortController();
  const signal = AbortSignal.any([closed.signal, stop ?? closed.signal]);
  const reads = new Queue();
  return {
    read: () =>
      reads.run(async () => {
        signal.throwIfAborted();
        const { state } = await instance.catchUp(journal, Number.MAX_SAFE_INTEGER, signal, true);
        return state ?? "null";
      }),
    close() {
      closed.abort();
      return instance.close();
    },
  };
}
