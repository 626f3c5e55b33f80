import type { PreviewMessage, WebContainer } from "@webcontainer/api";
import { untilAborted } from "../../base/abort";
import { countDown } from "../../base/countdown";
import { Failure } from "../../base/failure";
import { Queue } from "../../base/queue";
import { type Booted, type BootOptions, boot } from "./boot";
import preloadSource from "./guest/preload.ts?node";
import supervisorSource from "./guest/supervisor.ts?node";
import { PRELOAD_FILE, SUPERVISOR_FILE } from "./protocol";

/** A sandbox, as the instance knows it. */
export interface Tenant {
  /** Its `PORT`. */
  port: number;
  onPort(port: number, url: string | undefined): void;
  onPreviewError(message: PreviewMessage): void;
  /** A last chance to save files, before a reset. */
  rescue(): Promise<void>;
  onReset(): void;
}

const ANSWER_MS = 30_000;
const RESCUE_MS = 1500;

let current: Promise<Instance> | undefined;

/** A page can have one WebContainer. Every sandbox is a folder in it, and none is isolated. */
export class Instance {
  readonly container: WebContainer;
  /** A port does not say which process opened it, so jobs start one at a time. */
  readonly jobStarts = new Queue();
  /** Whoever last started something is taken to have opened a port that is nobody's `PORT`. */
  lastActive: Tenant | undefined;
  readonly tenants = new Set<Tenant>();
  readonly #owners = new Map<number, Tenant>();
  readonly #gone = new AbortController();
  #resetting: Promise<void> | undefined;

  /** A failure is not remembered, so a later try can work. */
  static async get(options: BootOptions): Promise<Instance> {
    current ??= Instance.#start(options).catch((error: unknown) => {
      current = undefined;
      throw error;
    });
    const instance = await current;
    return instance.#resetting ? instance.#resetting.then(() => Instance.get(options)) : instance;
  }

  static async #start(options: BootOptions): Promise<Instance> {
    const instance = new Instance(await boot(options));
    const { fs } = instance.container;
    await instance.guard(
      Promise.all([
        fs.writeFile(SUPERVISOR_FILE, supervisorSource),
        fs.writeFile(PRELOAD_FILE, preloadSource),
      ]),
    );
    return instance;
  }

  private constructor(private readonly booted: Booted) {
    this.container = booted.container;
    this.container.on("port", (port, change, url) => {
      const named = [...this.tenants].find((tenant) => tenant.port === port);
      const owner = this.#owners.get(port) ?? named ?? this.lastActive;
      if (owner && change === "open") this.#owners.set(port, owner);
      else this.#owners.delete(port);
      owner?.onPort(port, change === "open" ? url : undefined);
    });
    this.container.on("preview-message", (message) =>
      this.#owners.get(message.port)?.onPreviewError(message),
    );
  }

  get gone(): AbortSignal {
    return this.#gone.signal;
  }

  /** A call to a runtime that is gone never settles. */
  whileAlive<T>(call: Promise<T>): Promise<T> {
    return untilAborted(call, this.gone);
  }

  /** For a call that should be answered at once. If it is not, the runtime has died. */
  guard<T>(call: Promise<T>): Promise<T> {
    return this.whileAlive(call).finally(countDown(ANSWER_MS, () => this.reset()));
  }

  /** The only sure way to end a process. It ends every other one too. */
  reset(): Promise<void> {
    this.#resetting ??= (async () => {
      const rescues = Promise.allSettled([...this.tenants].map((tenant) => tenant.rescue()));
      await untilAborted(rescues, AbortSignal.timeout(RESCUE_MS)).catch(() => {});
      current = undefined;
      this.booted.destroy();
      this.#gone.abort(
        new Failure(
          "sandbox_reset",
          "WebContainer was reset, because it or a process in it would not respond.",
        ),
      );
      for (const tenant of this.tenants) tenant.onReset();
    })();
    return this.#resetting;
  }
}
