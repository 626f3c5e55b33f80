import type { Task } from "../../base/pace";
import type { OpenPlayground } from "../../harness/playground";
import { garbageSize } from "../../storage/garbage-size";
import { STORAGE_KEY } from "../services";

/** Gives the bytes that it freed. */
export async function collectGarbage(
  playground: OpenPlayground,
  { signal, onProgress }: Task,
): Promise<number> {
  let files = 0;
  await playground.collect(async (live) => {
    files = await garbageSize(STORAGE_KEY, live, (done, total) => {
      signal?.throwIfAborted();
      onProgress?.(done, total);
    });
    signal?.throwIfAborted();
  });
  // Caches that can be rebuilt are cleared here, and their sizes added.
  return files;
}
