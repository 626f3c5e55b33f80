// What a file tree's buttons do, as changes to a snapshot. None of them overwrites anything.
import { Failure } from "../base/failure";
import { filePath, folderPath } from "./paths";
import type { Changes, ListedFile, Snapshot } from "./snapshot";

export async function creation(files: Snapshot, path: string): Promise<Changes> {
  if (path.endsWith("/")) {
    throw new Failure("bad_path", `A folder is made with its first file, such as ${path}notes.md.`);
  }
  await checkFree(files, path);
  return { [filePath(path)]: "" };
}

/** Of a file, or of a folder and all that it holds. */
export async function removal(files: Snapshot, path: string): Promise<Changes> {
  return Object.fromEntries((await filesAt(files, path)).map((file) => [file.path, null]));
}

export async function move(files: Snapshot, from: string, to: string): Promise<Changes> {
  await checkFree(files, to);
  const moved = (await filesAt(files, from)).map(({ path, ...file }) => [
    filePath(to) + path.slice(from.length),
    file,
  ]);
  return { ...(await removal(files, from)), ...Object.fromEntries(moved) };
}

/** The file at `path`, or else the files under it, with git's data. */
export async function filesAt(files: Snapshot, givenPath: string): Promise<ListedFile[]> {
  const path = folderPath(givenPath);
  const inside = await files.listAll(path);
  return inside.length > 0 || path === "" ? inside : [{ path, ...(await files.require(path)) }];
}

async function checkFree(files: Snapshot, path: string): Promise<void> {
  if (await files.has(path)) throw new Failure("exists", `${filePath(path)} already exists.`);
}
