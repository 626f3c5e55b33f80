import { filesAt } from "../workspace/file-operations";
import { isGitPath } from "../workspace/git/paths";
import { folderPath } from "../workspace/paths";
import type { ListedFile, Snapshot } from "../workspace/snapshot";

/** The file at `path` or the files under it. Packages would drown the rest, so they are set apart. */
export async function filesUnder(
  files: Snapshot,
  givenPath: string,
): Promise<{ own: ListedFile[]; packageFolders: string[] }> {
  const path = folderPath(givenPath);
  const own: ListedFile[] = [];
  const packageFolders = new Set<string>();
  for (const file of await filesAt(files, path)) {
    if (isGitPath(file.path)) continue;
    const [folder] = /^(.*?\/)??node_modules(?=\/)/.exec(file.path.slice(path.length)) ?? [];
    if (folder === undefined) own.push(file);
    else packageFolders.add(path + folder);
  }
  return { own, packageFolders: [...packageFolders] };
}
