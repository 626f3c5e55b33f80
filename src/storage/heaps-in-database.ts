import { type Database, write } from "./database";
import type { Shelf, Transact } from "./heaps";

export function heapsInDatabase(database: Database): Transact {
  return async <T>(work: (shelf: Shelf) => Promise<T>) => {
    const result = Promise.withResolvers<T>();
    await write(database, ["images", "packs"], (transaction) => {
      const [images, packs] = [transaction.objectStore("images"), transaction.objectStore("packs")];
      return work({
        record: (id) => images.get(id),
        async newest(id) {
          const range = IDBKeyRange.bound([id, 0], [id, Number.POSITIVE_INFINITY]);
          return (await images.index("order").openCursor(range, "prev"))?.value;
        },
        records: () => images.getAll(),
        pack: (id) => packs.get(id),
        put: (record, pack) => Promise.all([images.put(record), packs.put(pack, record.id)]),
        delete: (recordIds, packIds) =>
          Promise.all([
            ...recordIds.map((id) => images.delete(id)),
            ...packIds.map((id) => packs.delete(id)),
          ]),
        clear: () => Promise.all([images.clear(), packs.clear()]),
      }).then(result.resolve);
    });
    return result.promise;
  };
}
