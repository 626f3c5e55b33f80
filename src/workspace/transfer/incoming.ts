// The rules for files that come from outside, whether from a zip or a folder.
import { Failure, messageOf } from "../../base/failure";
import { checkFileSize, MEGABYTE } from "../files";
import { filePath, foldersAbove } from "../paths";

/** A file that has been listed, but not yet read. */
export interface Incoming {
  path: string;
  size: number;
  read(): Promise<Uint8Array<ArrayBuffer>>;
}

export interface Skipped {
  path: string;
  reason: string;
}

export interface Listing {
  files: Incoming[];
  skipped: Skipped[];
}

export const MAX_IMPORT_FILES = 50_000;
export const MAX_IMPORT_BYTES = 500 * MEGABYTE;

/** A zip with this file is an archive of conversations, and not a project. */
export const MANIFEST_PATH = "fumehood-archive.json";

const MAC_METADATA = /(^|\/)(__MACOSX\/|\.DS_Store$)/;
const UNSAFE = /^\/|^[a-z]:|(^|\/)\.\.(\/|$)/i;

export const totalSize = (files: readonly { size: number }[]): number =>
  files.reduce((sum, { size }) => sum + size, 0);

export function checkImportSize(files: number, bytes: number): void {
  const excess =
    (files > MAX_IMPORT_FILES && `more than ${MAX_IMPORT_FILES.toLocaleString("en")} files`) ||
    (bytes > MAX_IMPORT_BYTES && `more than ${MAX_IMPORT_BYTES / MEGABYTE} MB unpacked`);
  if (excess) {
    throw new Failure(
      "import_too_large",
      `This holds ${excess}, which is the limit. Nothing was added; bring a part of it.`,
    );
  }
}

/** Gives each file its workspace path, and sets aside those that cannot have one. */
export function vet(entries: readonly (Incoming & { problem?: string })[]): Listing {
  const files = new Map<string, Incoming>();
  const skipped: Skipped[] = [];
  for (const { problem, ...entry } of entries) {
    const name = entry.path.replaceAll("\\", "/");
    if (MAC_METADATA.test(name)) continue;
    try {
      if (UNSAFE.test(name)) throw new Error("Its path is unsafe: it leads outside the workspace.");
      if (problem) throw new Error(problem);
      const path = filePath(name);
      checkFileSize(path, entry.size);
      if (files.has(path))
        skipped.push({ path, reason: "It is a duplicate: a later entry has the same name." });
      files.set(path, { ...entry, path });
    } catch (error) {
      skipped.push({ path: entry.path, reason: messageOf(error) });
    }
  }
  return { files: [...files.values()], skipped };
}

/** The new paths that would make one name both a file and a folder. */
export function clashes(added: readonly string[], existing: readonly string[]): Skipped[] {
  const oldFiles = new Set(existing);
  const usable = added.filter((path) => !foldersAbove(path).some((folder) => oldFiles.has(folder)));
  const folders = new Set([...existing, ...usable].flatMap(foldersAbove));
  const fitting = new Set(usable.filter((path) => !folders.has(path)));
  return added
    .filter((path) => !fitting.has(path))
    .map((path) => ({ path, reason: "A file and a folder would have the same name." }));
}
