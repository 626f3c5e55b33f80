import type { FileInfo } from "../system-calls";
import { call } from "./bridge";
import { withCode } from "./errors";
import {
  constants,
  isUtf8,
  loadBuffer,
  loadPath,
  type Options,
  type OptionsOrEncoding,
  toData,
  toOptions,
  toPath,
} from "./fs-arguments";
import { descriptorOf, descriptorOperations, pathOf, readRest } from "./fs-descriptors";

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
}

for (const kind of ["SymbolicLink", "BlockDevice", "CharacterDevice", "FIFO", "Socket"]) {
  Object.defineProperty(Entry.prototype, `is${kind}`, { value: () => false });
}

/** A workspace keeps no times, so they are all the epoch. */
export class Stats extends Entry {
  constructor(info: FileInfo) {
    super(info);
    Object.assign(this, { size: info.size, mode: info.folder ? 0o40755 : 0o100644 });
    for (const time of ["atime", "mtime", "ctime", "birthtime"]) {
      Object.assign(this, { [time]: new Date(0), [`${time}Ms`]: 0 });
    }
  }
}

export class Dirent extends Entry {
  constructor(
    info: FileInfo,
    readonly name: string,
    readonly parentPath: string,
  ) {
    super(info);
  }

  /** The older name. */
  get path(): string {
    return this.parentPath;
  }
}

function writer(defaultFlag: string) {
  return (path: unknown, data: unknown, options?: OptionsOrEncoding): void => {
    const { encoding, flag = defaultFlag } = toOptions(options);
    const fd = descriptorOf(path);
    if (fd === undefined) call("write", toPath(path), flag, toData(data, encoding));
    else descriptorOperations.write(fd, toData(data, encoding));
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
  return withCode(new Error(message), "ERR_FS_EISDIR");
}

/** Node's `fs` functions in their synchronous form. `modules/fs.ts` derives the other two. */
export const operations = {
  ...descriptorOperations,
  readFile(path: unknown, options?: OptionsOrEncoding): string | Uint8Array {
    const { encoding } = toOptions(options);
    const fd = descriptorOf(path);
    if (fd === undefined && encoding && isUtf8(encoding)) return call("readText", toPath(path));
    const bytes = fd === undefined ? call("readBytes", toPath(path)) : readRest(fd);
    const buffer = loadBuffer().from(bytes.buffer, bytes.byteOffset, bytes.length);
    return encoding ? buffer.toString(encoding) : buffer;
  },
  writeFile: writer("w"),
  appendFile: writer("a"),
  stat: statter("stat"),
  lstat: statter("lstat"),
  fstat: (fd: number) => new Stats(call("stat", pathOf(fd, "fstat"), "fstat")),
  access: (path: unknown) => void lookUp(path, "access", true),
  // A workspace keeps no modes, owners or times.
  chmod: (path: unknown) => void lookUp(path, "chmod", true),
  chown: (path: unknown) => void lookUp(path, "chown", true),
  utimes: (path: unknown) => void lookUp(path, "utime", true),
  truncate: (path: unknown, length = 0) => call("truncate", toPath(path), length),

  mkdtemp(prefix: unknown): string {
    const path = toPath(prefix) + Math.random().toString(36).slice(2, 8).padEnd(6, "0");
    call("mkdir", path, false);
    return path;
  },

  opendir(path: unknown, options?: Options): object {
    const entries = operations.readdir(path, { ...options, withFileTypes: true }).values();
    const readSync = () => entries.next().value ?? null;
    return {
      path: toPath(path),
      readSync,
      read: async () => readSync(),
      closeSync() {},
      async close() {},
      async *[Symbol.asyncIterator]() {
        yield* entries;
      },
    };
  },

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
    if (options?.filter && !options.filter(source, destination)) return;
    if (!lookUp(source, "lstat", true)?.folder) {
      call("mkdir", loadPath().dirname(destination), true);
      const keep = options?.force === false && lookUp(destination, "lstat", false);
      if (!keep) call("copy", source, destination, false);
      return;
    }
    if (!options?.recursive) throw needsRecursive(from);
    const { join, resolve } = loadPath();
    if (`${resolve(destination)}/`.startsWith(`${resolve(source)}/`)) {
      throw withCode(new Error(`Cannot copy ${source} into itself.`), "ERR_FS_CP_EINVAL");
    }
    call("mkdir", destination, true);
    for (const { path } of call("list", source, false)) {
      operations.cp(join(source, path), join(destination, path), options);
    }
  },
};
