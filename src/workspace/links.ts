import { folderPrefix, WORKSPACE_ROOT } from "./paths";
import type { ListedFile, Snapshot } from "./snapshot";

/** Where a link in the file `from` may lead: beside it, or else from the root. Never to the web. */
export function linkedPaths(from: string, link: string): string[] {
  if (/^([a-z][a-z\d+.-]*:|\/\/)/i.test(link)) return [];
  return link.startsWith("/")
    ? [link.replace(`${WORKSPACE_ROOT}/`, "/").slice(1)]
    : [folderPrefix(from) + link, link];
}

export async function linkedFile(
  workspace: Snapshot,
  from: string,
  link: string,
): Promise<ListedFile | undefined> {
  for (const path of linkedPaths(from, link)) {
    // A path that leads outside the workspace names no file.
    const file = await workspace.stat(path).catch(() => undefined);
    if (file) return { path, ...file };
  }
  return undefined;
}
