import { Failure } from "../../base/failure";
import { pacer, type Task } from "../../base/pace";
import { joinBytes } from "../../base/streams";
import { isCarried, isGitPath, splitGitPath } from "../git/paths";
import type { Snapshot } from "../snapshot";
import { cleaned } from "./repositories";
import { ZipWriter } from "./zip-writer";

/** More would need the zip64 extension, which not every program reads. */
const MAX_FILES = 65_534;
const READ_AHEAD = 32;

export async function writeZip(
  snapshot: Snapshot,
  { signal, onProgress }: Task = {},
): Promise<Uint8Array> {
  // No diff shows what the agent writes in .git, so it must not reach real git as a hook or a setting.
  const gitName = (path: string): string | undefined =>
    isGitPath(path) ? splitGitPath(path)[1] : undefined;
  const files = (await snapshot.listAll()).filter(
    ({ path }) => !isGitPath(path) || isCarried(splitGitPath(path)[1]),
  );
  // Git knows a repository by these folders, even if they are empty.
  const folders = files
    .filter(({ path }) => gitName(path) === "HEAD")
    .flatMap(({ path }) => ["objects/", "refs/"].map((name) => splitGitPath(path)[0] + name));
  if (files.length + folders.length > MAX_FILES) {
    throw new Failure(
      "export_too_large",
      `A zip can hold ${MAX_FILES} files, and this workspace has ${files.length}.`,
    );
  }
  const [pace, pieces]: [() => Promise<void>, Uint8Array[]] = [pacer(signal), []];
  const zip = new ZipWriter(async (piece) => void pieces.push(piece), pace);

  for (let first = 0; first < files.length; first += READ_AHEAD) {
    const batch = files
      .slice(first, first + READ_AHEAD)
      .map(async ({ path, hash }) => ({ path, bytes: await snapshot.readObject(hash) }));
    for (const { path, bytes } of await Promise.all(batch))
      await zip.add(path, cleaned(gitName(path) ?? "", bytes));
    onProgress?.(first + batch.length, files.length);
  }
  for (const folder of folders) await zip.add(folder, new Uint8Array());
  await zip.end();
  return joinBytes(pieces, pace);
}
