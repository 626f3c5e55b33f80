// Which of a project's files are left out when it is brought in.

import ignore, { type Ignore } from "ignore";
import { isGitPath } from "../git/paths";
import { foldersAbove } from "../paths";
import { isSecretPath } from "../secrets";
import type { Skipped } from "./incoming";

export const PACKAGES = /(^|\/)node_modules$/;
export const IN_PACKAGE = /(^|\/)node_modules\//;
export const SECRET = "Its name says that it holds secrets.";

/** A package's own test keys are no secret. */
export const holdsSecrets = (path: string): boolean =>
  isSecretPath(path) && !IN_PACKAGE.test(path) && !isGitPath(path);

/** A folder's path ends in a slash, and the top folder's is empty. */
export class ProjectRules {
  readonly #byFolder = new Map<string, Ignore>();

  add(folder: string, gitignore: Uint8Array | undefined): void {
    const text = new TextDecoder().decode(gitignore);
    this.#byFolder.set(folder, ignore({ ignorecase: false, allowRelativePaths: true }).add(text));
  }

  /** The outermost folder that keeps a path out, or else the path itself. */
  firstLeftOut(path: string): Skipped | undefined {
    for (const part of [...foldersAbove(path).map((folder) => `${folder}/`), path]) {
      if (isGitPath(part)) break;
      if (this.#isIgnored(part)) return { path: part, reason: "A .gitignore names it." };
      // A rule such as "dist" is about the project, and would break the packages that it uses.
      if (PACKAGES.test(part.slice(0, -1))) break;
    }
    return undefined;
  }

  /** As in git, the nearest .gitignore that has a say decides. */
  #isIgnored(path: string): boolean {
    const folders = foldersAbove(path.replace(/\/$/, "")).map((folder) => `${folder}/`);
    for (const folder of ["", ...folders].reverse()) {
      const { ignored, unignored } =
        this.#byFolder.get(folder)?.test(path.slice(folder.length)) ?? {};
      if (ignored || unignored) return ignored === true;
    }
    return false;
  }
}
