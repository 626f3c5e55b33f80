import { lookup } from "mrmime";
import { codeOf, Failure } from "../../base/failure";
import { isGitPath } from "../../workspace/git/paths";
import { filePath, folderPrefix } from "../../workspace/paths";
import { isSecretPath } from "../../workspace/secrets";
import type { ListedFile, Snapshot } from "../../workspace/snapshot";
import { dataUrl } from "../data-url";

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

/** The workspace without its secrets, and a record of what an app has looked for in it, found or not. */
export class Sources {
  readonly #paths = new Set<string>();
  readonly #folders = new Set<string>();

  constructor(readonly files: Snapshot) {}

  /** The first that exists. */
  async find(paths: readonly string[]): Promise<ListedFile | undefined> {
    for (const path of paths) {
      this.#paths.add(path.normalize());
      const file = await this.files.stat(path).catch(unlessBadPath);
      if (file && !isSecretPath(filePath(path)) && !isGitPath(filePath(path)))
        return { ...file, path };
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
    return (await this.files.readText(path)).replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  }

  async url(path: string): Promise<string> {
    return dataUrl(await this.files.read(path), lookup(path) ?? "application/octet-stream");
  }

  async differIn(later: Snapshot): Promise<boolean> {
    const folders = [...this.#folders];
    return (await this.files.diff(later)).some(
      ({ path }) => this.#paths.has(path) || folders.some((start) => path.startsWith(start)),
    );
  }
}

function unlessBadPath(error: unknown): undefined {
  if (codeOf(error) !== "bad_path") throw error;
}
