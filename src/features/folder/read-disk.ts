// Lists a folder by the rules of an import, without entering what a .gitignore names.
import { Failure, messageOf } from "../../base/failure";
import type { Task } from "../../base/pace";
import { checkFileSize } from "../../workspace/files";
import { LINK, readIndex } from "../../workspace/git/index-file";
import { isGitPath } from "../../workspace/git/paths";
import { hashOf } from "../../workspace/objects";
import { filePath, foldersAbove } from "../../workspace/paths";
import { checkImportSize, type Incoming, type Skipped } from "../../workspace/transfer/incoming";
import { standInFor } from "../../workspace/transfer/npm-settings";
import { holdsSecrets, ProjectRules, SECRET } from "../../workspace/transfer/project-rules";

/** The second is Chromium's own, while it writes a file. */
const LITTER = /^\.DS_Store$|\.crswap$/;
const REMEMBERED_HASHES = 100_000;
/** Some disks keep times to 2 s, so a newer file can change again and keep its time. */
const SETTLED_MS = 2000;

export interface DiskFile extends Incoming {
  /** It reads the file only if that has changed since it was last read. */
  hash(): Promise<string>;
}

export interface DiskListing {
  files: DiskFile[];
  /** A folder's path ends in a slash. */
  skipped: Skipped[];
}

interface Options extends Task {
  /** Tells this folder from others. */
  id: string;
  /** Listed even if they are ignored. */
  tracked: readonly string[];
  /** Git's objects are many, and only needed when its branches have moved. */
  withObjects: boolean;
}

/** By folder, path, size and time. */
const hashes = new Map<string, string>();

export async function listDisk(
  root: FileSystemDirectoryHandle,
  { id, tracked, withObjects, signal, onProgress }: Options,
): Promise<DiskListing> {
  const listing: DiskListing = { files: [], skipped: [] };
  const wanted = new Set(tracked.flatMap((path) => [...foldersAbove(path), path]));
  const rules = new ProjectRules();
  const own = { files: 0, bytes: 0 };

  async function take(path: string, handle: FileSystemFileHandle): Promise<void> {
    if (holdsSecrets(path)) {
      const read = async () => new Uint8Array(await (await handle.getFile()).arrayBuffer());
      const standIn = await standInFor({ path, read });
      if (standIn) listing.files.push({ ...standIn, hash: () => standIn.read().then(hashOf) });
      // So it is never written to, even with a stand-in.
      throw new Error(SECRET);
    }
    const file = await handle.getFile();
    checkFileSize(path, file.size);
    listing.files.push(diskFile(`${id} ${path} ${file.size} ${file.lastModified}`, path, file));
    if (!isGitPath(path))
      Object.assign(own, { files: own.files + 1, bytes: own.bytes + file.size });
  }

  async function visit(folder: FileSystemDirectoryHandle, prefix: string): Promise<void> {
    const entries = await entriesOf(folder);
    const gitignore = entries.get(".gitignore");
    if (gitignore?.kind === "file")
      rules.add(prefix, new Uint8Array(await (await gitignore.getFile()).arrayBuffer()));
    const visits = [...entries].map(async ([name, handle]) => {
      const path = prefix + name;
      const spelled = handle.kind === "file" ? path : `${path}/`;
      if (LITTER.test(name) || (!withObjects && `/${path}`.endsWith("/.git/objects"))) return;
      try {
        const isWanted = wanted.has(path) || name === ".npmrc";
        const cause = isWanted ? undefined : rules.firstLeftOut(spelled);
        if (cause) throw new Error(cause.reason);
        if (filePath(path) !== path) throw new Error("The workspace cannot hold its name.");
        await (handle.kind === "file" ? take(path, handle) : visit(handle, spelled));
      } catch (error) {
        listing.skipped.push({ path: spelled, reason: messageOf(error) });
      }
      signal?.throwIfAborted();
      checkImportSize(own.files, own.bytes);
      onProgress?.(listing.files.length);
    });
    await Promise.all(visits);
  }

  await visit(root, "").catch((cause: unknown) => {
    if (!(cause instanceof DOMException) || signal?.aborted) throw cause;
    const message = `The folder ${root.name} cannot be read. It may have been moved, so open it again.`;
    throw new Failure("folder_unreadable", message, { cause });
  });
  if (withObjects) listing.skipped.push(...(await hiddenIn(root, listing)));
  for (const list of [listing.files, listing.skipped])
    list.sort((a, b) => (a.path < b.path ? -1 : 1));
  return listing;
}

/** Why a path was not read, if it or a folder above it was skipped. */
export const causeOf = (path: string, skipped: readonly Skipped[]): Skipped | undefined =>
  skipped.find(
    (each) => each.path === path || (each.path.endsWith("/") && path.startsWith(each.path)),
  );

/** Chromium lists no link, and no name such as "aux.js" or "a.url". Git's index tells of them. */
async function hiddenIn(
  root: FileSystemDirectoryHandle,
  { files, skipped }: DiskListing,
): Promise<Skipped[]> {
  const listed = new Set(files.map(({ path }) => path));
  const isRefused = (name: string): Promise<boolean> =>
    root.getFileHandle(name).then(
      () => false,
      (error: unknown) => error instanceof TypeError,
    );
  const hidden: Skipped[] = [];
  for (const index of files.filter(({ path }) => `/${path}`.endsWith("/.git/index")))
    for (const entry of await index
      .read()
      .then(readIndex)
      .catch(() => [])) {
      const path = index.path.slice(0, -".git/index".length) + entry.path.normalize();
      if (listed.has(path) || causeOf(path, skipped)) continue;
      if (entry.mode === LINK) hidden.push({ path, reason: "The browser does not show links." });
      else if ((await Promise.all(path.split("/").map(isRefused))).includes(true))
        hidden.push({ path, reason: "The browser does not allow its name." });
    }
  return hidden;
}

export type Handle = FileSystemFileHandle | FileSystemDirectoryHandle;

/** By their exact names. Asking for one by name would also find "A.js" for "a.js", on some disks. */
export async function entriesOf(folder: FileSystemDirectoryHandle): Promise<Map<string, Handle>> {
  const entries = new Map<string, Handle>();
  for await (const handle of folder.values())
    entries.set(handle.name.normalize(), handle as Handle);
  return entries;
}

function diskFile(stamp: string, path: string, file: File): DiskFile {
  let hash = hashes.get(stamp);
  const isSettled = Date.now() - file.lastModified > SETTLED_MS;
  async function read(): Promise<Uint8Array<ArrayBuffer>> {
    const bytes = new Uint8Array(await file.arrayBuffer());
    hash ??= await hashOf(bytes);
    if (hashes.size >= REMEMBERED_HASHES) hashes.clear();
    if (isSettled) hashes.set(stamp, hash);
    return bytes;
  }
  return {
    path,
    size: file.size,
    read,
    hash: async () => hash ?? (await read().then(() => hash as string)),
  };
}
