import { messageOf } from "../../../base/failure";
import { formatSize, MAX_FILE_BYTES } from "../../../workspace/files";
import { folderPath, WORKSPACE_ROOT } from "../../../workspace/paths";
import { type Content, type FileTree, parentOf } from "../../file-tree";
import type { FileCalls, FileInfo, Handlers } from "../system-calls";
import { Details } from "./file-details";
import { asData, asInteger, asText, GuestError } from "./guest-error";

type Bytes = Uint8Array<ArrayBuffer>;

/** What a new file or folder counts as, so that empty ones cannot fill the memory either. */
const ENTRY_BYTES = 4096;

const ERRORS = {
  ENOENT: [-2, "no such file or directory"],
  EACCES: [-13, "permission denied"],
  EBUSY: [-16, "resource busy or locked"],
  EEXIST: [-17, "file already exists"],
  ENOTDIR: [-20, "not a directory"],
  EISDIR: [-21, "illegal operation on a directory"],
  EINVAL: [-22, "invalid argument"],
  EFBIG: [-27, "file too large"],
  ENOTEMPTY: [-39, "directory not empty"],
} as const;

type Refuse = (code: keyof typeof ERRORS, advice?: string) => GuestError;

/** Makes errors worded as Node's are. */
function refusal(syscall: string, path?: string, dest?: string): Refuse {
  const names = [path, dest].flatMap((name) => (name === undefined ? [] : [` '${name}'`]));
  return (code, advice) => {
    const [errno, meaning] = ERRORS[code];
    const message = `${code}: ${meaning}, ${syscall}${names.join(" ->")}`;
    const details = { errno, code, syscall, path, dest };
    return new GuestError(advice ? `${message}. ${advice}` : message, details);
  };
}

