// What a sandbox with real processes can do between runs.
import type { FileChanges } from "../workspace/files";

export interface Job {
  name: string;
  command: string;
  /** The end of what it printed. */
  log: string;
  running: boolean;
  /** Missing if it is running or was stopped. */
  exitCode?: number;
}

export interface OpenPort {
  port: number;
  /** On another origin than the page's. */
  url: string;
  /** Its server sends no isolation headers, so an isolated page can frame it only this way. */
  credentialless?: boolean;
}

/** For a port's frame. "allow-same-origin" is the preview's own, which its service worker needs. */
export const PREVIEW_SANDBOX =
  "allow-scripts allow-same-origin allow-forms allow-modals allow-downloads allow-storage-access-by-user-activation";

export interface TerminalSize {
  cols: number;
  rows: number;
}

export interface TerminalProcess {
  write(keys: string): void;
  resize(size: TerminalSize): void;
  kill(): void;
  readonly ended: Promise<void>;
}

export interface Background {
  readonly jobs: readonly Job[];
  readonly ports: readonly OpenPort[];
  /** A job or a terminal is running. */
  readonly busy: boolean;
  /** Called when a job, a port or a terminal has news, and so files may have changed. */
  onActivity(listener: () => void): () => void;
  /** Replaces a job of that name. Resolves when it opens a port, ends or has had time to. */
  startJob(name: string, command: string, signal: AbortSignal): Promise<void>;
  stopJob(name: string): Promise<void>;
  openTerminal(size: TerminalSize, onOutput: (text: string) => void): Promise<TerminalProcess>;
  /** What jobs and terminals changed since the last run or collection. */
  collectFiles(): Promise<FileChanges>;
  applyFiles(files: FileChanges): Promise<void>;
}
