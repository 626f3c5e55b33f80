import type { MergeOptions } from "../../conversation/api";

/** With `conflicts`, nothing was changed on either side. */
export interface FolderSync {
  conflicts: string[];
  /** What was not written or taken in, and why. */
  skipped: { path: string; reason: string }[];
}

/** A folder on the user's disk, which the conversation works on a copy of. */
export interface FolderApi {
  /** Undefined unless one was opened. */
  readonly name: string | undefined;
  /** Brings in its files, but for those that the workspace has already. It gives what it left out. If it is open already, this pulls. */
  open(handle: FileSystemDirectoryHandle): Promise<Pick<FolderSync, "skipped">>;
  /** Merges what changed on disk into the workspace. In a conflict, "theirs" is the disk's. */
  pull(options?: MergeOptions): Promise<FolderSync>;
  /** Pulls, and then writes the workspace's changes to the disk. */
  write(options?: MergeOptions): Promise<FolderSync>;
}
