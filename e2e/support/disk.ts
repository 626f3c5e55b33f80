// A folder in the browser's private file system, which has the same handles as one on disk.

/** Gives the page `disk`, and has the picker choose it. */
export function provideDisk() {
  const root = async () =>
    (await navigator.storage.getDirectory()).getDirectoryHandle("shop", { create: true });
  async function read(folder, prefix) {
    const entries = [];
    for await (const [name, handle] of folder)
      if (handle.kind === "file")
        entries.push([prefix + name, await (await handle.getFile()).text()]);
      else entries.push(...(await read(handle, `${prefix}${name}/`)));
    return entries;
  }
  window.showDirectoryPicker = root;
  window.disk = {
    read: async () => Object.fromEntries(await read(await root(), "")),
    async write(files) {
      for (const [path, data] of Object.entries(files)) {
        const names = path.split("/");
        let folder = await root();
        for (const name of names.slice(0, -1))
          folder = await folder.getDirectoryHandle(name, { create: true });
        if (data === null) await folder.removeEntry(names.at(-1), { recursive: true });
        else {
          const file = await folder.getFileHandle(names.at(-1), { create: true });
          await new Blob([Array.isArray(data) ? new Uint8Array(data) : data])
            .stream()
            .pipeTo(await file.createWritable());
        }
      }
    },
  };
}

/** Gives the page `playground`, `conversation` with the folder open, `edit` and `workspace`. */
export async function open(library, model, files, own = {}) {
  await library.evaluate(provideDisk);
  return library.evaluate(
    async ([model, files, own]) => {
      await disk.write(files);
      window.playground = await fumehood.openPlayground({ model, storageKey: "folder" });
      window.conversation = await playground.create({ files: own });
      window.edit = async (changes, { files } = conversation) => {
        for (const [path, text] of Object.entries(changes))
          await (text === null ? files.remove(path) : files.write(path, text));
      };
      window.workspace = async ({ files } = conversation) =>
        Object.fromEntries(
          await Promise.all(
            (await files.list()).map(async (path) => [path, await files.readText(path)]),
          ),
        );
      return (await conversation.folder.open(await showDirectoryPicker())).skipped.map(
        ({ path }) => path,
      );
    },
    [model.options, files, own],
  );
}
