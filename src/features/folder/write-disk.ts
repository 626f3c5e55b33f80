// The only code in a page that changes the user's folder. It never writes into .git.
import { messageOf } from "../../base/failure";
import type { Task } from "../../base/pace";
import { mayBeGit } from "../../workspace/git/paths";
import { hashOf, type ReadObject } from "../../workspace/objects";
import { foldersAbove } from "../../workspace/paths";
import type { Skipped } from "../../workspace/transfer/incoming";
import type { Difference } from "../../workspace/tree";
import { entriesOf } from "./read-disk";

type Folder = FileSystemDirectoryHandle;

/** By the name of the browser's error. */
const REFUSALS: Record<string, string> = {
  NotFoundError: "Its path has a link, which the browser does not follow, or is gone.",
  NoModificationAllowedError: "It is read-only, or another program has it open.",
  TypeError: "The browser does not allow its name.",
};

/**
 * Each file must still be as `before` says. Gives those that were not changed.
 * `blocked` are the changes that are not even tried.
 */
export async function writeDisk(
  root: Folder,
  differences: readonly Difference[],
  blocked: readonly Difference[],
  read: ReadObject,
  { onProgress }: Task,
): Promise<Skipped[]> {
  const skipped: Skipped[] = [];
  const unwritten = new Set(blocked.map(({ after }) => after?.hash));
  const ordered = inOrder(differences);
  for (const [done, difference] of ordered.entries()) {
    onProgress?.(done, ordered.length);
    const { path, before, after } = difference;
    try {
      if (!after && unwritten.has(before?.hash))
        throw new Error("It was moved, and stays until its new place can be written.");
      await change(root, path.split("/"), difference, read);
    } catch (error) {
      if (after) unwritten.add(after.hash);
      skipped.push({ path, reason: REFUSALS[Object(error).name] ?? messageOf(error) });
    }
  }
  return skipped;
}

/** Removals come last, so that a write that is cut short loses nothing, unless they free a name. */
function inOrder(differences: readonly Difference[]): Difference[] {
  const placesOf = ({ path }: Difference) => [...foldersAbove(path).map((up) => `${up}/`), path];
  const keyOf = (place: string): string => place.toLowerCase().replace(/\/$/, "");
  const writes = differences.filter(({ after }) => after);
  const needed = new Map(writes.flatMap(placesOf).map((place) => [keyOf(place), place]));
  const { first = [], last = [] } = Object.groupBy(
    differences.filter(({ after }) => !after),
    (removal) =>
      placesOf(removal).some((place) => (needed.get(keyOf(place)) ?? place) !== place)
        ? "first"
        : "last",
  );
  return [...first, ...writes, ...last];
}

async function change(
  folder: Folder,
  [given = "", ...rest]: string[],
  difference: Difference,
  read: ReadObject,
): Promise<void> {
  const { before, after } = difference;
  if (mayBeGit(given)) throw new Error("It would be git's own data.");
  // Some disks keep a name in another Unicode form.
  const name = /^[ -~]*$/.test(given)
    ? given
    : ((await entriesOf(folder)).get(given)?.name ?? given);
  if (rest.length > 0) {
    const inner = await folder.getDirectoryHandle(name, { create: !before });
    await change(inner, rest, difference, read);
    // It fails if the folder has what the browser does not list, such as a link.
    if (!after && (await inner.keys().next()).done) await folder.removeEntry(name).catch(() => {});
    return;
  }

  const current = await folder.getFileHandle(name).catch((error: DOMException) => {
    if (error.name !== "NotFoundError") throw error;
  });
  const bytes = current && new Uint8Array(await (await current.getFile()).arrayBuffer());
  if ((bytes && (await hashOf(bytes))) !== before?.hash)
    throw new Error(before ? "It has changed on disk meanwhile." : "Another file is there.");
  if (!after) return folder.removeEntry(name);

  const content = (await read(after.hash)).slice();
  const file = current ?? (await folder.getFileHandle(name, { create: true }));
  try {
    // The old file stays until the stream is closed.
    await new Blob([content]).stream().pipeTo(await file.createWritable());
  } catch (error) {
    if (!current && (await file.getFile()).size === 0) await folder.removeEntry(name);
    throw error;
  }
}
