import { Failure } from "../base/failure";
import type { Hash } from "../log/events";
import type { Storage } from "./storage";

export async function readStored(storage: Storage, hash: Hash): Promise<Uint8Array> {
  const bytes = await storage.readObject(hash);
  if (bytes) return bytes;
  throw new Failure(
    "missing_object",
    "This version of the file is no longer stored. Old versions were dropped, or the browser cleared this site's data.",
  );
}
