import { codeOf, Failure } from "../../base/failure";
import { Queue } from "../../base/queue";
import { checkFileSize, type FileChanges, toBytes } from "../../workspace/files";
import { hashOf } from "../../workspace/objects";
import { filePath } from "../../workspace/paths";
import type { Background } from "../background";
import { Clock } from "../clock";
import type { Limits, RunOptions, RunResult, Sandbox, SandboxOptions, Work } from "../sandbox";
import { stoppedResult, withPrinted } from "../stops";
import { Folder, type KnownFile, type Update } from "./folder";
import type { Machine, Preview, PreviewError, Tenant } from "./machine";
import { Notices } from "./notices";
import { Processes } from "./processes";
import { startRun } from "./run";

interface Options extends SandboxOptions {
  limits: Required<Limits>;
  /** The name of its folder, in the machine's root. */
  folder: string;
  /** Called again after each reset. */
  connect(): Promise<Machine>;
  /** Frees what the sandbox had, once it is deleted. The last machine may be gone. */
  release(machine: Machine | undefined): Promise<void>;
}

/** So that nothing waits for an answer, or fills a log with colours. */
const UNATTENDED = { CI: "1", NO_COLOR: "1", npm_config_yes: "true", npm_config_fund: "false" };

const UNDONE = ".undone";

let nextPort = 4100;

export class MachineSandbox implements Sandbox, Tenant {
  readonly port = nextPort++;
  /** The true copy, from which a folder is filled again after a stop or a reset. */
  readonly #files = new Map<string, KnownFile>();
  /** Read from the folder, and not yet handed to the caller. */
  readonly #uncollected: Update = new Map();
  readonly #turns = new Queue();
  readonly #clock = new Clock();
  readonly #processes = new Processes();
  readonly #deletion = new AbortController();
  readonly #notices: Notices;
  #machine: Machine | undefined;
  #folder: Folder | undefined;
  /** The folder holds a run's changes, which may yet be undone. */
  #midRun = false;
  readonly background: Background;

