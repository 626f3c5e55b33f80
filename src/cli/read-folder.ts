// Lists a folder on disk by the rules of the app's import. It follows no link.

import { type Dirent, lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../base/failure";
import { pacer } from "../base/pace";
import { checkFileSize } from "../workspace/files";
import { isGitPath } from "../workspace/git/paths";
import { filePath } from "../workspace/paths";
import { screenHistory } from "../workspace/transfer/history-secrets";
import { checkImportSize, type Listing } from "../workspace/transfer/incoming";
import { standInFor } from "../workspace/transfer/npm-settings";
import { holdsSecrets, PACKAGES, ProjectRules, SECRET } from "../workspace/transfer/project-rules";

export interface Folder extends Listing {
  root: string;
  /** The name on disk of each file and folder, by its workspace path, which is normalized. */
  names: Map<string, string>;
}

interface Options {
  /** Takes `node_modules` even where a .gitignore names it. */
  withPackages: boolean;
  /** Takes git's history even if it holds secrets. */
  withHistory?: boolean;
  signal: AbortSignal;
}

/** An ignored folder is not entered, and the listing fails as soon as it is too large to import. */
export async function readFolder(
  root: string,
  { withPackages, withHistory, signal }: Options,
): Promise<Folder> {
  const folder: Folder = { root, files: [], skipped: [], names: new Map() };
  const rules = new ProjectRules();
  const pace = pacer(signal);
  let [count, bytes] = [0, 0];

  function whyLeftOut(path: string, entry: Dirent): string | undefined {
    const cause = rules.firstLeftOut(path);
    const isWanted = withPackages && cause && PACKAGES.test(cause.path.slice(0, -1));
    if (cause && !isWanted) return cause.reason;
    if (entry.isSymbolicLink()) return "It is a symbolic link.";
    if (entry.name.includes("\\")) return "Its name has a backslash.";
    if (folder.names.has(filePath(path.replace(/\/$/, "")))) return "Another has the same name.";
    if (entry.isDirectory()) return undefined;
    if (!entry.isFile()) return "It is not a regular file.";
    return holdsSecrets(path) ? SECRET : undefined;
  }

  function list(onDisk: string, prefix: string): Dirent[] {
    const entries = readdirSync(onDisk, { withFileTypes: true });
    if (entries.some((entry) => entry.name === ".gitignore" && entry.isFile()))
      rules.add(prefix, readFileSync(join(onDisk, ".gitignore")));
    return entries;
  }

  const pending = [{ onDisk: root, prefix: "", entries: list(root, "") }];
  for (const parent of pending) {
    for (const entry of parent.entries) {
      await pace();
      const onDisk = join(parent.onDisk, entry.name);
      const path = parent.prefix + entry.name.normalize("NFC");
      const listed = entry.isDirectory() ? `${path}/` : path;
      const read = async () => new Uint8Array(readFileSync(onDisk));
      try {
        const reason = whyLeftOut(listed, entry);
        if (reason) throw new Error(reason);
        if (entry.isDirectory()) {
          pending.push({ onDisk, prefix: listed, entries: list(onDisk, listed) });
        } else {
          const { size } = lstatSync(onDisk);
          checkFileSize(path, size);
          folder.files.push({ path, size, read });
          // A repository that is too large is left out later, and the rest still comes in.
          if (!isGitPath(path)) [count, bytes] = [count + 1, bytes + size];
        }
        folder.names.set(path, entry.name);
      } catch (error) {
        folder.skipped.push({ path: listed, reason: messageOf(error) });
        const standIn = entry.isFile() && (await standInFor({ path, read }));
        if (standIn) folder.files.push(standIn);
      }
      checkImportSize(count, bytes);
    }
  }
  const { files, held } = await screenHistory(folder.files, signal);
  if (withHistory) return { ...folder, files: [...files, ...held.files] };
  for (const { path, reason } of held.skipped)
    folder.skipped.unshift({ path, reason: `${reason} To take it, add --secret-history.` });
  return { ...folder, files };
}
