// What a person means by bringing in a project: its own files, without their wrapping.
import ignore, { type Ignore } from "ignore";
import { pacer } from "../../base/pace";
import { foldersAbove } from "../paths";
import { isSecretPath } from "../secrets";
import type { Incoming, Listing, Skipped } from "./incoming";

export interface Project extends Listing {
  /** The one folder that everything was in. No path has it any more. */
  topFolder?: string;
  /** The files of each `node_modules` that a .gitignore names. The user may want them after all. */
  packages: Listing;
  /** Those that are secrets by their names, ignored or not. The user may want them too. */
  secrets: Listing;
}

const PACKAGES = /(^|\/)node_modules$/;
const IN_PACKAGE = /(^|\/)node_modules\//;
const SECRET = "Its name says that it holds secrets.";

export async function asProject(listing: Listing, signal?: AbortSignal): Promise<Project> {
  const topFolder = topFolderOf(listing.files);
  const strip = <Item extends { path: string }>(item: Item): Item =>
    topFolder && item.path.startsWith(`${topFolder}/`)
      ? { ...item, path: item.path.slice(topFolder.length + 1) }
      : item;
  const all = listing.files.map(strip);
  const isIgnored = await ignoreRules(all);
  const pace = pacer(signal);

  const project: Project = {
    topFolder,
    files: [],
    skipped: listing.skipped.map(strip),
    packages: { files: [], skipped: [] },
    secrets: { files: [], skipped: [] },
  };
  const listed = new Set<string>();
  for (const file of all) {
    await pace();
    const cause = firstLeftOut(file.path, isIgnored);
    // A package's own test keys are no secret, and the rest of an ignored folder is not offered.
    if (isSecretPath(file.path) && !cause?.path.endsWith("/") && !IN_PACKAGE.test(file.path)) {
      project.secrets.files.push(file);
      project.secrets.skipped.push({ path: file.path, reason: SECRET });
      continue;
    }
    const isPackage = cause !== undefined && PACKAGES.test(cause.path.slice(0, -1));
    if (!cause) project.files.push(file);
    else if (isPackage) project.packages.files.push(file);
    if (cause && !listed.has(cause.path)) {
      listed.add(cause.path);
      (isPackage ? project.packages : project).skipped.push(cause);
    }
  }
  return project;
}

function topFolderOf(files: readonly Incoming[]): string | undefined {
  const [top] = foldersAbove(files[0]?.path ?? "");
  const wrapsAll =
    top && !PACKAGES.test(top) && files.every(({ path }) => path.startsWith(`${top}/`));
  return wrapsAll ? top : undefined;
}

/** The outermost folder that keeps a file out, or else the file itself. */
function firstLeftOut(path: string, isIgnored: (path: string) => boolean): Skipped | undefined {
  for (const part of [...foldersAbove(path).map((folder) => `${folder}/`), path]) {
    if (/(^|\/)\.git\/?$/.test(part)) return { path: part, reason: "It is git's own data." };
    if (isIgnored(part)) return { path: part, reason: "A .gitignore names it." };
    // A rule such as "dist" is about the project, and would break the packages that it uses.
    if (PACKAGES.test(part.slice(0, -1))) break;
  }
  return undefined;
}

/** As in git, the nearest .gitignore that has a say decides. A folder's path ends in a slash. */
async function ignoreRules(files: readonly Incoming[]): Promise<(path: string) => boolean> {
  const rules = new Map<string, Ignore>();
  for (const { path, read } of files) {
    const [, folder] = /^(.*\/|)\.gitignore$/.exec(path) ?? [];
    if (folder === undefined || IN_PACKAGE.test(folder)) continue;
    // One that is damaged is listed as skipped when the files are read.
    const text = new TextDecoder().decode(await read().catch(() => undefined));
    rules.set(folder, ignore({ ignorecase: false, allowRelativePaths: true }).add(text));
  }
  return (path) => {
    const folders = foldersAbove(path.replace(/\/$/, "")).map((folder) => `${folder}/`);
    for (const folder of ["", ...folders].reverse()) {
      const { ignored, unignored } = rules.get(folder)?.test(path.slice(folder.length)) ?? {};
      if (ignored || unignored) return ignored === true;
    }
    return false;
  };
}
