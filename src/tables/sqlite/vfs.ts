// SQLite's way to files, as in https://www.sqlite.org/vfs.html.
import { messageOf } from "../../base/failure";
import { formatSize } from "../../workspace/files";
import { DatabaseFile, type Disk, FileError, MemoryFile } from "./database-file";
import { JOURNALS } from "./journals";
import { FRAME_HEADER_BYTES } from "./wal";
import type { Wasm } from "./wasm";

const [OK, BUSY, IOERR, NOTFOUND, FULL, CANTOPEN, SHORT_READ] = [0, 5, 10, 12, 13, 14, 522];
const [OPEN_CREATE, OPEN_MAIN_DB, OPEN_JOURNAL, OPEN_WAL] = [4, 0x100, 0x800, 0x80000];
const [SHARED, RESERVED, EXCLUSIVE] = [1, 2, 4];
const [SHM_UNLOCK, SHM_EXCLUSIVE] = [1, 8];
const COMMIT_PHASETWO = 22;
const POWERSAFE_OVERWRITE = 0x1000;
const [VFS_BYTES, MAX_PATH] = [88, 4096];
/** For journals and temporary files together, which are outside the wasm memory. */
const MAX_SCRATCH_BYTES = 500 * 1024 * 1024;

/** A connection, as its files see it. */
export interface Client {
  disk: Disk;
  /** Why the last operation on a file failed. SQLite keeps only a code. */
  problem?: string;
}

interface Handle {
  client: Client;
  file: MemoryFile;
  /** The database whose log this is. */
  logOf?: DatabaseFile;
  lock: number;
  /** The locks that it holds in WAL mode, as bits. */
  shared: number;
  exclusive: number;
}

