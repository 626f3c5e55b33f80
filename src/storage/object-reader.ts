import type { Hash } from "../log/events";
import type { Database } from "./database";

/**
 * Reads that are asked for together share a transaction. The browser finalizes spent transactions
 * in one pause, which after 10,000 of them freezes the page.
 */
export function objectReader(database: Database): (hash: Hash) => Promise<Uint8Array | undefined> {
  let waiting: Promise<ReturnType<typeof begin>> | undefined;
  function begin() {
    waiting = undefined;
    const transaction = database.transaction("objects");
    // Each read reports its own failure.
    transaction.done.catch(() => {});
    return transaction.store;
  }
  return async (hash) => {
    waiting ??= Promise.resolve().then(begin);
    return (await waiting).get(hash);
  };
}
