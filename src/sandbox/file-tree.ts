import { checkFileSize, type FileChanges, toBytes } from "../workspace/files";
import { filePath, foldersAbove } from "../workspace/paths";
import type { FolderChanges, RunResult } from "./runs";

/** What is at a path: a file's bytes, a folder, or nothing. Bytes are replaced, never edited. */
export type Content = Uint8Array<ArrayBuffer> | "folder" | null;
export type Change = [path: string, content: Content];

export const parentOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")));

/**
 * Files and folders by normal path, with a record of what changed. The page keeps one for each
 * sandbox and the worker keeps a copy; they stay alike by exchanging changes.
 */
export class FileTree {
  readonly #files = new Map<string, Uint8Array<ArrayBuffer>>();
  readonly #folders = new Map([["", new Set<string>()]]);
  readonly #before = new Map<string, Content>();
  readonly #due = new Map<string, () => Uint8Array<ArrayBuffer>>();
  #bytes = 0;

  get size(): { files: number; bytes: number } {
    return { files: this.#files.size, bytes: this.#bytes };
  }

  get(path: string): Content {
    return this.#get(path);
  }

  #get(path: string): Content {
    const make = this.#due.size > 0 && this.#due.get(path);
    if (make) {
      this.#due.delete(path);
      this.#set(path, make());
    }
    return this.#files.get(path) ?? (this.#folders.has(path) ? "folder" : null);
  }

  /** The paths directly inside a folder. */
  children(path: string): string[] {
    return [...(this.#folders.get(path) ?? [])];
  }

  /** Every path below a folder, each folder before what it holds. */
  descendants(path: string): string[] {
    return this.children(path).flatMap((child) => [child, ...this.descendants(child)]);
  }

  /** Makes the missing parents, and removes whatever is in the way. */
  set(path: string, content: Content): void {
    this.#set(path, content);
  }

  /** Replaces a file with bytes that are made only when they are wanted, as a database's are. */
  setLater(path: string, make: () => Uint8Array<ArrayBuffer>): void {
    this.#due.set(path, make);
  }

  #set(path: string, content: Content): void {
    const current = this.#get(path);
    if (content === current) return;
    if (!this.#before.has(path)) this.#before.set(path, current);
    for (const child of this.#folders.get(path) ?? []) this.#set(child, null);
    this.#bytes += lengthOf(content) - lengthOf(current);
    this.#files.delete(path);
    this.#folders.delete(path);

    const parent = parentOf(path);
    if (content === null) {
      this.#folders.get(parent)?.delete(path);
      return;
    }
    this.#set(parent, "folder");
    this.#folders.get(parent)?.add(path);
    if (content === "folder") this.#folders.set(path, new Set());
    else this.#files.set(path, content);
  }

  /** Removes a file and the folders that it leaves empty, as a workspace does. */
  prune(path: string): void {
    if (!this.#files.has(path)) return;
    let rest = path;
    do {
      this.set(rest, null);
      rest = parentOf(rest);
    } while (rest !== "" && this.#folders.get(rest)?.size === 0);
  }

  /** Applies changes from the workspace, and the empty folders of another sandbox. */
  receive(files: Change[], folders: FolderChanges = []): void {
    for (const [path, content] of files) if (content === null) this.prune(path);
    for (const [path, content] of files) if (content !== null) this.set(path, content);
    // The deepest first, so that a folder is empty by its turn.
    for (const [path, exists] of folders.toSorted(([a], [b]) => b.length - a.length)) {
      const isFree = (each: string): boolean => !this.#files.has(each);
      if (exists && [...foldersAbove(path), path].every(isFree)) this.set(path, "folder");
      else if (!exists && this.#folders.get(path)?.size === 0) this.set(path, null);
    }
  }

  /** Takes on the other copy's changes, which therefore need not be sent back. */
  follow(changes: Change[]): void {
    for (const [path, content] of changes) this.#set(path, content);
    this.#before.clear();
  }

  /** The net changes since the last exchange. */
  takeChanges(): Change[] {
    for (const path of this.#due.keys()) this.#get(path);
    const changes = [...this.#before]
      .filter(([path, before]) => !isSame(before, this.#get(path)))
      .map(([path]): Change => [path, this.#get(path)]);
    this.#before.clear();
    return changes;
  }

  /** The changes that turn an empty tree into this one. */
  takeEverything(): Change[] {
    this.#before.clear();
    return this.descendants("").map((path) => [path, this.get(path)]);
  }
}

export function checkFiles(files: FileChanges): Change[] {
  return Object.entries(files).map(([path, data]) => {
    const bytes = data === null ? null : toBytes(data);
    checkFileSize(path, bytes?.length ?? 0);
    return [filePath(path), bytes];
  });
}

/** A run's changes as its result gives them. A workspace has no folders, so those are apart. */
export function reportOf(
  changes: Change[],
  before: FileTree,
): Pick<RunResult, "files" | "folders"> {
  const files = changes.flatMap(([path, content]): [string, Uint8Array | null][] => {
    if (content instanceof Uint8Array) return [[path, toBytes(content)]];
    return before.get(path) instanceof Uint8Array ? [[path, null]] : [];
  });
  const filled = new Set(changes.flatMap(([path, content]) => (content ? parentOf(path) : [])));
  const folders = changes.flatMap(([path, content]): FolderChanges => {
    if (content === "folder") return filled.has(path) ? [] : [[path, true]];
    return content === null && before.get(path) === "folder" ? [[path, false]] : [];
  });
  // Unlike assignment, `fromEntries` keeps a file named `__proto__`.
  return { files: Object.fromEntries(files), ...(folders.length > 0 && { folders }) };
}

const SMALL_BYTES = 16 * 1024;

/**
 * A copy whose buffers can be transferred, which is quicker than having a message clone them. Small
 * files are side by side in one, as each buffer costs a message far more than its bytes.
 */
export function packed(changes: Change[]): { changes: Change[]; buffers: ArrayBuffer[] } {
  const isSmall = (content: Content): content is Uint8Array<ArrayBuffer> =>
    content instanceof Uint8Array && content.length <= SMALL_BYTES;
  const all = new Uint8Array(
    changes.reduce((sum, [, content]) => sum + (isSmall(content) ? content.length : 0), 0),
  );
  const buffers = all.length > 0 ? [all.buffer] : [];
  let end = 0;
  function copyOf(content: Uint8Array<ArrayBuffer>): Uint8Array<ArrayBuffer> {
    if (content.length > SMALL_BYTES) {
      const copy = content.slice();
      buffers.push(copy.buffer);
      return copy;
    }
    all.set(content, end);
    end += content.length;
    return all.subarray(end - content.length, end);
  }
  return {
    changes: changes.map(([path, each]) => [
      path,
      each instanceof Uint8Array ? copyOf(each) : each,
    ]),
    buffers,
  };
}

const lengthOf = (content: Content): number => (content instanceof Uint8Array ? content.length : 0);

function isSame(a: Content, b: Content): boolean {
  if (a === b) return true;
  if (!(a instanceof Uint8Array && b instanceof Uint8Array) || a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) if (a[index] !== b[index]) return false;
  return true;
}
