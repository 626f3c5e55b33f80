// The only code in a page that changes the user's folder. It never writes into .git.
import { messageOf } from "../../base/failure";
import type { Task } from "../../base/pace";
import { mayBeGit } from "../../workspace/git/paths";
import { hashOf, type ReadObject } from "../../workspace/objects";
import type { Skipped } from "../../workspace/transfer/incoming";
import type { Difference } from "../../workspace/tree";
import { entriesOf } from "./read-disk";

type Folder = FileSystemDirectoryHandle;

/** Each file must still be as `before` says. Gives those that were not changed. */
export async function writeDisk(
  root: Folder,
  differences: readonly Difference[],
  read: ReadObject,
  { onProgress }: Task,
): Promise<Skipped[]> {
  const skipped: Skipped[] = [];
  // Removals come first, since a new file may need the name of an old file or folder.
  const ordered = differences.toSorted(
    (a, b) => Number(Boolean(a.after)) - Number(Boolean(b.after)),
  );
  for (const [done, difference] of ordered.entries()) {
    onProgress?.(done, ordered.length);
    await change(root, difference.path.split("/"), difference, read).catch((error: unknown) =>
      skipped.push({ path: difference.path, reason: messageOf(error) }),
    );
  }
  return skipped;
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
    if (!after && (await inner.keys().next()).done) await folder.removeEntry(name);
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
  // The old file stays until the stream is closed.
  const stream = await (
    current ?? (await folder.getFileHandle(name, { create: true }))
  ).createWritable();
  await new Blob([content]).stream().pipeTo(stream);
}
