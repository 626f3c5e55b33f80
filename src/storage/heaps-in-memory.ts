import { Queue } from "../base/queue";
import type { HeapRecord, Shelf, StoredPack, Transact } from "./heaps";

export function heapsInMemory(): Transact {
  // Oldest first.
  const records = new Map<string, HeapRecord>();
  const packs = new Map<string, StoredPack>();
  const turns = new Queue();
  const shelf: Shelf = {
    record: async (id) => records.get(id),
    newest: async (id) => [...records.values()].findLast(({ conversation }) => conversation === id),
    records: async () => [...records.values()],
    pack: async (id) => packs.get(id),
    async put(record, pack) {
      records.set(record.id, record);
      packs.set(record.id, pack);
    },
    async delete(recordIds, packIds) {
      for (const id of recordIds) records.delete(id);
      for (const id of packIds) packs.delete(id);
    },
    async clear() {
      records.clear();
      packs.clear();
    },
  };
  return (work) => turns.run(() => work(shelf));
}