/** The file system as one run sees it: POSIX rules and the write limit, over a tree. */
export function fileCalls(
  tree: FileTree,
  countWritten: (bytes: number) => void,
  cwd: () => string,
): Handlers<FileCalls> {
  const details = new Details();

  function put(path: string, content: Content, newBytes = 0): void {
    countWritten(newBytes + (tree.get(path) === null ? ENTRY_BYTES : 0));
    details.written(path, tree.get(path) === null);
    tree.set(path, content);
  }

  function locate(given: string, refuse: Refuse): string {
    if (given === "") throw refuse("ENOENT");
    let path: string;
    try {
      const rooted = /^(\/|[a-z]:[/\\])/i.test(given) ? given : `${cwd()}/${given}`;
      path = folderPath(rooted);
    } catch (error) {
      throw refuse("EACCES", messageOf(error));
    }
    for (let above = parentOf(path); above !== ""; above = parentOf(above)) {
      if (tree.get(above) instanceof Uint8Array) throw refuse("ENOTDIR");
    }
    if (given.endsWith("/") && tree.get(path) instanceof Uint8Array) throw refuse("ENOTDIR");
    return path;
  }

  function find(syscall: string, given: unknown, destination?: unknown) {
    const dest = destination === undefined ? undefined : asText(destination);
    const refuse = refusal(syscall, asText(given), dest);
    const path = locate(asText(given), refuse);
    const content = tree.get(path);
    if (content === null) throw refuse("ENOENT");
    return { path, content, refuse };
  }

  /** Where a file may be written. */
  function target(given: string, exclusive: boolean, refuse: Refuse) {
    const path = locate(given, refuse);
    const content = tree.get(path);
    if (tree.get(parentOf(path)) === null) throw refuse("ENOENT");
    if (exclusive && content !== null) throw refuse("EEXIST");
    if (content === "folder" || given.endsWith("/")) throw refuse("EISDIR");
    return { path, content };
  }

  function readBytes(given: unknown): Bytes {
    const { content } = find("open", given);
    if (content === "folder") throw refusal("read")("EISDIR");
    return content;
  }

  return {
    readBytes,
    readText: (given) => new TextDecoder("utf-8", { ignoreBOM: true }).decode(readBytes(given)),

    write(given, flag, value) {
      const refuse = refusal("open", asText(given));
      if (!/^[wa]/.test(asText(flag)))
        throw refuse("EINVAL", 'The flag must start with "w" or "a".');
      const { path, content } = target(asText(given), asText(flag).includes("x"), refuse);
      const added = toBytes(value);
      const kept = asText(flag).startsWith("a") ? content : null;
      checkSize(given, (kept?.length ?? 0) + added.length);
      put(path, kept ? append(kept, added) : added, added.length);
    },

    readAt: (given, position, length) =>
      readBytes(given).subarray(asSize(position), asSize(position) + asSize(length)),

    writeAt(given, position, value) {
      const [kept, added, start] = [readBytes(given), toBytes(value), asSize(position)];
      const length = Math.max(kept.length, start + added.length);
      checkSize(given, length);
      const content = start === kept.length ? append(kept, added) : resized(kept, length);
      content.set(added, start);
      put(find("write", given).path, content, Math.max(added.length, length - kept.length));
    },

    truncate(given, length) {
      const kept = readBytes(given);
      checkSize(given, asSize(length));
      const content = resized(kept, asSize(length));
      put(find("open", given).path, content, Math.max(0, content.length - kept.length));
    },

    stat(given, syscall) {
      const { path, content } = find(asText(syscall), given);
      return details.of(path, describe(content));
    },

    chmod: (given, mode) => details.change(find("chmod", given).path, asInteger(mode) & 0o7777, {}),

    utimes(given, atime, mtime) {
      const times = { atime: asInteger(atime), mtime: asInteger(mtime) };
      details.change(find("utime", given).path, undefined, times);
    },

    list(given, recursive) {
      const { path, content, refuse } = find("scandir", given);
      if (content !== "folder") throw refuse("ENOTDIR");
      const prefixLength = path === "" ? 0 : path.length + 1;
      return (recursive ? tree.descendants(path) : tree.children(path))
        .sort()
        .map((child) => ({ path: child.slice(prefixLength), ...describe(tree.get(child)) }));
    },

    mkdir(given, recursive) {
      const refuse = refusal("mkdir", asText(given));
      const path = locate(asText(given), refuse);
      const content = tree.get(path);
      if (content !== null && !(recursive && content === "folder")) throw refuse("EEXIST");
      const missing: string[] = [];
      for (let rest = path; tree.get(rest) === null; rest = parentOf(rest)) missing.unshift(rest);
      if (missing.length > 1 && !recursive) throw refuse("ENOENT");
      for (const folder of missing) put(folder, "folder");
      return recursive && missing[0] ? `${WORKSPACE_ROOT}/${missing[0]}` : undefined;
    },

    unlink(given) {
      const { path, content, refuse } = find("unlink", given);
      if (content === "folder") throw refuse("EISDIR");
      tree.set(path, null);
    },

    rmdir(given, recursive) {
      const { path, content, refuse } = find("rmdir", given);
      if (content !== "folder") throw refuse("ENOTDIR");
      if (path === "") throw refuse("EBUSY");
      if (!recursive && tree.children(path).length > 0) throw refuse("ENOTEMPTY");
      tree.set(path, null);
    },

    rename(given, destination) {
      const { path: from, content, refuse } = find("rename", given, destination);
      const to = locate(asText(destination), refuse);
      const replaced = tree.get(to);
      if (to === from) return;
      if (from === "" || to === "") throw refuse("EBUSY");
      if (tree.get(parentOf(to)) === null) throw refuse("ENOENT");
      if (to.startsWith(`${from}/`)) throw refuse("EINVAL");
      if (content !== "folder" && replaced === "folder") throw refuse("EISDIR");
      if (content === "folder" && replaced instanceof Uint8Array) throw refuse("ENOTDIR");
      if (tree.children(to).length > 0) throw refuse("ENOTEMPTY");
      // Every new path is checked before anything moves: one may have become too long.
      const moves = [from, ...tree.descendants(from)].map(
        (path) => [locate(to + path.slice(from.length), refuse), path] as const,
      );
      for (const [path, old] of moves) {
        put(path, tree.get(old));
        details.moved(old, path);
      }
      tree.set(from, null);
    },

    copy(given, destination, exclusive) {
      const { content, refuse } = find("copyfile", given, destination);
      if (content === "folder") throw refuse("EISDIR");
      const { path } = target(asText(destination), Boolean(exclusive), refuse);
      // A real copy, as two files must not append into the same spare room.
      put(path, content.slice(), content.length);
    },
  };
}

function asSize(value: unknown): number {
  const size = asInteger(value);
  if (size < 0) throw new GuestError("A position or a length cannot be negative.");
  return size;
}

function toBytes(value: unknown): Bytes {
  const data = asData(value);
  return typeof data === "string" ? new TextEncoder().encode(data) : data.slice();
}

function checkSize(given: unknown, size: number): void {
  if (size <= MAX_FILE_BYTES) return;
  const advice = `A file may be at most ${formatSize(MAX_FILE_BYTES)}.`;
  throw refusal("write", asText(given))("EFBIG", advice);
}

function resized(bytes: Bytes, length: number): Bytes {
  const copy = new Uint8Array(length);
  copy.set(bytes.subarray(0, length));
  return copy;
}

function describe(content: Content): FileInfo {
  return content instanceof Uint8Array
    ? { folder: false, size: content.length }
    : { folder: true, size: ENTRY_BYTES };
}

/** Those that `append` made. In any other buffer, what follows a file may be another file. */
const roomy = new WeakSet<ArrayBuffer>();

/** Leaves spare room after the end, so that appending line by line takes linear time. */
function append(kept: Bytes, added: Bytes): Bytes {
  const length = kept.length + added.length;
  let room = new Uint8Array(kept.buffer);
  if (room.length < length || !roomy.has(room.buffer)) {
    room = new Uint8Array(Math.min(Math.ceil(length * 1.5), MAX_FILE_BYTES));
    roomy.add(room.buffer);
    room.set(kept);
  }
  room.set(added, kept.length);
  return room.subarray(0, length);
}