/** `client` gives the connection that is at work. */
export function registerVfs(wasm: Wasm, client: () => Client): void {
  const { api, setInt } = wasm;
  const handles = new Map<number, Handle>();
  const at = (pointer: number) => handles.get(pointer) as Handle;
  const databaseAt = (pointer: number) => at(pointer).file as DatabaseFile;
  const rivals = (own: Handle) =>
    [...handles.values()].filter((other) => other !== own && other.file === own.file);
  const databases = (of?: Client) =>
    [...handles.values()].flatMap(({ file, client }) =>
      file instanceof DatabaseFile && (!of || client === of) ? [file] : [],
    );

  function journalNamed(name: number) {
    const path = wasm.text(name);
    const ending = JOURNALS.find((each) => path.endsWith(each)) ?? "";
    return { ending, database: databases(client()).find((file) => file.path + ending === path) };
  }

  function openDatabase(path: string, flags: number): DatabaseFile {
    const { disk } = client();
    const open = databases().find((file) => file.path === path && file.isCurrent);
    if (open) return open;
    if (!disk.read(path) && flags & OPEN_CREATE) disk.create(path);
    const bytes = disk.read(path);
    if (!bytes) throw new Error(`There is no ${path}.`);
    return new DatabaseFile(disk, path, bytes);
  }

  function open(_: number, name: number, pointer: number, flags: number, outFlags: number) {
    setInt(pointer, 0);
    let file = new MemoryFile();
    let logOf: DatabaseFile | undefined;
    if (name && flags & OPEN_MAIN_DB) file = openDatabase(wasm.text(name), flags);
    else if (name && flags & (OPEN_JOURNAL | OPEN_WAL)) {
      const { ending, database } = journalNamed(name);
      file = database?.journals.get(ending) ?? file;
      database?.journals.set(ending, file);
      if (flags & OPEN_WAL) logOf = database;
    }
    handles.set(pointer, { client: client(), file, logOf, lock: 0, shared: 0, exclusive: 0 });
    setInt(pointer, methods);
    if (outFlags) setInt(outFlags, flags);
  }

  function read(pointer: number, buffer: number, length: number, position: bigint) {
    const bytes = at(pointer).file.bytes.subarray(Number(position), Number(position) + length);
    wasm.bytes.set(bytes, buffer);
    wasm.bytes.fill(0, buffer + bytes.length, buffer + length);
    return bytes.length < length ? SHORT_READ : OK;
  }

  function write(pointer: number, buffer: number, length: number, position: bigint) {
    const { file, logOf } = at(pointer);
    if (file instanceof DatabaseFile) file.checkCurrent();
    else if (Number(position) + length > file.size) checkScratch();
    if (logOf && length === FRAME_HEADER_BYTES) {
      logOf.checkCurrent();
      const pageBytes = new DataView(file.bytes.buffer, file.bytes.byteOffset).getUint32(8);
      logOf.reserve(wasm.view.getUint32(buffer) * pageBytes);
      logOf.isWritten = true;
    }
    file.write(wasm.bytes.subarray(buffer, buffer + length), Number(position));
  }

  function checkScratch(): void {
    let size = 0;
    for (const { file } of handles.values()) if (!(file instanceof DatabaseFile)) size += file.size;
    if (size > MAX_SCRATCH_BYTES)
      throw new FileError(`Temporary files may take ${formatSize(MAX_SCRATCH_BYTES)}.`, FULL);
  }

  function lock(pointer: number, level: number) {
    const own = at(pointer);
    if (own.file instanceof DatabaseFile) own.file.checkCurrent();
    const barring = level === SHARED ? EXCLUSIVE : level === RESERVED ? RESERVED : SHARED;
    if (rivals(own).some(({ lock }) => lock >= barring)) return BUSY;
    own.lock = Math.max(own.lock, level);
    return OK;
  }

  function lockShared(pointer: number, first: number, count: number, flags: number) {
    const own = at(pointer);
    const bits = ((1 << count) - 1) << first;
    if (flags & SHM_UNLOCK) {
      own.shared &= ~bits;
      own.exclusive &= ~bits;
      return OK;
    }
    databaseAt(pointer).checkCurrent();
    const isExclusive = flags & SHM_EXCLUSIVE;
    if (rivals(own).some((each) => (each.exclusive | (isExclusive ? each.shared : 0)) & bits))
      return BUSY;
    own[isExclusive ? "exclusive" : "shared"] |= bits;
    return OK;
  }

  function mapShared(pointer: number, index: number, size: number, grows: number, out: number) {
    const { regions } = databaseAt(pointer);
    while (grows && regions.length <= index) regions.push(wasm.allocate(size));
    setInt(out, regions[index] ?? 0);
  }

  function unmapShared(pointer: number, deletes: number) {
    if (deletes || rivals(at(pointer)).length === 0)
      for (const region of databaseAt(pointer).regions.splice(0)) api.free(region);
  }

  function control(pointer: number, operation: number) {
    const { file } = at(pointer);
    if (operation === COMMIT_PHASETWO && file instanceof DatabaseFile) file.commit();
    return NOTFOUND;
  }

  function fullPath(_: number, name: number, room: number, out: number) {
    const bytes = new TextEncoder().encode(`${client().disk.resolve(wasm.text(name))}\0`);
    if (bytes.length > room) return CANTOPEN;
    wasm.bytes.set(bytes, out);
    return OK;
  }

  function exists(_: number, name: number, _flags: number, out: number) {
    const { ending, database } = journalNamed(name);
    setInt(out, database?.journals.get(ending)?.size ? 1 : 0);
  }

  function remove(_: number, name: number) {
    const { ending, database } = journalNamed(name);
    database?.journals.delete(ending);
  }

  function randomize(_: number, length: number, out: number) {
    crypto.getRandomValues(wasm.bytes.subarray(out, out + length));
    return length;
  }

  /** No error may unwind SQLite. A method that returns nothing gives 0, which is `OK`. */
  const method = <Args extends never[]>(
    signature: string,
    work: (...args: Args) => unknown,
    failure = IOERR,
  ) =>
    wasm.pointerTo(signature, (...args) => {
      try {
        return work(...(args as Args));
      } catch (error) {
        client().problem = messageOf(error);
        return error instanceof FileError ? error.code : failure;
      }
    });

  const members = [
    2,
    method("ii", (pointer: number) => void handles.delete(pointer)),
    method("iiiij", read),
    method("iiiij", write),
    method("iij", (pointer: number, size: bigint) => at(pointer).file.resize(Number(size))),
    method("iii", () => OK),
    method("iii", (pointer: number, out: number) =>
      wasm.view.setBigInt64(out, BigInt(at(pointer).file.size), true),
    ),
    method("iii", lock),
    method("iii", (pointer: number, level: number) => {
      at(pointer).lock = Math.min(at(pointer).lock, level);
    }),
    method("iii", (pointer: number, out: number) =>
      setInt(out, Number(rivals(at(pointer)).some(({ lock }) => lock >= RESERVED))),
    ),
    method("iiii", control),
    method("ii", () => 4096),
    method("ii", () => POWERSAFE_OVERWRITE),
    method("iiiiii", mapShared),
    method("iiiii", lockShared),
    method("vi", () => {}),
    method("iii", unmapShared),
  ];
  const methods = wasm.allocate(4 * members.length);
  for (const [index, member] of members.entries()) setInt(methods + 4 * index, member);

  // The default one lends its clock. The keys are offsets in `sqlite3_vfs`.
  const vfs = wasm.allocate(VFS_BYTES);
  const original = api.vfs_find(0);
  wasm.bytes.copyWithin(vfs, original, original + VFS_BYTES);
  const fields = {
    8: MAX_PATH,
    16: wasm.put("workspace")[0],
    24: method("iiiiii", open, CANTOPEN),
    28: method("iiii", remove),
    32: method("iiiii", exists),
    36: method("iiiii", fullPath, CANTOPEN),
    56: method("iiii", randomize),
    // Whoever holds a lock is on this thread, so waiting would not help.
    60: method("iii", (_: number, microseconds: number) => microseconds),
  };
  for (const [offset, value] of Object.entries(fields)) setInt(vfs + Number(offset), value);
  api.vfs_register(vfs, 1);
}
