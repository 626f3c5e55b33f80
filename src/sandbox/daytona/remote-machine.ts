// One page's connection to one machine. A reset ends the connection, and leaves the disk as it is.
import { pause } from "../../base/abort";
import {
  Machine,
  type MachineFiles,
  type MachineKind,
  type MachineProcess,
  type Program,
  type SpawnOptions,
  type Tenant,
} from "../machine/machine";
import { MAIL_FOLDER } from "../machine/protocol";
import type { Server } from "./request";
import { startProcess, TERMINAL_PREFIX } from "./terminal";
import { Toolbox, TRANSFER_MS } from "./toolbox";

const KIND: MachineKind = {
  noun: "Daytona machine",
  shell: "bash",
  hasGroups: true,
  unsaved: ["node_modules", ".venv", "__pycache__"],
  answerMs: TRANSFER_MS,
  killMs: 10_000,
  filesAtOnce: 500,
};

/** The toolbox, SSH, the web terminal and recordings. A preview of one would give the machine away. */
const DAYTONAS_PORTS = [2280, 22220, 22222, 33333];
const MAX_PORTS = 16;
/** Ports are asked for often after a start or a key, and then seldom. */
const PORTS_MS = { often: 400, seldom: 3000, oftenFor: 15_000 };

/** An open socket keeps a machine running, and so costing money. */
const IDLE_MS = 10 * 60_000;

export class RemoteMachine extends Machine {
  readonly kind = KIND;
  readonly #toolbox: Toolbox;
  #root = "";
  #ignoredPorts = DAYTONAS_PORTS;
  #stirredAt = 0;
  /** Its jobs and terminals. */
  #processes = 0;
  #watchingPorts = false;
  #idle: ReturnType<typeof setTimeout> | undefined;

  constructor(
    server: Server,
    readonly wasFound: boolean,
    private readonly previewAddress: (port: number) => Promise<string>,
  ) {
    super();
    this.#toolbox = new Toolbox(server, this.gone, (cause) => this.end(cause));
  }

  get files(): MachineFiles {
    return this.#toolbox.filesIn(this.#root);
  }

  /** Ends what an earlier page left running, so that the folder has one writer. */
  async takeOver(): Promise<void> {
    const toolbox = this.#toolbox;
    this.#root = `${await toolbox.home()}/fumehood`;
    if (this.wasFound) {
      const left = (await toolbox.terminals()).filter((id) => id.startsWith(TERMINAL_PREFIX));
      await Promise.all(left.map((id) => toolbox.killTerminal(id)));
      await this.files.remove(MAIL_FOLDER);
    } else this.#ignoredPorts = [...DAYTONAS_PORTS, ...(await toolbox.ports())];
    await this.install();
  }

  async spawn(program: Program, options: SpawnOptions): Promise<MachineProcess> {
    const onLost = (cause: string): void => this.end(cause);
    const process = await startProcess(
      { toolbox: this.#toolbox, gone: this.gone, onLost },
      program,
      {
        ...options,
        cwd: `${this.#root}/${options.cwd}`,
      },
    );
    if (program.type === "supervisor") {
      // Another page may have changed the folder since, so it has to be compared afresh.
      process.exit.then(() =>
        onLost("another tab took it over, or code ended the process that runs it"),
      );
      return process;
    }
    this.#processes++;
    process.exit.then(() => this.#processes--);
    this.#stir();
    const write = (keys: string): void => {
      this.#stir();
      process.write(keys);
    };
    return { ...process, write };
  }

  override guard<T>(call: Promise<T>): Promise<T> {
    this.#leaveWhenIdle();
    return super.guard(call);
  }

  close(): void {
    this.end();
  }

  protected disconnect(): void {
    clearTimeout(this.#idle);
  }

  protected explainReset(cause = "it or a process on it would not respond"): string {
    return `The connection to the Daytona machine was reset (${cause}).`;
  }

  protected resetNotice(why: string, { inUse }: Tenant): string | undefined {
    return inUse
      ? `${why} Jobs and terminals have ended. The workspace's files are intact.`
      : undefined;
  }

  #leaveWhenIdle(): void {
    clearTimeout(this.#idle);
    if (this.gone.aborted) return;
    this.#idle = setTimeout(
      () => ([...this.tenants].some(({ inUse }) => inUse) ? this.#leaveWhenIdle() : this.end()),
      IDLE_MS,
    );
  }

  #stir(): void {
    this.#stirredAt = performance.now();
    if (!this.#watchingPorts) void this.#watchPorts();
  }

  /** Daytona has no event for a port. */
  async #watchPorts(): Promise<void> {
    this.#watchingPorts = true;
    for (let quietLooks = 0; quietLooks < 3 && !this.gone.aborted; ) {
      const isFresh = performance.now() - this.#stirredAt < PORTS_MS.oftenFor;
      await pause(isFresh || this.#processes === 0 ? PORTS_MS.often : PORTS_MS.seldom, this.gone);
      // The next look tries again.
      await this.#lookAtPorts().catch(() => {});
      quietLooks = this.#processes > 0 ? 0 : quietLooks + 1;
    }
    this.#watchingPorts = false;
  }

  async #lookAtPorts(): Promise<void> {
    const all = await this.#toolbox.ports();
    const open = all.filter((port) => !this.#ignoredPorts.includes(port)).slice(0, MAX_PORTS);
    for (const port of this.portOwners.keys())
      if (!open.includes(port)) this.notePort(port, undefined);
    for (const port of open.filter((each) => !this.portOwners.has(each))) {
      const url = await this.whileAlive(this.previewAddress(port));
      this.notePort(port, { url, credentialless: true });
    }
  }
}