  static async start(options: Options): Promise<Sandbox> {
    const sandbox = new MachineSandbox(options);
    await sandbox.#ready().catch(async (error: unknown) => {
      await sandbox.delete();
      throw error;
    });
    return sandbox;
  }

  private constructor(private readonly options: Options) {
    this.#notices = new Notices(options.onNotice);
    const processes = this.#processes;
    const activeFolder = (): Promise<Folder> => this.#turns.run(() => this.#use());
    this.background = {
      get jobs() {
        return processes.jobs;
      },
      get ports() {
        return processes.ports;
      },
      get busy() {
        return processes.busy;
      },
      onActivity: processes.activity.add,
      startJob: async (name, command, signal) => {
        const folder = await activeFolder();
        const { machine } = folder;
        await this.#notices.afterFirstUse(folder, this.#files);
        await machine.jobStarts.run(async () =>
          processes.startJob(await activeFolder(), name, command, signal),
        );
      },
      stopJob: (name) => processes.stopJob(name),
      openTerminal: async (size, onOutput) => {
        const folder = await activeFolder();
        const terminal = await processes.openTerminal(folder, size, onOutput);
        const write = (keys: string): void => {
          folder.machine.lastActive = this;
          terminal.write(keys);
        };
        return { ...terminal, write };
      },
      collectFiles: () =>
        this.#turns.run(() => this.#readChanges().then(() => this.#takeChanges())),
      applyFiles: async (files) => {
        const update = await toUpdate(files);
        await this.#turns.run(() => this.#apply(update));
      },
    };
  }

  get inUse(): boolean {
    return this.#midRun || this.#processes.busy;
  }

  async run(work: Work, options: RunOptions = {}): Promise<RunResult> {
    const { limits } = this.options;
    const signal = AbortSignal.any([
      this.#deletion.signal,
      ...(options.signal ? [options.signal] : []),
    ]);
    this.#checkAlive();
    const update = toUpdate(work.files ?? {});

    // The result does not wait for a stopped run to be cleared away. The next run does.
    return new Promise((resolve, reject) => {
      const giveUp = (): void => resolve(stoppedResult("abort", limits));
      if (signal.aborted) giveUp();
      signal.addEventListener("abort", giveUp);
      update.catch(reject);
      const takeTurn = async (): Promise<void> => {
        await this.#apply(await update);
        const folder = await this.#use();
        signal.removeEventListener("abort", giveUp);
        await this.#runIn(folder, work, { ...options, signal }, resolve);
      };
      this.#turns.run(takeTurn).catch(reject);
    });
  }

  pauseClock(): () => void {
    return this.#clock.pause();
  }

  async delete(): Promise<void> {
    this.#deletion.abort();
    await this.#turns.idle();
    this.#machine?.tenants.delete(this);
    await Promise.allSettled([this.#processes.stopAll(), this.#folder?.killSupervisor()]);
    await this.options.release(this.#machine).catch(() => {});
  }

  onPort(port: number, preview: Preview | undefined): void {
    this.#processes.setPort(port, preview);
  }

  onPreviewError(error: PreviewError): void {
    this.#notices.previewError(error);
  }

  async rescue(): Promise<void> {
    if (!this.#folder || !this.#processes.busy) return;
    await (this.#midRun
      ? this.#rollBack(this.#folder)
      : this.#turns.run(() => this.#readChanges()));
  }

  onReset(notice: string | undefined): void {
    this.#folder = undefined;
    this.#processes.forgetPorts();
    this.#notices.reset(notice);
  }

  async #runIn(
    folder: Folder,
    work: Work,
    options: RunOptions,
    report: (result: RunResult) => void,
  ): Promise<void> {
    const { limits, host = {} } = this.options;
    this.#midRun = true;
    try {
      const { result, finished, leftBehind } = await startRun(folder, work, {
        ...options,
        limits,
        host,
        clock: this.#clock,
      });
      if (!finished) {
        report(result);
        return await this.#undo(folder);
      }
      try {
        // If they cannot be ended, the run's files are still worth saving.
        if (leftBehind) await folder.killSupervisor().catch(() => {});
        await this.#readChanges();
        await this.#notices.afterFirstUse(folder, this.#files);
        report({ ...result, files: result.stoppedBy ? {} : this.#takeChanges() });
      } catch (error) {
        if (codeOf(error) !== "too_much_written") throw error;
        report(withPrinted(stoppedResult("written", limits), result));
        await folder.restore();
      }
    } finally {
      this.#midRun = false;
    }
  }

  /** Ends a run's processes, and puts its files back. */
  async #undo(folder: Folder): Promise<void> {
    try {
      await folder.killRun();
      await this.#rollBack(folder);
    } catch {
      await folder.machine.reset();
    }
  }

  /** A run's writes cannot be told from those of a job or a terminal, so then they are kept aside. */
  async #rollBack(folder: Folder): Promise<void> {
    if (!this.#processes.busy) return folder.restore();
    const found = await folder.read();
    if (await this.#setAside(folder, found)) this.#notices.setAside(UNDONE);
    await folder.putBack([...found.keys()]);
  }

  /** False if there was nothing to keep. */
  async #setAside(folder: Folder, found: Update): Promise<boolean> {
    const copies: Update = new Map(
      [...found].flatMap(([path, file]) => (file ? [[`${UNDONE}/${path}`, file]] : [])),
    );
    this.#hold(copies);
    await folder.write(copies);
    return copies.size > 0;
  }

  /** Fills the folder only now, when the true copy has its files. The machine may have them too. */
  async #use(): Promise<Folder> {
    const folder = await this.#ready();
    if (!folder.isFilled && (await this.#setAside(folder, await folder.fill())))
      this.#notices.foundUnsaved(UNDONE);
    folder.machine.lastActive = this;
    return folder;
  }

  /** Connects and starts a supervisor, if this is the first use or the first after a reset. */
  async #ready(): Promise<Folder> {
    this.#checkAlive();
    await this.#machine?.resetting;
    if (this.#folder) return this.#folder;
    const machine = await this.options.connect();
    this.#machine = machine;
    const env = { ...UNATTENDED, PORT: String(this.port) };
    const folder = new Folder(machine, this.options.folder, env, this.#files, (path, reason) =>
      this.#notices.skipped(path, reason),
    );
    await folder.supervisor();
    machine.gone.throwIfAborted();
    machine.tenants.add(this);
    this.#folder = folder;
    return folder;
  }

  async #apply(update: Update): Promise<void> {
    this.#keep(update);
    for (const path of update.keys()) this.#uncollected.delete(path);
    if (update.size > 0) this.#notices.filesChanged();
    if (!this.#folder?.isFilled) return;
    await this.#folder.write(update).catch((error: unknown) => {
      // The next folder is filled from the true copy.
      if (codeOf(error) !== "sandbox_reset") throw error;
    });
  }

  async #readChanges(): Promise<void> {
    if (this.#folder?.isFilled) this.#hold(await this.#folder.read());
  }

  #hold(update: Update): void {
    this.#keep(update);
    for (const [path, file] of update) this.#uncollected.set(path, file);
  }

  #takeChanges(): FileChanges {
    const changes = [...this.#uncollected].map(([path, file]) => [
      path,
      file && toBytes(file.bytes),
    ]);
    this.#uncollected.clear();
    return Object.fromEntries(changes);
  }

  #keep(update: Update): void {
    for (const [path, file] of update) {
      if (file) this.#files.set(path, file);
      else this.#files.delete(path);
    }
  }

  #checkAlive(): void {
    if (this.#deletion.signal.aborted)
      throw new Failure("sandbox_deleted", "The sandbox was deleted.");
  }
}

async function toUpdate(files: FileChanges): Promise<Update> {
  const copies = Object.entries(files).map(
    ([path, data]) => [filePath(path), data === null ? null : toBytes(data)] as const,
  );
  const update: Update = new Map();
  for (const [path, bytes] of copies) {
    checkFileSize(path, bytes?.length ?? 0);
    update.set(path, bytes && { bytes, hash: await hashOf(bytes) });
  }
  return update;
}
