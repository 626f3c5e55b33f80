// The packages of every project in a sandbox's files.
import { isLockFile, LOCK_FILE, NPM_MARK } from "../../packages/names";
import type { Mount } from "../../packages/pack";
import type { Packages } from "../../packages/packages";
import type { Change, FileTree } from "./file-tree";

export class ProjectPackages {
  readonly #locks = new Set<string>();
  #parts: unknown[] = [];
  #mounts: readonly Mount[] = [];

  constructor(private readonly packages: Packages | undefined) {}

  notice(changes: readonly Change[]): void {
    for (const [path] of changes) if (isLockFile(path)) this.#locks.add(path);
  }

  /** The very same list, for as long as nothing changes. */
  async mountsIn(tree: FileTree): Promise<readonly Mount[]> {
    const projects: [string, readonly Mount[]][] = [];
    for (const path of this.#locks) {
      const [lock, folder] = [tree.get(path), path.slice(0, -LOCK_FILE.length)];
      if (!(lock instanceof Uint8Array)) this.#locks.delete(path);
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
