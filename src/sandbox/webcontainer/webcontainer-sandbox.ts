import type { PreviewMessage } from "@webcontainer/api";
import { codeOf, Failure } from "../../base/failure";
import { Queue } from "../../base/queue";
import { checkFileSize, type FileChanges, toBytes } from "../../workspace/files";
import { hashOf } from "../../workspace/objects";
import { filePath } from "../../workspace/paths";
import type { Background } from "../background";
import { Clock } from "../clock";
import type { Limits, RunOptions, RunResult, Sandbox, SandboxOptions, Work } from "../sandbox";
import { stoppedResult, withPrinted } from "../stops";
import type { BootOptions } from "./boot";
import { Folder, type KnownFile, type Update } from "./folder";
import { Instance, type Tenant } from "./instance";
import { Notices } from "./notices";
import { KILL_GRACE_MS, Processes } from "./processes";
import { startRun } from "./run";

interface Options extends SandboxOptions {
  limits: Required<Limits>;
  boot: BootOptions;
}

/** So that nothing waits for an answer, or fills a log with colours. */
const UNATTENDED = { CI: "1", NO_COLOR: "1", npm_config_yes: "true", npm_config_fund: "false" };

const UNDONE = ".undone";

let nextPort = 4100;

export async function createSandbox(options: Options): Promise<Sandbox> {
  const sandbox = new WebContainerSandbox(options);
  await sandbox.background.applyFiles({});
  return sandbox;
}

class WebContainerSandbox implements Sandbox, Tenant {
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
  #folder: Folder | undefined;
  /** The folder holds a run's changes, which may yet be undone. */
  #midRun = false;
  readonly background: Background;

  constructor(private readonly options: Options) {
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
        const { instance } = folder;
        await this.#notices.afterFirstUse(folder, this.#files);
        await instance.jobStarts.run(async () =>
          processes.startJob(await activeFolder(), name, command, signal),
        );
      },
      stopJob: (name) => processes.stopJob(name),
      openTerminal: async (size, onOutput) => {
        const folder = await activeFolder();
        const terminal = await processes.openTerminal(folder, size, onOutput);
        const write = (keys: string): void => {
          folder.instance.lastActive = this;
          terminal.write(keys);
        };
        return { ...terminal, write };
      },
      collectFiles: () =>
        this.#turns.run(() => this.#readChanges().then(() => this.#takeChanges())),
      applyFiles: async (files) => {
        const update = await toUpdate(files);
        await this.#turns.run(async () => {
          await this.#apply(update);
          await this.#ready();
        });
      },
    };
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
    const folder = this.#folder;
    folder?.instance.tenants.delete(this);
    await this.#processes.stopAll();
    await folder?.remove().catch(() => {});
  }

  onPort(port: number, url: string | undefined): void {
    this.#processes.setPort(port, url);
  }

  onPreviewError(message: PreviewMessage): void {
    this.#notices.previewError(message);
  }

  async rescue(): Promise<void> {
    if (!this.#folder || !this.#processes.busy) return;
    await (this.#midRun
      ? this.#rollBack(this.#folder)
      : this.#turns.run(() => this.#readChanges()));
  }

  onReset(): void {
    this.#folder = undefined;
    this.#processes.forgetPorts();
    this.#notices.reset();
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
      const { result, finished } = await startRun(folder, work, {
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
      await folder.killRun(KILL_GRACE_MS);
      await this.#rollBack(folder);
    } catch {
      await folder.instance.reset();
    }
  }

  /** A run's writes cannot be told from those of a job or a terminal, so then they are kept aside. */
  async #rollBack(folder: Folder): Promise<void> {
    if (!this.#processes.busy) return folder.restore();
    const found = [...(await folder.read())];
    const copies: Update = new Map(
      found.flatMap(([path, file]) => (file ? [[`${UNDONE}/${path}`, file]] : [])),
    );
    this.#hold(copies);
    if (copies.size > 0) this.#notices.setAside(UNDONE);
    await folder.putBack([...found.map(([path]) => path), ...copies.keys()]);
  }

  async #use(): Promise<Folder> {
    const folder = await this.#ready();
    folder.instance.lastActive = this;
    return folder;
  }

  /** Boots the instance and fills a folder, if this is the first use or the first after a reset. */
  async #ready(): Promise<Folder> {
    this.#checkAlive();
    const instance = await Instance.get(this.options.boot);
    if (this.#folder?.instance === instance) return this.#folder;
    const env = { ...UNATTENDED, PORT: String(this.port) };
    const folder = new Folder(instance, env, this.#files, (path, reason) =>
      this.#notices.skipped(path, reason),
    );
    await folder.supervisor();
    await folder.write(this.#files);
    instance.tenants.add(this);
    this.#folder = folder;
    return folder;
  }

  async #apply(update: Update): Promise<void> {
    this.#keep(update);
    for (const path of update.keys()) this.#uncollected.delete(path);
    if (update.size > 0) this.#notices.filesChanged();
    await this.#folder?.write(update).catch((error: unknown) => {
      // The next folder is filled from the true copy.
      if (codeOf(error) !== "sandbox_reset") throw error;
    });
  }

  async #readChanges(): Promise<void> {
    if (this.#folder) this.#hold(await this.#folder.read());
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
