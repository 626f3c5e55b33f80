// SQLite works on a private copy of a database, beside private journals. The disk is only ever
// given what is committed, as one whole file, so a program may end at any point.
import { formatSize, MAX_FILE_BYTES } from "../../workspace/files";
import { JOURNALS } from "./journals";
import { isInWalMode, withLog } from "./wal";

type Bytes = Uint8Array<ArrayBuffer>;

/** Where databases are. Its bytes are never edited. */
export interface Disk {
  /** The absolute path. */
  resolve(name: string): string;
  read(path: string): Uint8Array | undefined;
  /** An empty file. */
  create(path: string): void;
  remove(path: string): void;
  /** `make` gives the file's new bytes. It need not be called until they are wanted. */
  replace(path: string, make: () => Bytes): void;
  /** Counts against what may be written. */
  count(bytes: number): void;
}

/** An error that SQLite has a code for. */
export class FileError extends Error {
  constructor(
    message: string,
    readonly code: number,
  ) {
    super(message);
  }
}

const [READONLY_DBMOVED, FULL] = [1032, 13];

function checkSize(size: number): void {
  if (size > MAX_FILE_BYTES)
    throw new FileError(`A file may be at most ${formatSize(MAX_FILE_BYTES)}.`, FULL);
}

/** It copies the bytes that it starts with when it is first written. */
export class MemoryFile {
  #room: Uint8Array;
  #isOwn = false;
  size: number;

  constructor(start: Uint8Array = new Uint8Array()) {
    this.#room = start;
    this.size = start.length;
  }

  get bytes(): Uint8Array {
    return this.#room.subarray(0, this.size);
  }

  write(bytes: Uint8Array, at: number): void {
    this.resize(Math.max(this.size, at + bytes.length));
    this.#room.set(bytes, at);
  }

  resize(size: number): void {
    if (!this.#isOwn || size > this.#room.length) {
      const room = new Uint8Array(Math.ceil(size * 1.5));
      room.set(this.bytes.subarray(0, size));
      [this.#room, this.#isOwn] = [room, true];
    }
    this.#room.fill(0, size, this.size);
    this.size = size;
  }
}

export class DatabaseFile extends MemoryFile {
  /** By the ending of their names. */
  readonly journals = new Map<string, MemoryFile>();
  /** In WAL mode, where the memory is that its connections share. */
  readonly regions: number[] = [];
  /** Whether it or its log was written since the last commit. */
  isWritten = false;
  /** What was overwritten since the last commit, by position. */
  readonly #undo = new Map<number, Uint8Array>();
  #committedSize: number;
  #countedSize: number;
  /** The disk's bytes, or nothing while the disk has yet to ask for the last commit. */
  #onDisk: Uint8Array | undefined;

  constructor(
    private readonly disk: Disk,
    readonly path: string,
    bytes: Uint8Array,
  ) {
    super(bytes);
    this.#onDisk = bytes;
    this.#committedSize = this.#countedSize = bytes.length;
    for (const ending of JOURNALS) {
      const journal = disk.read(path + ending);
      if (journal) this.journals.set(ending, new MemoryFile(journal));
    }
  }

  /** False once another program has replaced or removed the file. */
  get isCurrent(): boolean {
    return this.#onDisk === undefined || this.disk.read(this.path) === this.#onDisk;
  }

  get #isLogged(): boolean {
    return isInWalMode(this.bytes) || Boolean(this.journals.get("-wal")?.size);
  }

  checkCurrent(): void {
    if (this.isCurrent) return;
    const message = `${this.path} was replaced, moved or removed while it was open. Open it again.`;
    throw new FileError(message, READONLY_DBMOVED);
  }

  /** Call it before the database grows, be that in its log. */
  reserve(size: number): void {
    if (size <= this.#countedSize) return;
    checkSize(size);
    this.disk.count(size - this.#countedSize);
    this.#countedSize = size;
  }

  override write(bytes: Uint8Array, at: number): void {
    this.reserve(at + bytes.length);
    // In WAL mode, only what is committed gets here.
    if (!this.#isLogged && at < this.#committedSize && !this.#undo.has(at))
      this.#undo.set(at, this.bytes.slice(at, at + bytes.length));
    this.isWritten = true;
    super.write(bytes, at);
  }

  commit(): void {
    this.#undo.clear();
    this.#committedSize = this.size;
    if (!this.isWritten) return;
    this.isWritten = false;
    if (this.#onDisk === undefined) return;
    this.#onDisk = undefined;
    this.disk.replace(this.path, () => {
      const bytes = this.#committed();
      this.#onDisk = bytes;
      return bytes;
    });
    // What they held is in the file now.
    for (const ending of [...JOURNALS, "-shm"])
      if (this.disk.read(this.path + ending)) this.disk.remove(this.path + ending);
  }

  #committed(): Bytes {
    if (this.#undo.size === 0 && this.#isLogged)
      return withLog(this.bytes, this.journals.get("-wal")?.bytes ?? new Uint8Array());
    const bytes = this.bytes.slice(0, this.#committedSize);
    for (const [at, old] of [...this.#undo].reverse())
      bytes.set(old.subarray(0, Math.max(0, bytes.length - at)), Math.min(at, bytes.length));
    return bytes;
  }
}
