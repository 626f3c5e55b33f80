// The folders that the user has opened. A handle alone lets no one in: the browser asks again.

export interface Folders {
  get(id: string): Promise<FileSystemDirectoryHandle | undefined>;
  /** Gives its id, which is the same each time. */
  keep(handle: FileSystemDirectoryHandle): Promise<string>;
}

export interface FolderRecord {
  id: string;
  handle: FileSystemDirectoryHandle;
}

export function foldersIn(
  all: () => Promise<Iterable<FolderRecord>>,
  put: (record: FolderRecord) => unknown,
): Folders {
  return {
    get: async (id) => [...(await all())].find((record) => record.id === id)?.handle,
    async keep(handle) {
      let id: string = crypto.randomUUID();
      for (const record of await all()) if (await record.handle.isSameEntry(handle)) id = record.id;
      await put({ id, handle });
      return id;
    },
  };
}
