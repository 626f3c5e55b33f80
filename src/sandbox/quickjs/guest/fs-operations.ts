import type { Data, FileInfo } from "../system-calls";
import { call } from "./bridge";
import type bufferModule from "./modules/buffer";
import type pathModule from "./modules/path";

declare const require: (name: string) => unknown;

interface Options {
  encoding?: BufferEncoding | null;
  flag?: string;
  recursive?: boolean;
  force?: boolean;
  withFileTypes?: boolean;
  throwIfNoEntry?: boolean;
}
type OptionsOrEncoding = Options | BufferEncoding | null;

export const constants = { F_OK: 0, X_OK: 1, W_OK: 2, R_OK: 4, COPYFILE_EXCL: 1 };

const loadBuffer = () => (require("node:buffer") as typeof bufferModule).Buffer;
const loadPath = () => require("node:path") as typeof pathModule;
const isUtf8 = (encoding: string) => /^utf-?8$/i.test(encoding);

class Entry {
  readonly #folder: boolean;

  constructor({ folder }: FileInfo) {
    this.#folder = folder;
  }

  isFile(): boolean {
    return !this.#folder;
  }

  isDirectory(): boolean {
    return this.#folder;
  }

  isSymbolicLink(): boolean {
    return false;
  }
}

/** A workspace keeps no times, so they are all the epoch. */
class Stats extends Entry {
  constructor(info: FileInfo) {
    super(info);
    Object.assign(this, { size: info.size, mode: info.folder ? 0o40755 : 0o100644 });
    for (const time of ["atime", "mtime", "ctime", "birthtime"]) {
      Object.assign(this, { [time]: new Date(0), [`${time}Ms`]: 0 });
    }
  }
}

class Dirent extends Entry {
  constructor(
    info: FileInfo,
    readonly name: string,
    readonly parentPath: string,
  ) {
    super(info);
  }
}

function invalidArgument(name: string, types: string, value: unknown): TypeError {
  const received = value == null ? value : `type ${typeof value}`;
  const message = `The "${name}" argument must be of type ${types}. Received ${received}`;
  return Object.assign(new TypeError(message), { code: "ERR_INVALID_ARG_TYPE" });
}

function toPath(path: unknown): string {
  if (typeof path === "string") return path;
  if (path instanceof Uint8Array) return loadBuffer().from(path).toString();
  throw invalidArgument("path", "string or an instance of Buffer", path);
}

function toOptions(options?: OptionsOrEncoding): Options {
  return typeof options === "string" ? { encoding: options } : (options ?? {});
}

function toData(data: unknown, encoding: BufferEncoding): Data {
  if (ArrayBuffer.isView(data))
    return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  if (typeof data === "string") return isUtf8(encoding) ? data : loadBuffer().from(data, encoding);
  throw invalidArgument("data", "string or an instance of Buffer, TypedArray, or DataView", data);
}

function writer(defaultFlag: string) {
  return (path: unknown, data: unknown, options?: OptionsOrEncoding): void => {
    const { encoding, flag = defaultFlag } = toOptions(options);
    call("write", toPath(path), flag, toData(data, encoding ?? "utf8"));
  };
}

function lookUp(path: unknown, syscall: string, mustExist: boolean): FileInfo | undefined {
  try {
    return call("stat", toPath(path), syscall);
  } catch (error) {
    if (mustExist || (error as { code?: string }).code !== "ENOENT") throw error;
    return undefined;
  }
}

function statter(syscall: string) {
  return (path: unknown, options?: Options): object | undefined => {
    const info = lookUp(path, syscall, options?.throwIfNoEntry !== false);
    return info && new Stats(info);
  };
}

function needsRecursive(path: unknown): Error {
  const message = `Path is a directory: ${path}. Pass { recursive: true }.`;
  return Object.assign(new Error(message), { code: "ERR_FS_EISDIR" });
}

/** Node's `fs` functions in their synchronous form. `modules/fs.ts` derives the other two. */
export const operations = {
  readFile(path: unknown, options?: OptionsOrEncoding): string | Uint8Array {
    const { encoding } = toOptions(options);
    if (encoding && isUtf8(encoding)) return call("readText", toPath(path));
    const buffer = loadBuffer().from(call("readBytes", toPath(path)).buffer);
    return encoding ? buffer.toString(encoding) : buffer;
  },
  writeFile: writer("w"),
  appendFile: writer("a"),
  stat: statter("stat"),
  lstat: statter("lstat"),
  access: (path: unknown) => void lookUp(path, "access", true),

  realpath(path: unknown): string {
    lookUp(path, "lstat", true);
    return loadPath().resolve(toPath(path));
  },

  readdir(path: unknown, options?: OptionsOrEncoding): (string | object)[] {
    const { recursive = false, withFileTypes } = toOptions(options);
    const entries = call("list", toPath(path), recursive);
    if (!withFileTypes) return entries.map((entry) => entry.path);
    return entries.map((entry) => {
      const { dir, base } = loadPath().parse(entry.path);
      return new Dirent(entry, base, dir ? loadPath().join(toPath(path), dir) : toPath(path));
    });
  },

  mkdir: (path: unknown, options?: Options) => call("mkdir", toPath(path), !!options?.recursive),
  rmdir: (path: unknown, options?: Options) => call("rmdir", toPath(path), !!options?.recursive),
  unlink: (path: unknown) => call("unlink", toPath(path)),
  rename: (from: unknown, to: unknown) => call("rename", toPath(from), toPath(to)),
  copyFile: (from: unknown, to: unknown, mode = 0) =>
    call("copy", toPath(from), toPath(to), (mode & constants.COPYFILE_EXCL) !== 0),

  rm(path: unknown, options?: Options): void {
    const info = lookUp(path, "lstat", !options?.force);
    if (!info) return;
    if (!info.folder) call("unlink", toPath(path));
    else if (options?.recursive) call("rmdir", toPath(path), true);
    else throw needsRecursive(path);
  },

  cp(from: unknown, to: unknown, options?: Options): void {
    const [source, destination] = [toPath(from), toPath(to)];
    if (!lookUp(source, "lstat", true)?.folder) {
      call("mkdir", loadPath().dirname(destination), true);
      const keep = options?.force === false && lookUp(destination, "lstat", false);
      if (!keep) call("copy", source, destination, false);
      return;
    }
    if (!options?.recursive) throw needsRecursive(from);
    const entries = call("list", source, true);
    call("mkdir", destination, true);
    for (const { path, folder } of entries) {
      if (folder) call("mkdir", `${destination}/${path}`, true);
      else operations.cp(`${source}/${path}`, `${destination}/${path}`, options);
    }
  },
};
