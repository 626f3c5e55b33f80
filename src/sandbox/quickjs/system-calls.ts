import type { HostReply, Stream } from "./protocol";
import type { ServiceCalls } from "./service-calls";

export type Data = string | Uint8Array;
export type FileInfo = { folder: boolean; size: number };

export interface FileCalls {
  readBytes(path: string): Uint8Array<ArrayBuffer>;
  readText(path: string): string;
  write(path: string, flag: string, data: Data): void;
  readAt(path: string, position: number, length: number): Uint8Array<ArrayBuffer>;
  writeAt(path: string, position: number, data: Uint8Array): void;
  truncate(path: string, length: number): void;
  stat(path: string, syscall: string): FileInfo;
  /** Paths are relative to the folder. */
  list(path: string, recursive: boolean): (FileInfo & { path: string })[];
  /** Gives the first folder that a recursive call made. */
  mkdir(path: string, recursive: boolean): string | undefined;
  unlink(path: string): void;
  rmdir(path: string, recursive: boolean): void;
  rename(path: string, destination: string): void;
  copy(path: string, destination: string, exclusive: boolean): void;
}

/** All that the guest can ask of the worker. Arguments are JSON, but the last may be bytes. */
export interface SystemCalls extends FileCalls, ServiceCalls {
  names(): { builtins: string[]; host: string[] };
  print(stream: Stream, data: Data): void;
  callHost(id: number, name: string, json: string | null): void;
  takeHostReply(): HostReply | undefined;
  /** `line` stands in when the stack has no frame of the code. */
  fail(description: string, stack: string, line: number): void;
  exit(code: number): void;
}

/** The worker's side of the calls: it cannot trust the guest to keep to the types. */
export type Handlers<Calls> = {
  [Name in keyof Calls]: Calls[Name] extends (...args: never[]) => infer Result
    ? (...args: unknown[]) => Result
    : never;
};

/** The name under which the guest loads the model's code, and its file name in stacks. */
export const CODE_FILE = "<code>";

/** The guest queues further calls in its own memory, so that it cannot swamp the page. */
export const MAX_HOST_CALLS_IN_FLIGHT = 64;

/** What the guest's `step` returns when it has no timer to wait for. */
export const NO_TIMER = -1;
