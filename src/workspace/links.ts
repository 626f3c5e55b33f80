import { folderPrefix, WORKSPACE_ROOT } from "./paths";
import type { ListedFile, Snapshot } from "./snapshot";

/** The file that a link in the file `from` names: beside it, or else from the root. Never one on the web. */
export async function linkedFile(
  workspace: Snapshot,
  from: string,
  link: string,
): Promise<ListedFile | undefined> {
  if (/^([a-z][a-z\d+.-]*:|\/\/)/i.test(link)) return undefined;
  const folder = folderPrefix(from);
  const candidates = link.startsWith("/")
    ? [link.replace(`${WORKSPACE_ROOT}/`, "/").slice(1)]
    : [folder + link, link];
  for (const path of candidates) {
    // A path that leads outside the workspace names no file.
    const file = await workspace.stat(path).catch(() => undefined);
    if (file) return { path, ...file };
  }
  return undefined;
}
