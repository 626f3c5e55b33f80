import type { Package } from "resolve.exports";
import { messageOf } from "../../../base/failure";
import { WORKSPACE_ROOT } from "../../../workspace/paths";
import { type CompilerOptions, compilerOptionsIn } from "../../../workspace/tsconfig";
import { type Content, type FileTree, parentOf } from "../../file-tree";
import { GuestError } from "./guest-error";

export type Manifest = Package & { type?: unknown };

const manifests = new WeakMap<Uint8Array, Manifest>();

const isInWorkspace = (path: string) => `${path}/`.startsWith(`${WORKSPACE_ROOT}/`);

/** Here and below, paths are absolute and normal. */
export function contentAt(tree: FileTree, path: string): Content {
  return isInWorkspace(path) ? tree.get(path.slice(WORKSPACE_ROOT.length + 1).normalize()) : null;
}

/** A folder and those above it, as far as the workspace's root. */
export function foldersUp(folder: string): string[] {
  return isInWorkspace(folder) ? [folder, ...foldersUp(parentOf(folder))] : [];
}

export function manifestIn(tree: FileTree, folder: string): Manifest | undefined {
  const path = `${folder}/package.json`;
  const bytes = contentAt(tree, path);
  if (!(bytes instanceof Uint8Array)) return undefined;
  try {
    if (!manifests.has(bytes))
      manifests.set(bytes, { ...JSON.parse(new TextDecoder().decode(bytes)) });
    return manifests.get(bytes);
  } catch (error) {
    const message = `${path} is not valid JSON: ${messageOf(error)}`;
    throw new GuestError(message, { code: "ERR_INVALID_PACKAGE_CONFIG" });
  }
}

export function compilerOptions(tree: FileTree, folder: string): CompilerOptions {
  if (!isInWorkspace(folder)) return {};
  return compilerOptionsIn((path) => {
    const content = contentAt(tree, path);
    return content instanceof Uint8Array ? content : undefined;
  }, folder);
}

/** The package that a folder belongs to. */
export function nearestPackage(tree: FileTree, start: string) {
  for (const folder of foldersUp(start)) {
    if (folder.endsWith("/node_modules")) break;
    const manifest = manifestIn(tree, folder);
    if (manifest) return { folder, manifest };
  }
  return undefined;
}
