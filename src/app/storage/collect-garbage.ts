import type { Task } from "../../base/pace";
import type { OpenPlayground } from "../../harness/playground";
import { garbageSize } from "../../storage/garbage-size";
import { STORAGE_KEY } from "../services";

/** Gives the bytes that it freed. */
export async function collectGarbage(
  playground: OpenPlayground,
  { signal, onProgress }: Task,
): Promise<number> {
  const { images } = playground.storage;
  const variables = await images.size();
  let files = 0;
  await playground.collect(async (live) => {
    files = await garbageSize(STORAGE_KEY, live, (done, total) => {
      signal?.throwIfAborted();
      onProgress?.(done, total);
    });
    signal?.throwIfAborted();
  });
  return files + Math.max(0, variables - (await images.size()));
}
