// The only code that changes the user's folder. It goes through no link, and never into .git.
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { mayBeGit } from "../workspace/git/paths";
import { filePath, foldersAbove } from "../workspace/paths";
import type { Folder } from "./read-folder";

/** Windows takes these for a device or a stream, or drops their last character. */
const NOT_ON_WINDOWS = /[<>:"|?*]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;

const lstat = (path: string): fs.Stats | undefined => fs.lstatSync(path, { throwIfNoEntry: false });

export interface DiskFile {
  bytes: Uint8Array;
  stats: fs.Stats;
}

/** Takes workspace paths. Each method throws, with the reason, for one that it must not touch. */
export class Disk {
  constructor(private readonly folder: Pick<Folder, "root" | "names">) {}

  read(path: string): DiskFile | undefined {
    const place = this.#locate(path);
    const stats = lstat(place);
    if (stats && !stats.isFile()) throw new Error("it is not a regular file");
    return stats && { bytes: fs.readFileSync(place), stats };
  }

  has(path: string): boolean {
    return lstat(this.#locate(path)) !== undefined;
  }

  /** By a rename, so that no half file is left and a hard link's other names keep their content. */
  write(path: string, bytes: Uint8Array, like?: fs.Stats): void {
    const place = this.#locate(path);
    fs.mkdirSync(dirname(place), { recursive: true });
    const temporary = join(dirname(place), `.fumehood-${randomUUID()}`);
    try {
      fs.writeFileSync(temporary, bytes, { flag: "wx", mode: like ? 0o600 : 0o666 });
      if (like && process.getuid?.() === 0) fs.chownSync(temporary, like.uid, like.gid);
      if (like) fs.chmodSync(temporary, like.mode & 0o777);
      fs.renameSync(temporary, place);
    } finally {
      fs.rmSync(temporary, { force: true });
    }
  }

  /** As in git, the folders that this leaves empty go too. */
  remove(path: string): void {
    fs.unlinkSync(this.#locate(path));
    for (const above of foldersAbove(path).reverse()) {
      try {
        fs.rmdirSync(this.#locate(above));
      } catch {
        return;
      }
    }
  }

  #locate(given: string): string {
    const path = filePath(given);
    let place = this.folder.root;
    for (const part of [...foldersAbove(path), path]) {
      const name = this.folder.names.get(part) ?? part.slice(part.lastIndexOf("/") + 1);
      if (mayBeGit(name)) throw new Error("it is git's own data");
      if (process.platform === "win32" && NOT_ON_WINDOWS.test(name))
        throw new Error("Windows does not allow its name");
      place = join(place, name);
      const stats = lstat(place);
      if (stats?.isSymbolicLink()) throw new Error(`${part} is a symbolic link`);
      if (stats && part !== path && !stats.isDirectory())
        throw new Error(`${part} is not a folder`);
    }
    return place;
  }
}
