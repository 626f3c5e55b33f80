// The jobs, terminals and open ports of one sandbox.
import { pause, untilAborted } from "../../base/abort";
import { Failure } from "../../base/failure";
import { Listeners } from "../../base/listeners";
import type { Job, OpenPort, TerminalProcess, TerminalSize } from "../background";
import type { Folder } from "./folder";
import type { MachineProcess, Preview } from "./machine";

const MAX_RUNNING_JOBS = 8;
const MAX_LOG_LENGTH = 64_000;
const MAX_UNSHOWN_LENGTH = 256_000;
const LOG_MS = 100;
const TERMINAL_MS = 10;
const START_WAIT_MS = 15_000;

/** Text may follow an exit, and a server names its address just after it listens. */
const LATE_OUTPUT_MS = 300;

// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal speaks in them
const TERMINAL_CODES = /\x1b\[[ -?]*[@-~]|\x1b\][^\x07\x1b]*(\x07|\x1b\\)|\x1b.|\r/g;

export class Processes {
  readonly activity = new Listeners();
  /** Both are replaced on each change. */
  jobs: readonly Job[] = [];
  ports: readonly OpenPort[] = [];
  readonly #running = new Map<string, () => Promise<void>>();
  readonly #terminals = new Set<() => Promise<void>>();

  /** Something besides a run may be writing files. */
  get busy(): boolean {
    return this.#running.size + this.#terminals.size > 0;
  }

  async startJob(
    folder: Folder,
    name: string,
    command: string,
    signal: AbortSignal,
  ): Promise<void> {
    await this.stopJob(name);
    if (this.#running.size >= MAX_RUNNING_JOBS) {
      throw new Failure(
        "too_many_jobs",
        `${MAX_RUNNING_JOBS} jobs are running already. Stop one first.`,
      );
    }
    signal.throwIfAborted();
    const { machine, name: cwd, env } = folder;
    const ports = this.ports;

    let job: Job = { name, command, log: "", running: true };
    const update = (change: Partial<Job>): void => {
      const updated = { ...job, ...change };
      this.jobs = this.jobs.map((other) => (other === job ? updated : other));
      job = updated;
      this.activity.emit();
    };
    let raw = "";
    const showLog = throttled(() => {
      raw = raw.slice(-MAX_LOG_LENGTH);
      update({ log: raw.replace(TERMINAL_CODES, "") });
    }, LOG_MS);
    function onOutput(text: string): void {
      raw += text;
      showLog();
    }
    const process = await machine.guard(
      machine.spawn({ type: "job", command }, { cwd, env, onOutput }),
    );
    this.jobs = [...this.jobs.filter((other) => other.name !== name), job];
    let stopped = false;
    const ended = machine
      .whileAlive(process.exit)
      .catch(() => undefined)
      .then((exitCode) => {
        this.#running.delete(name);
        update({ running: false, exitCode: stopped ? undefined : exitCode });
      });
    this.#running.set(name, async () => {
      stopped = true;
      await kill(folder, process);
      await ended;
    });

    const ready = new AbortController();
    const unsubscribe = this.activity.add(() => {
      if (!job.running || this.ports.some((port) => !ports.includes(port))) ready.abort();
    });
    await pause(START_WAIT_MS, AbortSignal.any([ready.signal, signal]));
    unsubscribe();
    await (signal.aborted ? this.stopJob(name) : pause(LATE_OUTPUT_MS, signal));
  }

  async stopJob(name: string): Promise<void> {
    await this.#running.get(name)?.();
  }

  async openTerminal(
    folder: Folder,
    size: TerminalSize,
    onOutput: (text: string) => void,
  ): Promise<TerminalProcess> {
    const { machine } = folder;
    let unshown = "";
    const show = throttled(() => {
      onOutput(unshown.slice(-MAX_UNSHOWN_LENGTH));
      unshown = "";
      this.activity.emit();
    }, TERMINAL_MS);
    const options = {
      cwd: folder.name,
      env: { PORT: folder.env.PORT ?? "" },
      onOutput(text: string): void {
        unshown += text;
        show();
      },
    };
    const process = await machine.guard(machine.spawn({ type: "terminal", size }, options));
    const end = (): Promise<void> => kill(folder, process);
    const ifOpen = (action: () => unknown): void => void (this.#terminals.has(end) && action());
    this.#terminals.add(end);
    return {
      write: (keys) => ifOpen(() => process.write(keys)),
      resize: (next) => ifOpen(() => process.resize(next)),
      kill: () => ifOpen(end),
      ended: machine
        .whileAlive(process.exit)
        .catch(() => {})
        .then(() => void this.#terminals.delete(end)),
    };
  }

  setPort(port: number, preview: Preview | undefined): void {
    // A preview on the page's own origin could read everything that the page stores.
    const isSafe =
      preview !== undefined &&
      /^https?:/.test(preview.url) &&
      URL.canParse(preview.url) &&
      new URL(preview.url).origin !== globalThis.location?.origin;
    this.ports = [
      ...this.ports.filter((open) => open.port !== port),
      ...(isSafe ? [{ port, ...preview }] : []),
    ];
    this.activity.emit();
  }

  forgetPorts(): void {
    this.ports = [];
    this.activity.emit();
  }

  async stopAll(): Promise<void> {
    await Promise.all([...this.#running.values(), ...this.#terminals].map((stop) => stop()));
  }
}

async function kill({ machine }: Folder, process: MachineProcess): Promise<void> {
  process.kill();
  const deadline = AbortSignal.timeout(machine.kind.killMs);
  await untilAborted(machine.whileAlive(process.exit), deadline).catch(() => machine.reset());
}

/** Output has no back-pressure, so work that is done for each chunk can freeze the page. */
function throttled(action: () => void, ms: number): () => void {
  let due = false;
  return () => {
    if (due) return;
    due = true;
    setTimeout(() => {
      due = false;
      action();
    }, ms);
  };
}
