import type { FileDetails } from "../system-calls";
import { call } from "./bridge";
import { abortError, invalidArgument, withCode } from "./errors";
import {
  constants,
  isUtf8,
  loadBuffer,
  loadPath,
  type Options,
  type OptionsOrEncoding,
  toData,
  toName,
  toOptions,
  toPath,
} from "./fs-arguments";
import { descriptorOf, descriptorOperations, pathOf, readRest, relocate } from "./fs-descriptors";
import { Dirent, Stats } from "./fs-stats";

const toPermissions = (mode: number | string): number =>
  typeof mode === "string" ? Number.parseInt(mode, 8) : mode;

/** A number is in seconds. */
const toMilliseconds = (time: unknown): number =>
  Math.round(Number(time) * (time instanceof Date ? 1 : 1000));

function writer(defaultFlag: string) {
  return (path: unknown, data: unknown, options?: OptionsOrEncoding): void => {
    const { encoding, flag = defaultFlag, mode, signal } = toOptions(options);
    if (signal?.aborted) throw abortError(signal);
    const fd = descriptorOf(path);
    if (fd !== undefined) return void descriptorOperations.write(fd, toData(data, encoding));
    const setsMode = mode !== undefined && !lookUp(path, "open", false);
    call("write", toPath(path), flag, toData(data, encoding));
    if (setsMode) call("chmod", toPath(path), toPermissions(mode) & ~process.umask());
  };
}

function lookUp(path: unknown, syscall: string, mustExist: boolean): FileDetails | undefined {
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
    return info && new Stats(info, options?.bigint);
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
    const { encoding, signal } = toOptions(options);
    if (signal?.aborted) throw abortError(signal);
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
  fstat: (fd: number, options?: Options) =>
    new Stats(call("stat", pathOf(fd, "fstat"), "fstat"), options?.bigint),
  access(given: unknown, wanted = 0): void {
    const path = toPath(given);
    if (((call("stat", path, "access").mode >> 6) & wanted) === wanted) return;
    throw withCode(new Error(`EACCES: permission denied, access '${path}'`), "EACCES");
  },
  chmod: (path: unknown, mode: number | string) => call("chmod", toPath(path), toPermissions(mode)),
  utimes: (path: unknown, atime: unknown, mtime: unknown) =>
    call("utimes", toPath(path), toMilliseconds(atime), toMilliseconds(mtime)),
  fchmod: (fd: number, mode: number | string) =>
    call("chmod", pathOf(fd, "fchmod"), toPermissions(mode)),
  futimes: (fd: number, atime: unknown, mtime: unknown) =>
    call("utimes", pathOf(fd, "futime"), toMilliseconds(atime), toMilliseconds(mtime)),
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

  realpath(path: unknown, options?: OptionsOrEncoding): string | Uint8Array {
    lookUp(path, "lstat", true);
    return toName(loadPath().resolve(toPath(path)), options);
  },

  readdir(path: unknown, options?: OptionsOrEncoding): (string | object)[] {
    const { recursive = false, withFileTypes } = toOptions(options);
    const entries = call("list", toPath(path), recursive);
    if (!withFileTypes) return entries.map((entry) => toName(entry.path, options));
    return entries.map((entry) => {
      const { dir, base } = loadPath().parse(entry.path);
      return new Dirent(entry, base, dir ? loadPath().join(toPath(path), dir) : toPath(path));
    });
  },

  mkdir: (path: unknown, options?: Options) => call("mkdir", toPath(path), !!options?.recursive),
  rmdir(path: unknown, options?: Options): void {
    call("rmdir", toPath(path), !!options?.recursive);
    relocate(toPath(path));
  },
  unlink(path: unknown): void {
    call("unlink", toPath(path));
    relocate(toPath(path));
  },
  rename(from: unknown, to: unknown): void {
    call("rename", toPath(from), toPath(to));
    relocate(toPath(from), toPath(to));
  },
  copyFile: (from: unknown, to: unknown, mode = 0) =>
    call("copy", toPath(from), toPath(to), (mode & constants.COPYFILE_EXCL) !== 0),

  rm(path: unknown, options?: Options): void {
    const info = lookUp(path, "lstat", !options?.force);
    if (!info) return;
    if (!info.folder) operations.unlink(path);
    else if (options?.recursive) operations.rmdir(path, options);
    else throw needsRecursive(path);
  },

  cp(from: unknown, to: unknown, options: Options = {}): void {
    const copying = copy(toPath(from), toPath(to), options);
    for (let step = copying.next(); !step.done; step = copying.next(step.value)) {
      if (step.value instanceof Promise) throw invalidArgument("filter", "boolean", step.value);
    }
  },
};

/** Yields what the filter says, and takes it back once it is settled. */
export function* copy(source: string, destination: string, options: Options): Generator {
  if (options.filter && !(yield options.filter(source, destination))) return;
  const { dirname, join, resolve } = loadPath();
  if (!lookUp(source, "lstat", true)?.folder) {
    call("mkdir", dirname(destination), true);
    if (options.force !== false || !lookUp(destination, "lstat", false))
      call("copy", source, destination, false);
    else if (options.errorOnExist)
      throw withCode(new Error(`Target already exists: ${destination}`), "ERR_FS_CP_EEXIST");
    return;
  }
  if (!options.recursive) throw needsRecursive(source);
  if (`${resolve(destination)}/`.startsWith(`${resolve(source)}/`)) {
    throw withCode(new Error(`Cannot copy ${source} into itself.`), "ERR_FS_CP_EINVAL");
  }
  call("mkdir", destination, true);
  for (const { path } of call("list", source, false)) {
    yield* copy(join(source, path), join(destination, path), options);
  }
}
