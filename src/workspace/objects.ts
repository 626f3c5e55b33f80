import { codeOf } from "../base/failure";
import { hexOf } from "../base/hex";
import type { Hash } from "../log/events";

/** Rejects if the object is missing. The bytes are the caller's to keep. */
export type ReadObject = (hash: Hash) => Promise<Uint8Array>;

/** For a failed read of an old version, which may have been dropped. */
export function unlessDropped(error: unknown): undefined {
  if (codeOf(error) !== "missing_object") throw error;
}

/** Objects that an edit made, to be saved with the event that points to them. */
export type NewObjects = Map<Hash, Uint8Array>;

export async function hashOf(bytes: Uint8Array<ArrayBuffer>, algorithm = "SHA-256"): Promise<Hash> {
  return hexOf(new Uint8Array(await crypto.subtle.digest(algorithm, bytes)));
}

export async function addObject(
  objects: NewObjects,
  bytes: Uint8Array<ArrayBuffer>,
): Promise<Hash> {
  const hash = await hashOf(bytes);
  objects.set(hash, bytes);
  return hash;
}
