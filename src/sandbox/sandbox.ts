import type { Packages } from "../packages/packages";
import type { Image, Packs } from "../storage/heaps";
import type { FileChanges } from "../workspace/files";
import type { Background } from "./background";
import type { RunProgram } from "./programs";
import type { FolderChanges, HostFunctions, RunResult, ShellState } from "./runs";

export type { HostFunctions, RunResult, ShellState };

export interface Limits {
  timeMs?: number;
  memoryBytes?: number;
  outputBytes?: number;
}

export interface SandboxProvider {
  name: string;
  /** @internal What people see in place of the name. */
  label?: string;
  /** Tells the model what is there. */
  description: string;
  /** Tells the model what its shell has. */
  shellDescription?: string;
  network: boolean;
  /** @internal Its sandboxes have `background`. */
  background?: boolean;
  /** @internal Its code can import "fumehood:data". */
  dataModule?: boolean;
  /** @internal Its shell installs packages through the harness. */
  usesPackages?: boolean;
  /** @internal Its sandboxes are folders on one machine, so what runs in one is within reach of the others. */
  oneMachine?: boolean;
  /** @internal A command with no effect, after which a run starts sooner. */
  warmUp?: string;
  /** @internal For the person who chooses a sandbox. */
  tradeOff?: { gives: string[]; costs: string[] };
  /** @internal What a person must agree to before the first use. `links` are keyed by their text. */
  consent?: { text: string; links: Record<string, string> };
  /** @internal A key that a person gives. `address` is who gets it. */
  key?: { label: string; address: string; hint: string; required: boolean };
  /** Rejects, naming the cause, when the sandbox cannot start. */
  create(options?: SandboxOptions): Promise<Sandbox>;
  /** @internal Deletes what its sandboxes have kept for this conversation. */
  forget?(conversationId: string): Promise<void>;
  /** @internal Its code is Python, which it also runs for another sandbox's shell. */
  runProgram?: RunProgram;
  /** @internal Tries what the provider assumes about its runtime, one thing at a time. */
  check?(signal: AbortSignal): AsyncIterable<CheckResult>;
}

export interface SandboxOptions {
  host?: HostFunctions;
  /** @internal What the sandbox keeps under this id may outlast it, until `forget`. */
  conversationId?: string;
  /** @internal News for the model and the user that is no run's result, such as a reset. */
  onNotice?(text: string): void;
  /** @internal Installs packages, and has those that are installed. */
  packages?: Packages;
  /** @internal For a shell with no Python of its own. */
  runPython?: RunProgram;
  /** Asks for a heap snapshot of the variables after each run of code. A sandbox may ignore it. */
  images?: ImageStore;
}

/** A cache, which may forget any heap snapshot. If it rejects, the run goes on without it. */
export interface ImageStore {
  /** The heap snapshot's own pack and those that it needs. */
  read(id: string): Promise<Packs | undefined>;
  /** False if it lacks a pack that the heap snapshot needs, and so stored nothing. */
  write(image: Image): Promise<boolean>;
}

export interface CheckResult {
  name: string;
  /** Missing if the assumption holds. */
  problem?: string;
  /** How many results there are in all. */
  total: number;
}

export type Work = ({ code: string } | { command: string }) & {
  /** Applied first, and they stay. */
  files?: FileChanges;
  /** @internal From another sandbox on the same files. */
  folders?: FolderChanges;
  /** Where a command starts. Without it, in the workspace's root. */
  shell?: ShellState;
  /** With `images`, code starts from this heap snapshot's variables, or else from none. */
  image?: string;
  /** @internal It needs no heap snapshot of the variables that it leaves. */
  transient?: boolean;
};

export interface RunOptions {
  signal?: AbortSignal;
  onOutput?: (text: string, stream: "stdout" | "stderr") => void;
}

export interface Sandbox {
  run(work: Work, options?: RunOptions): Promise<RunResult>;
  delete(): Promise<void>;
  /** Holds the time limit while a person decides on a host call, until the result is called. */
  pauseClock?(): () => void;
  /** @internal */
  readonly background?: Background;
}
