import { lookup } from "mrmime";
import { codeOf, Failure } from "../../base/failure";
import type { InstalledFiles } from "../../packages/npm/installed";
import { isGitPath } from "../../workspace/git/paths";
import { filePath, folderPrefix } from "../../workspace/paths";
import { isSecretPath } from "../../workspace/secrets";
import type { ListedFile, Snapshot } from "../../workspace/snapshot";
import type { FileEntry } from "../../workspace/tree";
import { dataUrl } from "../data-url";

/** The innermost package that a path lies in. */
export const PACKAGE_FOLDER = /^(.*\/)?node_modules\/(@[^/]+\/)?[^/]+\//;

/** A line of a file. */
export interface Place {
  path: string;
  line: number;
}

export const describePlace = ({ path, line }: Place): string => `${path}:${line}`;

export const buildFailure = (place: Place, message: string): Failure =>
  new Failure("bad_app", `${describePlace(place)}: ${message}`);

export const lineAt = (text: string, index: number): number =>
  text.slice(0, Math.max(0, index)).split("\n").length;

/** Where an index lies, in a text that begins at `start`. */
export const placeIn = (text: string, { path, line }: Place, index: number): Place => ({
  path,
  line: line + lineAt(text, index) - 1,
});

/** A snapshot, and the packages that it has installed. */
export interface Project {
  files: Snapshot;
  installed: InstalledFiles;
}

/** A project without its secrets, and a record of what an app has looked for in it, found or not. */
export class Sources {
  readonly #paths = new Set<string>();
  readonly #folders = new Set<string>();

  /** The hash of each installed package.json, which stands for its package. */
  readonly #manifests = new Map<string, string | undefined>();
  private readonly files: Snapshot;
  private readonly installed: InstalledFiles;

  constructor({ files, installed }: Project) {
    this.files = files;
    this.installed = installed;
  }

  /** The first that exists. */
  async find(paths: readonly string[]): Promise<ListedFile | undefined> {
    for (const path of paths) {
      this.#paths.add(path.normalize());
      const file = await this.files.stat(path).catch(unlessBadPath);
      if (file && !isSecretPath(filePath(path)) && !isGitPath(filePath(path)))
        return { ...file, path };
      const packed = await this.#packed(path);
      if (packed) return { ...packed, path };
    }
  }

  /** Files at any depth whose path starts so. */
  async startingWith(start: string): Promise<ListedFile[]> {
    this.#folders.add(start);
    const folder = folderPrefix(start);
    const files = (await this.files.list(folder).catch(unlessBadPath)) ?? [];
    return files.filter(({ path }) => path.startsWith(start) && !isSecretPath(path));
  }

  /** As a browser reads it: with no byte-order mark, and with one kind of line ending. */
  async text(path: string): Promise<string> {
    const packed = await this.#packedBytes(path);
    const text = packed ? new TextDecoder().decode(packed) : await this.files.readText(path);
    return text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  }

  async bytes(path: string): Promise<Uint8Array> {
    return (await this.#packedBytes(path)) ?? this.files.read(path);
  }

  async url(path: string): Promise<string> {
    return dataUrl(await this.bytes(path), lookup(path) ?? "application/octet-stream");
  }

  async differIn({ files, installed }: Project): Promise<boolean> {
    for (const [path, hash] of this.#manifests)
      if ((await installed.stat(path))?.hash !== hash) return true;
    const folders = [...this.#folders];
    return (await this.files.diff(files)).some(
      ({ path }) => this.#paths.has(path) || folders.some((start) => path.startsWith(start)),
    );
  }

  async #packed(path: string): Promise<FileEntry | undefined> {
    const [root] = PACKAGE_FOLDER.exec(path) ?? [];
    if (!root) return undefined;
    const stat = (path: string) => this.installed.stat(path).catch(unlessBadPath);
    const manifest = `${root}package.json`;
    if (!this.#manifests.has(manifest)) this.#manifests.set(manifest, (await stat(manifest))?.hash);
    return stat(path);
  }

  /** A file of the workspace hides the package's own. */
  async #packedBytes(path: string): Promise<Uint8Array | undefined> {
    const isOwn = !isSecretPath(path) && (await this.files.stat(path));
    return isOwn ? undefined : this.installed.read(path);
  }
}

function unlessBadPath(error: unknown): undefined {
  if (codeOf(error) !== "bad_path") throw error;
}
