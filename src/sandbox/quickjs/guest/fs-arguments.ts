import type { Data } from "../system-calls";
import { viewBytes } from "./bytes";
import { invalidArgument } from "./errors";

// Loaded on use, as most code only reads and writes text.
declare function require(name: "node:buffer"): typeof import("node:buffer");
declare function require(name: "node:path"): typeof import("node:path");
declare function require(name: "node:url"): typeof import("node:url");

export const loadBuffer = () => require("node:buffer").Buffer;
export const loadPath = () => require("node:path");

export interface Options {
  encoding?: BufferEncoding | null;
  flag?: string;
  mode?: number | string;
  recursive?: boolean;
  force?: boolean;
  withFileTypes?: boolean;
  throwIfNoEntry?: boolean;
  errorOnExist?: boolean;
  bigint?: boolean;
  signal?: AbortSignal;
  filter?(source: string, destination: string): unknown;
}
export type OptionsOrEncoding = Options | BufferEncoding | null;

export const constants = {
  ...{ F_OK: 0, X_OK: 1, W_OK: 2, R_OK: 4, COPYFILE_EXCL: 1 },
  ...{ S_IFMT: 0o170000, S_IFREG: 0o100000, S_IFDIR: 0o40000, S_IFLNK: 0o120000 },
  ...{ S_IRWXU: 0o700, S_IRUSR: 0o400, S_IWUSR: 0o200, S_IXUSR: 0o100 },
  ...{ S_IRWXG: 0o70, S_IRGRP: 0o40, S_IWGRP: 0o20, S_IXGRP: 0o10 },
  ...{ S_IRWXO: 7, S_IROTH: 4, S_IWOTH: 2, S_IXOTH: 1 },
  ...{
    O_RDONLY: 0,
    O_WRONLY: 1,
    O_RDWR: 2,
    O_CREAT: 64,
    O_EXCL: 128,
    O_TRUNC: 512,
    O_APPEND: 1024,
  },
};

export const isUtf8 = (encoding: string) => /^utf-?8$/i.test(encoding);

export function toPath(path: unknown): string {
  if (typeof path === "string") return path;
  if (path instanceof Uint8Array) return loadBuffer().from(path).toString();
  if (path instanceof URL) return require("node:url").fileURLToPath(path);
  throw invalidArgument("path", "string or an instance of Buffer or URL", path);
}

export function toOptions<Given extends Options>(options?: Given | BufferEncoding | null): Given {
  return (typeof options === "string" ? { encoding: options } : (options ?? {})) as Given;
}

/** A name, in the encoding that the options ask for. */
export function toName(name: string, options?: OptionsOrEncoding): string | Uint8Array {
  const encoding: string = toOptions(options).encoding ?? "utf8";
  if (isUtf8(encoding)) return name;
  const bytes = loadBuffer().from(name);
  return encoding === "buffer" ? bytes : bytes.toString(encoding as BufferEncoding);
}

export function toData(data: unknown, encoding?: BufferEncoding | null): Data {
  if (typeof data !== "string") return viewBytes(data);
  return !encoding || isUtf8(encoding) ? data : loadBuffer().from(data, encoding);
}
