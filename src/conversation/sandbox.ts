import { untilAborted } from "../base/abort";
import { Failure, messageOf } from "../base/failure";
import { Listeners } from "../base/listeners";
import { Queue } from "../base/queue";
import type { Run, TurnSandbox } from "../loop/turn-context";
import type { Background } from "../sandbox/background";
import type { ImageStore, RunResult, Sandbox, SandboxProvider } from "../sandbox/sandbox";
import type { FileChanges } from "../workspace/files";
import type { Snapshot } from "../workspace/snapshot";
import type { ConversationFiles } from "./files";
import { SandboxCopy } from "./sandbox-copy";

export interface SandboxSettings {
  files: ConversationFiles;
  provider(): SandboxProvider;
  /** Under which a provider may keep a machine from one sandbox to the next. */
  conversationId?(): string | undefined;
  /** For its shell. */
  python?(): SandboxProvider | undefined;
  /** The sandbox that works on the same files in the same turns. */
  beside?(): ConversationSandbox;
  hostTools?(): string[];
  images?: ImageStore;
  onNotice?(text: string, unavailable?: true): void;
}

/** How long a stopped sandbox may take to say so, before it is abandoned. */
const STOP_GRACE_MS = 1000;

/** How long files wait to be exchanged: after activity, while quiet, and at the very most. */
const SYNC_MS = { soon: 400, quiet: 5000, longest: 30_000 };

interface Started {
  provider: SandboxProvider;
  python: SandboxProvider | undefined;
  /** The names that its code can call. */
  hostTools: string[];
  sandbox: Sandbox;
  copy: SandboxCopy;
  /** It has had a job or a terminal, so its files can change between runs. */
  inBackground: boolean;
  /** Collected, and not yet in the log. */
  unsaved: FileChanges;
}

/** A conversation's sandbox: started on first use, sent only differences, and replaced if it dies. */
export class ConversationSandbox implements TurnSandbox {
  /** Fires when its jobs or ports may have changed. */
  readonly onChange = new Listeners();
  readonly #queue = new Queue();
  /** The empty folders that the sandbox beside it made or removed. */
  readonly #folders = new Map<string, boolean>();
  #started: Started | undefined;
  #running: Run | undefined;
  /** How much work has the sandbox, or waits for it. */
  #queued = 0;
  #onWanted: (() => void) | undefined;
  #nextSync: { timer: ReturnType<typeof setTimeout>; due: number } | undefined;
  /** Doubles while each exchange finds changes, so that a server's growing log is stored less often. */
  #waitMs = SYNC_MS.soon;
  /** A run has ended, and the workspace does not have its changes yet. */
  #resultPending = false;
  #closed = false;

  constructor(private readonly options: SandboxSettings) {}

  /** Undefined until it has started. */
  get background(): Background | undefined {
    return this.#started?.sandbox.background;
  }

