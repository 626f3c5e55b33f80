// A real Node that the page reaches through processes and files. Paths are relative to its root.
import { untilAborted } from "../../base/abort";
import { countDown } from "../../base/countdown";
import { Failure } from "../../base/failure";
import { Queue } from "../../base/queue";
import type { OpenPort, TerminalSize } from "../background";
import preloadSource from "./guest/preload.ts?node";
import supervisorSource from "./guest/supervisor.ts?node";
import { MAIL_FOLDER, PRELOAD_FILE, SUPERVISOR_FILE, type Traits } from "./protocol";

/** A sandbox, as its machine knows it. */
export interface Tenant {
  /** Its `PORT`. */
  port: number;
  /** It has a run, a job or a terminal. */
  inUse: boolean;
  onPort(port: number, preview: Preview | undefined): void;
  onPreviewError(error: PreviewError): void;
  /** A last chance to save files, before a reset. */
  rescue(): Promise<void>;
  onReset(notice: string | undefined): void;
}

export type Preview = Omit<OpenPort, "port">;
export type PreviewError = { port: number; message?: unknown; args?: unknown; stack?: unknown };
export type FileToWrite = { path: string; bytes: Uint8Array<ArrayBuffer> };

export interface MachineFiles {
  read(path: string): Promise<Uint8Array<ArrayBuffer>>;
  /** Makes the folders above them. */
  write(files: FileToWrite[]): Promise<void>;
  list(folder: string): Promise<string[]>;
  makeFolder(path: string): Promise<void>;
  /** With all that is in it. It need not exist. */
  remove(path: string): Promise<void>;
}

export type Program =
  | { type: "supervisor" }
  | { type: "job"; command: string }
  | { type: "terminal"; size: TerminalSize };

export interface SpawnOptions {
  cwd: string;
  env: Record<string, string>;
  /** Both streams, through a terminal. Some may follow the exit. */
  onOutput(text: string): void;
}

export interface MachineProcess {
  /** Never rejects, and may never settle once the machine is gone. */
  exit: Promise<number>;
  write(keys: string): void;
  resize(size: TerminalSize): void;
  /** Also ends what it started. */
  kill(): void;
}

export interface MachineKind extends Traits {
  /** As in "This WebContainer is new". */
  noun: string;
  /** How long a call may take, before the machine is taken to be dead. */
  answerMs: number;
  /** How long a process may take to die, before the machine is reset. */
  killMs: number;
  /** How many files one call of `write` may be given. */
  filesAtOnce: number;
}

const RESCUE_MS = 1500;

export abstract class Machine {
  abstract readonly kind: MachineKind;
  abstract readonly files: MachineFiles;
  /** It was there before this page came, so its folder may have files. */
  abstract readonly wasFound: boolean;
  /** A port does not say which process opened it, so jobs start one at a time. */
  readonly jobStarts = new Queue();
  /** Whoever last started something is taken to have opened a port that is nobody's `PORT`. */
  lastActive: Tenant | undefined;
  readonly tenants = new Set<Tenant>();
  protected readonly portOwners = new Map<number, Tenant>();
  readonly #gone = new AbortController();
  #resetting: Promise<void> | undefined;

  abstract spawn(program: Program, options: SpawnOptions): Promise<MachineProcess>;
  /** Ends every process, and lets go of the machine. */
  protected abstract disconnect(): void;
  /** What a run that it ends is told, and what a tenant is told, if anything. */
  protected abstract explainReset(cause?: string): string;
  protected abstract resetNotice(why: string, tenant: Tenant): string | undefined;

  get gone(): AbortSignal {
    return this.#gone.signal;
  }

  /** Set from the moment that a reset begins. */
  get resetting(): Promise<void> | undefined {
    return this.#resetting;
  }

  /** A call to a machine that is gone may never settle. */
  whileAlive<T>(call: Promise<T>): Promise<T> {
    return untilAborted(call, this.gone);
  }

  /** For a call that should be answered soon. If it is not, the machine has died. */
  guard<T>(call: Promise<T>): Promise<T> {
    return this.whileAlive(call).finally(countDown(this.kind.answerMs, () => this.reset()));
  }

  /** The only sure way to end a process. It ends every other one too. */
  reset(cause?: string): Promise<void> {
    this.#resetting ??= (async () => {
      const rescues = Promise.allSettled([...this.tenants].map((tenant) => tenant.rescue()));
      await untilAborted(rescues, AbortSignal.timeout(RESCUE_MS)).catch(() => {});
      this.end(cause);
    })();
    return this.#resetting;
  }

  /** A reset of a machine from which nothing can be saved. */
  protected end(cause?: string): void {
    if (this.gone.aborted) return;
    this.#resetting ??= Promise.resolve();
    const why = this.explainReset(cause);
    const told = [...this.tenants].map((each) => [each, this.resetNotice(why, each)] as const);
    this.#gone.abort(new Failure("sandbox_reset", why));
    this.disconnect();
    for (const [tenant, notice] of told) tenant.onReset(notice);
  }

  protected async install(): Promise<void> {
    const scripts = { [SUPERVISOR_FILE]: supervisorSource, [PRELOAD_FILE]: preloadSource };
    const files = Object.entries(scripts).map(([path, text]) => textFile(path, text));
    await this.guard(Promise.all([this.files.write(files), this.files.makeFolder(MAIL_FOLDER)]));
  }

  /** Without a preview, it has closed. */
  protected notePort(port: number, preview: Preview | undefined): void {
    const named = [...this.tenants].find((tenant) => tenant.port === port);
    const owner = this.portOwners.get(port) ?? named ?? this.lastActive;
    if (owner && preview) this.portOwners.set(port, owner);
    else this.portOwners.delete(port);
    owner?.onPort(port, preview);
  }
}

export function textFile(path: string, text: string): FileToWrite {
  return { path, bytes: new TextEncoder().encode(text) };
}
