// The workspace, with installed packages under it. A package is read when it is first looked into.
import { LOCK_FILES } from "../../../packages/names";
import { copyOf, type Mount, unpack } from "../../../packages/pack";
import { foldersAbove, WORKSPACE_ROOT } from "../../../workspace/paths";
import { type Change, type Content, FileTree } from "../../file-tree";

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

/** The packages' files. They never change. */
class PackageFiles {
  readonly #tree = new FileTree();
  readonly #unread: Map<string, Mount>;
  /** From each file in a .bin folder to the program that it stands for. */
  readonly links = new Map<string, string>();

  constructor(readonly mounts: readonly Mount[]) {
    this.#unread = new Map(mounts.map((mount) => [mount.path, mount]));
    for (const { path, bin } of mounts) {
      const folder = path.replace(/(@[^/]+\/)?[^/]+$/, ".bin");
      for (const [name, file] of Object.entries(bin)) {
        const link = `${folder}/${name}`;
        if (!this.links.has(link) || path.endsWith(`/${name}`))
          this.links.set(link, `${path}/${file}`);
      }
    }
    this.#tree.follow([
      ...mounts.map(({ path }): Change => [path, "folder"]),
      ...[...this.links.keys()].map((link): Change => [link, new Uint8Array()]),
    ]);
  }

  get(given: string): Content {
    const path = this.links.get(given) ?? given;
    if (path.includes("node_modules/")) this.#open(foldersAbove(path));
    return this.#tree.get(path);
  }

  children(path: string): string[] {
    this.#open([...foldersAbove(path), path]);
    return this.#tree.children(path);
  }

  #open(folders: string[]): void {
    for (const folder of folders) {
      const { pack } = this.#unread.get(folder) ?? {};
      if (!pack) continue;
      const buffer =
        pack instanceof Blob ? new FileReaderSync().readAsArrayBuffer(pack) : copyOf(pack);
      this.#tree.follow([...unpack(buffer)].map(([path, bytes]) => [`${folder}/${path}`, bytes]));
      this.#unread.delete(folder);
    }
  }
}

/** What is written over a package's file is an ordinary file, which is kept. A removal lasts one run. */
export class MountedTree extends FileTree {
  #given = new PackageFiles([]);
  #packages = this.#given;
  readonly #removed = new Set<string>();

  /** Without `mounts`, they are those of the last run's start. */
  beginRun(mounts?: readonly Mount[]): void {
    if (mounts) this.#given = new PackageFiles(mounts);
    this.#packages = this.#given;
    this.#removed.clear();
  }

  /** Replaces the packages of the project in `folder`, for the rest of the run. */
  remount(folder: string, mounts: readonly Mount[]): void {
    const prefix = folder && `${folder}/`;
    const isInside = (path: string): boolean => `${path}/`.startsWith(`${prefix}node_modules/`);
    this.#packages = new PackageFiles([
      ...this.#packages.mounts.filter(({ path }) => !isInside(path)),
      ...mounts.map((mount) => ({ ...mount, path: prefix + mount.path })),
    ]);
    for (const path of this.#removed)
      if (isInside(path) || prefix.startsWith(`${path}/`)) this.#removed.delete(path);
  }

  /** What this run removed, and the next will find again because a lock file still names it. */
  get returning(): string[] {
    return [...this.#removed].filter((path) => {
      const [, folder] = /^(|.*?\/)node_modules(\/|$)/.exec(path) ?? [];
      if (folder === undefined || this.own(path) instanceof Uint8Array) return false;
      return LOCK_FILES.some((name) => this.own(folder + name));
    });
  }

  /** The workspace's own file or folder, whatever packages there are. */
  own(path: string): Content {
    return super.get(path);
  }

  /** Those below a folder, each folder before what it holds. */
  ownBelow(folder: string): Change[] {
    return super
      .children(folder)
      .flatMap((path) => [[path, this.own(path)], ...this.ownBelow(path)]);
  }

  /** The program that a file in .bin stands for, or else the path itself. Both are absolute. */
  realPath(absolute: string): string {
    const path = absolute.slice(WORKSPACE_ROOT.length + 1);
    const target = super.get(path) ? undefined : this.#packages.links.get(path);
    return target ? `${WORKSPACE_ROOT}/${target}` : absolute;
  }

  override get(path: string): Content {
    return super.get(path) ?? this.#installed(path);
  }

  override children(path: string): string[] {
    const own = super.children(path);
    if (this.#installed(path) !== "folder") return own;
    const installed = this.#packages.children(path).filter((child) => !this.#removed.has(child));
    return [...new Set([...own, ...installed])];
  }

  override set(path: string, content: Content): void {
    if (content !== "folder" && this.#installed(path) !== null) this.#removed.add(path);
    super.set(path, content);
  }

  #installed(path: string): Content {
    if (this.#packages.mounts.length === 0) return null;
    const isRemoved =
      this.#removed.size > 0 &&
      [path, ...foldersAbove(path)].some((each) => this.#removed.has(each));
    return isRemoved ? null : this.#packages.get(path);
  }
}
