// The forms in which a browser hands over files and folders.

import type { Task } from "../../base/pace";
import { isGitPath } from "../../workspace/git/paths";
import { isSecretPath } from "../../workspace/secrets";
import { excessOf, type Incoming, type Listing, vet } from "../../workspace/transfer/incoming";

/** A zip or a folder. */
export interface Bundle {
  name: string;
  zip?: File;
  list(task: Task, encoding?: string): Promise<Listing>;
}

export type Source = File | Bundle;

export const fromFile = (file: File): Source => (/\.zip$/i.test(file.name) ? fromZip(file) : file);

const SECRET =
  "Its name says that it holds secrets, so it was left out. If it holds none, rename it.";

/** For memory, which reaches every conversation, so secrets are left out. */
export async function listingOf(source: Source, task: Task): Promise<Listing> {
  const { files, skipped } = await (source instanceof File
    ? vet([incoming(source.name, source)])
    : source.list(task));
  const secrets = files.filter(({ path }) => isSecretPath(path));
  return {
    files: files.filter(({ path }) => !isSecretPath(path) && !isGitPath(path)),
    skipped: [...skipped, ...secrets.map(({ path }) => ({ path, reason: SECRET }))],
  };
}

export function fromZip(file: File): Bundle {
  return {
    name: file.name,
    zip: file,
    // The user is asked about any names that this does not settle.
    async list(task, encoding = "cp437") {
      const { listZip } = await import("../../workspace/transfer/read-zip");
      // Its .git may be what is too large, and then the rest can still come in.
      const zip = excessOf(0, file.size) ? file : new Uint8Array(await file.arrayBuffer());
      return listZip(zip, task, encoding);
    },
  };
}

/** What an input with `webkitdirectory` gives. */
export function fromFolderInput(files: File[]): Source[] {
  const [name] = files[0]?.webkitRelativePath.split("/") ?? [];
  const list = ({ signal }: Task): Promise<Listing> =>
    vet(
      files.map((file) => incoming(file.webkitRelativePath, file)),
      signal,
    );
  return name ? [{ name, list }] : [];
}

/** Call it during the drop event: its items are gone afterwards. */
export function fromDrop({ items }: DataTransfer): Source[] {
  return [...items].flatMap((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory)
      return { name: entry.name, list: (task: Task) => listFolder(entry, task) };
    return file ? fromFile(file) : [];
  });
}

async function listFolder(top: FileSystemEntry, { signal, onProgress }: Task): Promise<Listing> {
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
