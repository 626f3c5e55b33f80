// What a person means by bringing in a project: its own files, without their wrapping.

import { pacer } from "../../base/pace";
import { isGitPath } from "../git/paths";
import { foldersAbove } from "../paths";
import { type SecretHistory, screenHistory } from "./history-secrets";
import type { Incoming, Listing } from "./incoming";
import { standInFor } from "./npm-settings";
import { holdsSecrets, IN_PACKAGE, PACKAGES, ProjectRules, SECRET } from "./project-rules";

export interface Project extends Listing {
  /** The one folder that everything was in. No path has it any more. */
  topFolder?: string;
  /** The files of each `node_modules` that a .gitignore names. The user may want them after all. */
  packages: Listing;
  /** Those that are secrets by their names, ignored or not. The user may want them too. */
  secrets: Listing;
  /** What comes in for those, if they are left out. */
  standIns: Incoming[];
  history: SecretHistory;
}

export async function asProject(listing: Listing, signal?: AbortSignal): Promise<Project> {
  const topFolder = topFolderOf(listing.files);
  const strip = <Item extends { path: string }>(item: Item): Item =>
    topFolder && item.path.startsWith(`${topFolder}/`)
      ? { ...item, path: item.path.slice(topFolder.length + 1) }
      : item;
  const all = listing.files.map(strip);
  const rules = await rulesIn(all);
  const pace = pacer(signal);

  const project: Omit<Project, "history"> = {
    topFolder,
    files: [],
    skipped: listing.skipped.map(strip),
    packages: { files: [], skipped: [] },
    secrets: { files: [], skipped: [] },
    standIns: [],
  };
  const listed = new Set<string>();
  for (const file of all) {
    await pace();
    const cause = rules.firstLeftOut(file.path);
    // The rest of an ignored folder is not offered.
    if (holdsSecrets(file.path) && !cause?.path.endsWith("/")) {
      project.secrets.files.push(file);
      project.secrets.skipped.push({ path: file.path, reason: SECRET });
      const standIn = await standInFor(file);
      if (standIn) project.standIns.push(standIn);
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
  const { files, held } = await screenHistory(project.files, signal);
  return { ...project, files, history: held };
}

function topFolderOf(files: readonly Incoming[]): string | undefined {
  const [top] = foldersAbove(files[0]?.path ?? "");
  const wrapsAll =
    top &&
    !PACKAGES.test(top) &&
    !isGitPath(top) &&
    files.every(({ path }) => path.startsWith(`${top}/`));
  return wrapsAll ? top : undefined;
}

async function rulesIn(files: readonly Incoming[]): Promise<ProjectRules> {
  const rules = new ProjectRules();
  for (const { path, read } of files) {
    const [, folder] = /^(.*\/|)\.gitignore$/.exec(path) ?? [];
    // One that is damaged is listed as skipped when the files are read.
    if (folder !== undefined && !IN_PACKAGE.test(folder))
      rules.add(folder, await read().catch(() => undefined));
  }
  return rules;
}