  async run(run: Run): Promise<RunResult & { before: Snapshot }> {
    const { work, signal, onOutput } = run;
    const abandon = new AbortController();
    const onStop = (): void => void setTimeout(() => abandon.abort(signal.reason), STOP_GRACE_MS);
    signal.addEventListener("abort", onStop);

    const running = this.#inTurn(async () => {
      const { sandbox, copy } = await this.#ready();
      signal.throwIfAborted();
      try {
        const before = run.files ?? this.options.files.latest;
        const files = await copy.update(before);
        const folders = [...this.#folders];
        this.#folders.clear();
        this.#running = run;
        const result = await untilAborted(
          sandbox.run({ ...work, files, folders }, { signal, onOutput }),
          abandon.signal,
        );
        await copy.noteChanges(result.files);
        const beside = run.files ? undefined : this.options.beside?.();
        if (beside) for (const change of result.folders ?? []) beside.#folders.set(...change);
        this.#resultPending = true;
        return { ...result, before };
      } catch (error) {
        this.#discard();
        throw error;
      } finally {
        this.#running = undefined;
      }
    });
    return untilAborted(running, abandon.signal).finally(() =>
      signal.removeEventListener("abort", onStop),
    );
  }

  /** For a run that is sure to come, while the model is still thinking. */
  warmUp(signal: AbortSignal): void {
    const { warmUp: command } = this.options.provider();
    // If it cannot start, the run says so.
    if (command && !this.#started)
      this.run({ work: { command }, signal }).then(
        () => this.resultLogged(),
        () => {},
      );
  }

  resultLogged(): void {
    this.#resultPending = false;
    this.syncSoon();
  }

  openBackground(): Promise<Background> {
    return this.#inTurn(async () => {
      const started = await this.#ready();
      const { background } = started.sandbox;
      if (!background) throw new Failure("no_background", "This sandbox cannot run jobs.");
      started.inBackground = true;
      await this.#exchange(started);
      return background;
    });
  }

  async sync(): Promise<void> {
    if (!this.#started?.inBackground && this.#started?.provider === this.options.provider()) return;
    if (this.#started) await this.#inTurn(() => this.#catchUp());
  }

  syncSoon(ms = SYNC_MS.soon): void {
    const due = performance.now() + ms;
    if (!this.#started?.inBackground || (this.#nextSync && this.#nextSync.due <= due)) return;
    clearTimeout(this.#nextSync?.timer);
    const timer = setTimeout(async () => {
      this.#nextSync = undefined;
      await this.sync();
      if (this.background?.busy) this.syncSoon(Math.max(SYNC_MS.quiet, this.#waitMs));
    }, ms);
    this.#nextSync = { timer, due };
  }

  pauseClock(): () => void {
    return (this.#running && this.#started?.sandbox.pauseClock?.()) || (() => {});
  }

  /** For a run that only waits: `leave` is called once it is in the way, or at once if its time cannot be held. */
  whenWanted(leave: (() => void) | undefined): void {
    const mayStay = this.#queued <= 1 && this.#started?.sandbox.pauseClock;
    this.#onWanted = mayStay ? leave : undefined;
    if (!mayStay) leave?.();
  }

  /** Deletes the sandbox. The next run starts another. */
  async release(): Promise<void> {
    if (this.#started?.inBackground) await this.sync();
    this.#leave();
  }

  async close(): Promise<void> {
    if (this.#started?.inBackground) await this.sync();
    this.#closed = true;
    this.#discard();
  }

  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    this.#queued++;
    this.whenWanted(this.#onWanted);
    return this.#queue.run(() => work().finally(() => this.#queued--));
  }

  async #ready(): Promise<Started> {
    await this.#catchUp();
    const hostTools = this.options.hostTools?.() ?? [];
    const known = new Set(this.#started?.hostTools ?? hostTools);
    // A sandbox learns the names as it starts. The harness refuses one that has gone since.
    const lacksPython = this.#started && this.#started.python !== this.options.python?.();
    if (lacksPython || hostTools.some((name) => !known.has(name))) {
      if (this.background?.busy)
        this.options.onNotice?.("The sandbox was restarted for new tools, which ended its jobs.");
      this.#discard();
    }
    this.#started ??= await this.#start(hostTools);
    if (!this.#closed) return this.#started;
    this.#discard();
    throw new Failure("closed", "This conversation was closed.");
  }

  /** A sandbox that the conversation has switched away from hands over its files first. */
  async #catchUp(): Promise<void> {
    const started = this.#started;
    if (started?.inBackground) {
      await this.#exchange(started).catch((error: unknown) =>
        console.error("Fumehood could not sync a sandbox's files:", error),
      );
    }
    if (!started || started.provider === this.options.provider()) return;
    // New options may bring a new provider of the same kind, which finds the same machine.
    if (started.provider.name === this.options.provider().name) this.#discard();
    else this.#leave();
  }

  async #exchange(started: Started): Promise<void> {
    const { sandbox, copy } = started;
    const { files, onNotice } = this.options;
    started.unsaved = { ...started.unsaved, ...(await sandbox.background?.collectFiles()) };
    const changed = Object.keys(started.unsaved).length > 0;
    this.#waitMs = changed ? Math.min(2 * this.#waitMs, SYNC_MS.longest) : SYNC_MS.soon;
    if (changed) {
      for (const { path, keptAs } of await files.merge(started.unsaved, () => copy.snapshot(), {
        background: true,
      })) {
        onNotice?.(
          `A job or the terminal changed ${path} while it was being edited. The edit stays.${keptAs ? ` The other version is in ${keptAs}.` : ""}`,
        );
      }
      await copy.noteChanges(started.unsaved);
      started.unsaved = {};
    }
    const missing = await copy.update(files.latest, this.#resultPending);
    if (Object.keys(missing).length > 0) await sandbox.background?.applyFiles(missing);
  }

  async #start(hostTools: string[]): Promise<Started> {
    const { files, images, onNotice } = this.options;
    const [provider, python] = [this.options.provider(), this.options.python?.()];
    const callHost = async (name: string, input: unknown): Promise<unknown> => {
      if (this.#running?.callHost) return this.#running.callHost(name, input);
      throw new Failure("no_run", "Host tools can be called only while a run is in progress.");
    };
    const host = Object.fromEntries(
      hostTools.map((name) => [name, (input: unknown) => callHost(name, input)]),
    );
    try {
      const sandbox = await provider.create({
        host,
        conversationId: this.options.conversationId?.(),
        images,
        packages: files.packages,
        runPython: python?.runProgram,
        onNotice: (text) => onNotice?.(String(text)),
      });
      sandbox.background?.onActivity(() => {
        this.onChange.emit();
        this.syncSoon(this.background?.busy ? this.#waitMs : SYNC_MS.soon);
      });
      return {
        provider,
        python,
        hostTools,
        sandbox,
        copy: new SandboxCopy(files.at(undefined)),
        inBackground: false,
        unsaved: {},
      };
    } catch (error) {
      onNotice?.(messageOf(error), true);
      throw error;
    }
  }

  /** Also frees what its provider kept. If that fails, it expires by itself. */
  #leave(): void {
    const [provider, id] = [this.#started?.provider, this.options.conversationId?.()];
    this.#discard();
    if (id) provider?.forget?.(id).catch(() => {});
  }

  #discard(): void {
    clearTimeout(this.#nextSync?.timer);
    this.#nextSync = undefined;
    // One that cannot be deleted is already dead, which is all that is wanted here.
    this.#started?.sandbox.delete().catch(() => {});
    this.#started = undefined;
    this.onChange.emit();
  }
}
