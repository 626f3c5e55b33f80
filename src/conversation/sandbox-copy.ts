import { type FileChanges, toBytes } from "../workspace/files";
import { hashOf } from "../workspace/objects";
import { filePath } from "../workspace/paths";
import type { Snapshot } from "../workspace/snapshot";
import type { FileEntry } from "../workspace/tree";

/** Knows which files a sandbox holds, so that it is sent only what it lacks. */
export class SandboxCopy {
  /** What the sandbox changed on top of `sent`, which the workspace may or may not have taken. */
  #changed = new Map<string, FileEntry | undefined>();

  constructor(private sent: Snapshot) {}

  /**
   * Gives the changes that bring the sandbox to `files`, and assumes that they are applied.
   * `keepOwn` leaves the last run's changes alone, for when its result is not logged yet.
   */
  async update(files: Snapshot, keepOwn = false): Promise<FileChanges> {
    const wanted = new Map(
      (await this.sent.diffAll(files)).map(({ path, after }) => [path, after?.hash]),
    );
    for (const [path, known] of this.#changed) {
      const hash = (await files.stat(path))?.hash;
      if (hash === known?.hash) wanted.delete(path);
      else if (keepOwn && !wanted.has(path)) continue;
      else wanted.set(path, hash);
      this.#changed.delete(path);
    }
    this.sent = files;
    const entries = [...wanted].map(async ([path, hash]) => [
      path,
      hash ? await files.readObject(hash) : null,
    ]);
    return Object.fromEntries(await Promise.all(entries));
  }

  async noteChanges(changes: FileChanges): Promise<void> {
    for (const [path, data] of Object.entries(changes)) {
      const bytes = data === null ? undefined : toBytes(data);
      this.#changed.set(filePath(path), bytes && { hash: await hashOf(bytes), size: bytes.length });
    }
  }

  /** The files as it had them before any changes that it has yet to report. */
  snapshot(): Promise<Snapshot> {
    return this.sent.with(
      Object.fromEntries([...this.#changed].map(([path, file]) => [path, file ?? null])),
    );
  }
}
