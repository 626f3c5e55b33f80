import type { Hash } from "../log/events";
import { openDatabase } from "./database";

/** The bytes of the objects that are not `live`. The browser's own estimate shows a deletion late. */
export async function garbageSize(
  name: string,
  live: ReadonlySet<Hash>,
  onProgress: (done: number, total: number) => void,
): Promise<number> {
  const database = await openDatabase(name, () => {});
  try {
    const garbage = (await database.getAllKeys("objects")).filter((hash) => !live.has(hash));
    let bytes = 0;
    for (const [index, hash] of garbage.entries()) {
      bytes += (await database.get("objects", hash))?.length ?? 0;
      onProgress(index + 1, garbage.length);
    }
    return bytes;
  } finally {
    database.close();
  }
}
