import { call } from "./bridge";
import { viewBytes } from "./bytes";
import { withCode } from "./errors";
import { constants, loadBuffer, loadPath, toData, toPath } from "./fs-arguments";

/** The worker knows nothing of descriptors: each is a path and a position, kept here. */
type OpenFile = { path: string; mode: number; position: number; isGone?: boolean };
type Position = number | bigint | null;
type Range = { offset?: number; length?: number; position?: Position };

const { O_RDONLY, O_WRONLY, O_RDWR, O_CREAT, O_EXCL, O_TRUNC, O_APPEND } = constants;
const STANDARD_PATHS: unknown[] = ["/dev/stdin", "/dev/stdout", "/dev/stderr"];

const openFiles = new Map<number, OpenFile>();
let nextDescriptor = STANDARD_PATHS.length;

/** The descriptor that a number, a FileHandle or a standard stream's path stands for. */
export function descriptorOf(file: unknown): number | undefined {
  if (typeof file === "number") return file;
  if (STANDARD_PATHS.includes(file)) return STANDARD_PATHS.indexOf(file);
  return (file as { fd?: number } | undefined)?.fd;
}

function find(fd: number, syscall: string, forbiddenAccess?: number): OpenFile {
  const file = openFiles.get(fd);
  if (file?.isGone && syscall !== "close") {
    const message = `ESTALE: ${file.path} was removed or replaced while it was open, ${syscall}. Finish with a file before removing it.`;
    throw withCode(new Error(message), "ESTALE");
  }
  if (file && (file.mode & (O_WRONLY | O_RDWR)) !== forbiddenAccess) return file;
  const error = new Error(`EBADF: bad file descriptor, ${syscall}`);
  throw Object.assign(error, { errno: -9, code: "EBADF", syscall });
}

export const pathOf = (fd: number, syscall: string): string => find(fd, syscall).path;

/** Keeps descriptors with their files, when a file or a folder was moved or, with no `to`, removed. */
export function relocate(from: string, to?: string): void {
  if (openFiles.size === 0) return;
  const { resolve } = loadPath();
  const [source, target] = [resolve(from), to && resolve(to)];
  for (const file of openFiles.values()) {
    if (!`${file.path}/`.startsWith(`${source}/`)) file.isGone ||= file.path === target;
    else if (target) file.path = target + file.path.slice(source.length);
    else file.isGone = true;
  }
}

function toMode(flags: string): number {
  const access = flags.includes("+") ? O_RDWR : flags.includes("r") ? O_RDONLY : O_WRONLY;
  if (flags.includes("r")) return access;
  const exclusive = flags.includes("x") ? O_EXCL : 0;
  return access | O_CREAT | exclusive | (flags.includes("a") ? O_APPEND : O_TRUNC);
}

/** Without a position, a descriptor uses and moves its own. */
const isGiven = (position?: Position) => position != null && position >= 0;

function readInput(length: number): Uint8Array {
  const input: Uint8Array = process.stdin.read() ?? new Uint8Array(0);
  if (input.length > length) process.stdin.unshift(input.subarray(length));
  return input.subarray(0, length);
}

function readBytes(fd: number, length: number, position?: Position): Uint8Array {
  if (fd === 0) return readInput(length);
  const file = find(fd, "read", O_WRONLY);
  if (isGiven(position)) return call("readAt", file.path, Number(position), length);
  const bytes = call("readAt", file.path, file.position, length);
  file.position += bytes.length;
  return bytes;
}

export const readRest = (fd: number): Uint8Array => readBytes(fd, 2 ** 31);

function writeBytes(fd: number, bytes: Uint8Array, position?: Position): void {
  if (fd === 1 || fd === 2) {
    (fd === 1 ? process.stdout : process.stderr).write(bytes);
    return;
  }
  const file = find(fd, "write", O_RDONLY);
  if (file.mode & O_APPEND) {
    call("write", file.path, "a", bytes);
    if (!isGiven(position)) file.position = call("stat", file.path, "write").size;
  } else if (isGiven(position)) call("writeAt", file.path, Number(position), bytes);
  else {
    call("writeAt", file.path, file.position, bytes);
    file.position += bytes.length;
  }
}

/** The part of a buffer that `(offset, length, position)` or an object of those names. */
function slice(buffer: unknown, [first, length, position]: unknown[]) {
  const range = (first instanceof Object ? first : { offset: first, length, position }) as Range;
  const bytes = viewBytes(buffer).subarray(range.offset ?? 0);
  if ((range.length ?? 0) > bytes.length) {
    const message = `The value of "length" is out of range. It must be <= ${bytes.length}. Received ${range.length}`;
    throw withCode(new RangeError(message), "ERR_OUT_OF_RANGE");
  }
  return { bytes: bytes.subarray(0, range.length ?? undefined), position: range.position };
}

export const descriptorOperations = {
  open(given: unknown, flags?: string | number): number {
    const standard = descriptorOf(given);
    if (standard !== undefined) return standard;
    const path = toPath(given);
    const mode = typeof flags === "number" ? flags : toMode(flags ?? "r");
    if (mode & O_CREAT) call("write", path, mode & O_EXCL ? "ax" : "a", "");
    else call("stat", path, "open");
    if (mode & O_TRUNC) call("truncate", path, 0);
    openFiles.set(nextDescriptor, { path: loadPath().resolve(path), mode, position: 0 });
    return nextDescriptor++;
  },

  close(fd: number): void {
    if (fd >= STANDARD_PATHS.length) find(fd, "close");
    openFiles.delete(fd);
  },

  read(fd: number, buffer: unknown, ...range: unknown[]): number {
    const { bytes: target, position } = slice(buffer, range);
    const bytes = readBytes(fd, target.length, position);
    target.set(bytes);
    return bytes.length;
  },

  write(fd: number, data: unknown, ...rest: unknown[]): number {
    const [place, encoding] = rest as [Position?, BufferEncoding?];
    const { bytes, position } =
      typeof data === "string"
        ? { bytes: loadBuffer().from(data, encoding), position: place }
        : slice(toData(data), rest);
    writeBytes(fd, bytes, position);
    return bytes.length;
  },

  writev(fd: number, buffers: unknown[], position?: Position): number {
    const bytes = loadBuffer().concat(buffers.map(viewBytes));
    writeBytes(fd, bytes, position);
    return bytes.length;
  },

  ftruncate: (fd: number, length = 0) => call("truncate", pathOf(fd, "ftruncate"), length),
  fsync: (fd: number) => void find(fd, "fsync"),
  fdatasync: (fd: number) => void find(fd, "fdatasync"),
};
