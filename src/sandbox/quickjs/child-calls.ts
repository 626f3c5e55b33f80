import type { Stream } from "./protocol";

export type Stdio = "pipe" | "inherit" | "ignore";

/** A program of the shell that code asks to have run. */
export interface ChildRequest {
  words: string[];
  /** Absolute. */
  cwd: string;
  env: Record<string, string>;
  stdio: [Stdio, Stdio, Stdio];
  /** 0 for none. */
  timeoutMs: number;
  /** It is killed once this much output waits to be read. 0 for no limit. */
  maxBytes: number;
}

export interface ChildState {
  hasEnded: boolean;
  /** Left out if it was killed, or never started. */
  exitCode?: number;
  problem?: "ENOENT" | "ETIMEDOUT" | "ENOBUFS";
}

/** For `child_process`. A child's id lasts as long as the process that started it. */
export interface ChildCalls {
  startChild(request: ChildRequest): number;
  /** The same, but the guest stands still until the child has ended. */
  runChild(request: ChildRequest, input: Uint8Array): number;
  /** Nothing ends its input. */
  writeChild(id: number, input: Uint8Array | null): void;
  killChild(id: number): void;
  /** Gives the id of a reply, which comes when the child starts, prints or ends. */
  watchChild(id: number): number;
  readChild(id: number, stream: Stream): Uint8Array<ArrayBuffer>;
  /** Once this has told of its end, the child is forgotten. */
  childState(id: number): ChildState;
}
