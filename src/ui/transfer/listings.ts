// Lists what is in a source. The first screen does without this.
import type { Task } from "../../base/pace";
import { isGitPath } from "../../workspace/git/paths";
import { isSecretPath } from "../../workspace/secrets";
import { excessOf, type Incoming, type Listing, vet } from "../../workspace/transfer/incoming";

const SECRET =
  "Its name says that it holds secrets, so it was left out. If it holds none, rename it.";

/** For memory, which reaches every conversation, so secrets are left out. */
export async function listingOf(
  source: File | { list(task: Task): Promise<Listing> },
  task: Task,
): Promise<Listing> {
  const { files, skipped } = await (source instanceof File
    ? vet([incoming(source.name, source)])
    : source.list(task));
  const secrets = files.filter(({ path }) => isSecretPath(path));
  return {
    files: files.filter(({ path }) => !isSecretPath(path) && !isGitPath(path)),
    skipped: [...skipped, ...secrets.map(({ path }) => ({ path, reason: SECRET }))],
  };
}

/** The user is asked about any names that `encoding` does not settle. */
export async function listZipFile(file: File, task: Task, encoding = "cp437"): Promise<Listing> {
  const { listZip } = await import("../../workspace/transfer/read-zip");
  // Its .git may be what is too large, and then the rest can still come in.
  const zip = excessOf(0, file.size) ? file : new Uint8Array(await file.arrayBuffer());
  return listZip(zip, task, encoding);
}

export function listFiles(files: File[], { signal }: Task): Promise<Listing> {
  return vet(
    files.map((file) => incoming(file.webkitRelativePath, file)),
    signal,
  );
}

export async function listFolder(
  top: FileSystemEntry,
  { signal, onProgress }: Task,
): Promise<Listing> {
  const found: (Incoming & { problem?: string })[] = [];
  async function visit(entry: FileSystemEntry): Promise<void> {
    signal?.throwIfAborted();
    const path = entry.fullPath.slice(1);
    const unread = (problem: string): number =>
      found.push({ ...incoming(path, new Blob()), problem });
    try {
      if (entry.isFile)
        found.push(
          incoming(
            path,
            await new Promise<File>((resolve, reject) =>
              (entry as FileSystemFileEntry).file(resolve, reject),
            ),
          ),
        );
      else {
        // A reader gives a hundred entries at a time.
        const reader = (entry as FileSystemDirectoryEntry).createReader();
        const next = (): Promise<FileSystemEntry[]> =>
          new Promise((resolve, reject) => reader.readEntries(resolve, reject));
        for (let batch = await next(); batch.length > 0; batch = await next())
          await Promise.all(batch.map(visit));
        onProgress?.(found.length);
      }
    } catch {
      signal?.throwIfAborted();
      unread("The browser could not read it.");
    }
  }
  await visit(top);
  return vet(found, signal);
}

function incoming(path: string, file: Blob): Incoming {
  return { path, size: file.size, read: async () => new Uint8Array(await file.arrayBuffer()) };
}
