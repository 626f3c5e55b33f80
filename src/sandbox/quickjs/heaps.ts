// The page's half of heap snapshots: it carries packs between a worker and the store, unread.
import type { ImageStore } from "../sandbox";
import type { Done, Job } from "./protocol";
import { emptied, type Loan } from "./worker-pool";

/** Has the loan's worker do a task. Undefined if the worker had to be ended. */
export type Ask = (task: Job["task"]) => Promise<Done | undefined>;

/** Gives the loan the variables of a heap snapshot, or none. False if its worker was lost on the way. */
export async function restoreHeap(
  loan: Loan,
  id: string | undefined,
  images: ImageStore,
  ask: Ask,
): Promise<boolean> {
  const packs = id && (await images.read(id).catch(() => undefined));
  if (id && packs) {
    const done = await ask({ restore: id, packs });
    if (!done) return false;
    if (done.exitCode === 0 && done.heapBytes > 0 && done.changes.length === 0) {
      Object.assign(loan, { image: id, isStored: true });
      return true;
    }
  }
  Object.assign(loan, emptied(loan));
  return true;
}

/** Stores the worker's variables as the heap snapshot `id`, if it can. False if the worker was lost. */
export async function saveHeap(
  loan: Loan,
  id: string,
  images: ImageStore,
  ask: Ask,
): Promise<boolean> {
  // Even if it is not stored, the id names what this worker holds.
  Object.assign(loan, { image: id, isStored: false });
  for (const whole of [false, true]) {
    const done = await ask({ capture: id, whole });
    if (!done) return false;
    loan.isStored = done.image && (await images.write(done.image).catch(() => undefined));
    // A store that fails would fail again. One that declines may take a whole heap snapshot.
    if (loan.isStored !== false) break;
  }
  return true;
}
