import type { ChildCalls } from "./child-calls";
import type { ImageCalls } from "./image-calls";
import type { HostReply, Stream } from "./protocol";
import type { ServiceCalls } from "./service-calls";
import type { SqliteCalls } from "./sqlite-calls";

export type Data = string | Uint8Array;
export type FileInfo = { folder: boolean; size: number };
/** In milliseconds. One that is not known is left out. */
export type FileTimes = Partial<Record<"atime" | "mtime" | "ctime" | "birthtime", number>>;
export type FileDetails = FileInfo & { id: number; mode: number; times: FileTimes };

export interface FileCalls {
  readBytes(path: string): Uint8Array<ArrayBuffer>;
  readText(path: string): string;
  write(path: string, flag: string, data: Data): void;
  readAt(path: string, position: number, length: number): Uint8Array<ArrayBuffer>;
  writeAt(path: string, position: number, data: Uint8Array): void;
  truncate(path: string, length: number): void;
  stat(path: string, syscall: string): FileDetails;
  chmod(path: string, mode: number): void;
  utimes(path: string, atime: number, mtime: number): void;
  /** Paths are relative to the folder. */
  list(path: string, recursive: boolean): (FileInfo & { path: string })[];
  /** Gives the first folder that a recursive call made. */
  mkdir(path: string, recursive: boolean): string | undefined;
  unlink(path: string): void;
  rmdir(path: string, recursive: boolean): void;
  rename(path: string, destination: string): void;
  copy(path: string, destination: string, exclusive: boolean): void;
}

/** What a process starts with. */
export interface Launch {
  /** The main module's path. Without one, the process runs the code that it was given. */
  file?: string;
  /** When to print the value of that code's last expression. */
  echo?: "always" | "if_silent";
  argv: string[];
  /** The options of `node` that the guest acts on. */
  execArgv?: string[];
  env: Record<string, string>;
}

export interface ModuleCalls {
  /** Gives a file's absolute path, or "node:NAME". `folder` is where the search starts. */
  resolve(specifier: string, folder: string, kind: "import" | "require"): string;
  /** A number for each file that changes with its content. */
  versions(paths: string[]): number[];
}

export interface TableHead {
  names: string[];
  notes: string[];
  /** The file's absolute path. */
  path: string;
}

/** A table that the guest has read. It outlasts the run, as the rows may. */
export type PastRead = Omit<TableHead, "notes"> & { options: unknown };

/** A call that starts work gives the id that its reply will carry. One table is handled at a time. */
export interface TableCalls {
  /** The reply is a `TableHead`. */
  startTableRead(path: string, options: unknown): number;
  /** Puts the rows in a database of `node:sqlite`. */
  startTableLoad(database: number, path: string, options: unknown): number;
  /** The JSON of the next rows, by column. */
  takeRows(): string | undefined;
  giveRows(sheet: number, json: string): void;
  /** Writes the rows that were given. */
  startTableWrite(
    path: string,
    sheets: string[] | null,
    how: { options: unknown; reads: PastRead[] },
  ): number;
  /** The reply is the cells by address. */
  startCellsRead(path: string, range: unknown): number;
  startCellsWrite(path: string, json: string): number;
}

export interface ChartCalls {
  /** `chart` is a path if it `isFile`, and else JSON. The reply is its width and height. */
  startChartSave(path: string, isFile: boolean, chart: string): number;
}

/** All that the guest can ask of the worker. Arguments are JSON, but the last may be bytes. */
export interface SystemCalls
  extends ChartCalls,
    ChildCalls,
    FileCalls,
    ImageCalls,
    ModuleCalls,
    ServiceCalls,
    SqliteCalls,
    TableCalls {
  builtinNames(): string[];
  launch(): Launch & { hostNames: string[] };
  cwd(): string;
  chdir(path: string): void;
  /** All that is left of standard input. */
  readInput(): Uint8Array<ArrayBuffer>;
  print(stream: Stream, data: Data): void;
  /** Passes results to the command that started the process. False if it does not listen. */
  tell(message: object): boolean;
  hasPrinted(): boolean;
  heapBytes(): number;
  /** Gives the id that the reply will carry. */
  callHost(name: string, json: string | null): number;
  takeHostReply(): HostReply | undefined;
  /** Prints an uncaught error with the lines that its stack names. */
  report(description: string, stack: string): void;
  exit(code: number): void;
}

/** The worker's side of the calls: it cannot trust the guest to keep to the types. */
export type Handlers<Calls> = {
  [Name in keyof Calls]: Calls[Name] extends (...args: never[]) => infer Result
    ? (...args: unknown[]) => Result
    : never;
};

/** How the name of a run's code ends, when the guest loads it and in stacks. */
export const CODE_FILE = "<code>";

/** What the guest's `step` returns when it has no timer to wait for. */
export const NO_TIMER = -1;

export { NODE_VERSION } from "../../base/node-version";
