// The rules for files that come from outside, whether from a zip or a folder.

import { Failure, messageOf } from "../../base/failure";
import { pacer } from "../../base/pace";
import { checkFileSize, MEGABYTE } from "../files";
import { isGitPath } from "../git/paths";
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
  /** Some of a zip's names that are not UTF-8, as they were read. */
  guessedNames?: string[];
}

const MAX_IMPORT_FILES = 50_000;
const MAX_IMPORT_BYTES = 500 * MEGABYTE;

/** A zip with this file is an archive of conversations, and not a project. */
export const MANIFEST_PATH = "fumehood-archive.json";

const MAC_METADATA = /(^|\/)(__MACOSX\/|\.DS_Store$)/;
const UNSAFE = /^\/|^[a-z]:|(^|\/)\.\.(\/|$)/i;

/**
 * The files of an archive of conversations, by their paths in it, or undefined for anything else.
 * One that was unpacked and zipped again may be inside a folder, and have Windows' backslashes.
 */
export function archiveFiles<File extends Incoming>(
  entries: readonly File[],
): Map<string, File> | undefined {
  if (!entries.some(({ path }) => path.endsWith(MANIFEST_PATH))) return undefined;
  const files = entries
    .map((file) => [file.path.replaceAll("\\", "/"), file] as const)
    .filter(([path]) => !MAC_METADATA.test(path));
  const folder = files
    .filter(([path]) => `/${path}`.endsWith(`/${MANIFEST_PATH}`))
    .map(([path]) => path.slice(0, -MANIFEST_PATH.length))
    .sort((a, b) => a.length - b.length)[0];
  if (folder === undefined || !files.every(([path]) => path.startsWith(folder))) return undefined;
  return new Map(files.map(([path, file]) => [path.slice(folder.length), file]));
}

export const totalSize = (files: readonly { size: number }[]): number =>
  files.reduce((sum, { size }) => sum + size, 0);

/** How many of a project's own files came in. */
export function countAdded(files: readonly Incoming[], unread: readonly Skipped[]): number {
  const failed = new Set(unread.map(({ path }) => path));
  return files.filter(({ path }) => !isGitPath(path) && !failed.has(path)).length;
}

export const excessOf = (files: number, bytes: number): string | false =>
  (files > MAX_IMPORT_FILES && `more than ${MAX_IMPORT_FILES.toLocaleString("en")} files`) ||
  (bytes > MAX_IMPORT_BYTES && `more than ${MAX_IMPORT_BYTES / MEGABYTE} MB unpacked`);

export function checkImportSize(files: number, bytes: number): void {
  const excess = excessOf(files, bytes);
  if (excess) {
    throw new Failure(
      "import_too_large",
      `This holds ${excess}, which is the limit. Nothing was added; bring a part of it.`,
    );
  }
}

/** Gives each file its workspace path, and sets aside those that cannot have one. */
export async function vet(
  entries: readonly (Incoming & { problem?: string })[],
  signal?: AbortSignal,
): Promise<Listing> {
  const pace = pacer(signal);
  const files = new Map<string, Incoming>();
  const skipped: Skipped[] = [];
  for (const { problem, ...entry } of entries) {
    await pace();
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
export async function clashes(
  added: readonly string[],
  existing: readonly string[],
): Promise<Skipped[]> {
  const pace = pacer();
  const oldFiles = new Set(existing);
  const [folders, underFile] = [new Set<string>(), new Set<string>()];
  for (const path of [...existing, ...added]) {
    await pace();
    const above = foldersAbove(path);
    if (above.some((folder) => oldFiles.has(folder))) underFile.add(path);
    else for (const folder of above) folders.add(folder);
  }
  return added
    .filter((path) => underFile.has(path) || folders.has(path))
    .map((path) => ({ path, reason: "A file and a folder would have the same name." }));
}
