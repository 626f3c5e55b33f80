// The harness's side of packages. A snapshot holds only package.json and package-lock.json, and
// node_modules is what that lock file names in the cache. Python's are those of pip-lock.txt.
import usualRegistry from "virtual:npm-registry";
import { Failure, loadFailure } from "../base/failure";
import { Listeners } from "../base/listeners";
import type { PackageCache } from "../storage/packages";
import { filePath } from "../workspace/paths";
import type { Snapshot } from "../workspace/snapshot";
import type { PackageSources } from "./api";
import type { Installation, InstallRequest, InstallTask } from "./npm/install";
import type { Installed, InstalledFiles } from "./npm/installed";
import type { Mount } from "./pack";
import type { FetchTask, PythonPackages } from "./python/api";
import type { PipRequest, PipResult } from "./python/pip-request";
import type { Python } from "./python/python-packages";

export const USUAL_REGISTRY: string = usualRegistry;

const notLoaded = (cause: unknown): never => {
  throw loadFailure(cause);
};

export class Packages {
  /** An install that finds its lock file complete changes no snapshot. */
  readonly onInstall = new Listeners();
  #installed?: Installed;
  #python?: Python;

  constructor(
    private readonly cache: PackageCache,
    private readonly sources: () => PackageSources | undefined,
  ) {}

  /** Changes only the cache. The caller writes the two files that it gives. */
  async install(request: InstallRequest, task: InstallTask): Promise<Installation> {
    const { npm, ask } = this.sources() ?? {};
    if (!npm) {
      const message = "Installing is off here. An application turns it on with `packages`.";
      throw new Failure("packages_off", message);
    }
    const { install } = await import("./npm/install").catch(notLoaded);
    const address = npm === true ? USUAL_REGISTRY : npm;
    const done = await install(request, { ...task, address, ask, cache: this.cache });
    this.onInstall.emit();
    return done;
  }

  /** What a lock file has installed, by paths from its folder. The same lock gives the same list. */
  async mounts(lock: Uint8Array): Promise<readonly Mount[]> {
    return (await this.#load()).mounts(lock);
  }

  /** For readers outside a sandbox. */
  filesOf(snapshot: Snapshot): InstalledFiles {
    let files: Promise<InstalledFiles> | undefined;
    const filesFor = async (path: string): Promise<InstalledFiles | undefined> => {
      if (!path.includes("node_modules/")) return undefined;
      files ??= this.#load().then((installed) => installed.filesOf(snapshot));
      return files;
    };
    return {
      read: async (path) => (await filesFor(path))?.read(path),
      stat: async (path) => (await filesFor(path))?.stat(path),
    };
  }

  python(): Promise<PythonPackages> {
    return this.#loadPython();
  }

  /** Changes only the cache. The caller writes the lock file that it gives. */
  async pip(request: PipRequest, task: FetchTask): Promise<PipResult> {
    return (await this.#loadPython()).pip(request, task);
  }

  async clear(): Promise<void> {
    await this.cache.clear();
    this.#installed = undefined;
    this.#python?.forget();
  }

  async #loadPython(): Promise<Python> {
    if (this.#python) return this.#python;
    const { openPython } = await import("./python").catch(notLoaded);
    this.#python ??= openPython(this.cache, this.sources);
    return this.#python;
  }

  async #load(): Promise<Installed> {
    const { Installed } = await import("./npm/installed").catch(notLoaded);
    this.#installed ??= new Installed(this.cache);
    return this.#installed;
  }
}

/** The snapshot, with the file at `path` if only a package has that. */
export async function withInstalled(
  files: Snapshot,
  installed: InstalledFiles,
  path: string,
): Promise<Snapshot> {
  const bytes = (await files.stat(path)) ? undefined : await installed.read(filePath(path));
  return bytes ? files.with({ [path]: bytes }) : files;
}
