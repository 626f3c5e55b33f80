import type { Hash } from "../log/events";
import type { Database } from "./database";

/** Sandboxes that start together all ask for the same files. */
const SHARED = { ms: 1000, bytes: 16 * 1024 * 1024 };

/**
 * Reads that are asked for together share a transaction. The browser finalizes spent transactions
 * in one pause, which after 10,000 of them freezes the page.
 */
export function objectReader(database: Database): (hash: Hash) => Promise<Uint8Array | undefined> {
  let waiting: Promise<ReturnType<typeof begin>> | undefined;
  function begin() {
    waiting = undefined;
    return database.transaction("objects").store;
  }
  const recent = new Map<Hash, Promise<Uint8Array | undefined>>();
  let recentBytes = 0;
  function forget(): void {
    recent.clear();
    recentBytes = 0;
  }

  async function read(hash: Hash): Promise<Uint8Array | undefined> {
    waiting ??= Promise.resolve().then(begin);
    const bytes = await (await waiting).get(hash);
    recentBytes += bytes?.length ?? 0;
    if (recentBytes > SHARED.bytes) forget();
    return bytes;
  }

  return async (hash) => {
    // An object that was missing a moment ago may have been stored since.
    const known = recent.has(hash) && (await recent.get(hash)?.catch(() => undefined));
    if (known) return known.slice();
    if (recent.size === 0) setTimeout(forget, SHARED.ms);
    const reading = read(hash);
    recent.set(hash, reading);
    return (await reading)?.slice();
  };
}
