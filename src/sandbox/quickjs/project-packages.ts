// The packages of every project in a sandbox's files.
import { isLockFile, LOCK_FILES, NPM_MARK } from "../../packages/names";
import type { Mount } from "../../packages/pack";
import type { Packages } from "../../packages/packages";
import type { Change, FileTree } from "../file-tree";

export class ProjectPackages {
  /** The folders that have a lock file, each with its last slash. */
  readonly #locks = new Set<string>();
  #parts: unknown[] = [];
  #mounts: readonly Mount[] = [];

  constructor(private readonly packages: Packages | undefined) {}

  notice(changes: readonly Change[]): void {
    for (const [path] of changes) if (isLockFile(path)) this.#locks.add(path.replace(/[^/]+$/, ""));
  }

  /** The very same list, for as long as nothing changes. */
  async mountsIn(tree: FileTree): Promise<readonly Mount[]> {
    const projects: [string, readonly Mount[]][] = [];
    for (const folder of this.#locks) {
      const lock = LOCK_FILES.map((name) => tree.get(folder + name)).find(Boolean);
      if (!(lock instanceof Uint8Array)) this.#locks.delete(folder);
      else if (this.packages && !tree.get(folder + NPM_MARK))
        projects.push([folder, await this.packages.mounts(lock)]);
    }
    const parts = projects.flat();
    if (parts.length !== this.#parts.length || parts.some((part, at) => part !== this.#parts[at])) {
      this.#parts = parts;
      this.#mounts = projects.flatMap(([folder, mounts]) =>
        mounts.map((mount) => ({ ...mount, path: folder + mount.path })),
      );
    }
    return this.#mounts;
  }
}
