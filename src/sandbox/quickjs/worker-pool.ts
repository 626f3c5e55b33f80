import { send, startWorker } from "./start-worker";

const MAX_IDLE = 4;

/** Oldest first. `owner` is the sandbox whose files the worker still holds. */
const idle: { worker: Worker; owner?: symbol }[] = [];
let warming: Promise<void> | undefined;

/** Resolves once a worker is known to start. */
export async function warmUp(): Promise<void> {
  if (idle.length > 0) return;
  warming ??= startWorker()
    .then((worker) => giveBack(worker))
    .finally(() => {
      warming = undefined;
    });
  await warming;
}

/** A worker for one run. It holds either the owner's files or none. */
export async function borrow(owner: symbol): Promise<{ worker: Worker; hasFiles: boolean }> {
  const own = take(owner);
  if (own) return { worker: own, hasFiles: true };
  const other = take(undefined) ?? (idle.length >= MAX_IDLE ? idle.shift()?.worker : undefined);
  if (other) send(other, { type: "forget_files" });
  return { worker: other ?? (await startWorker()), hasFiles: false };
}

export function giveBack(worker: Worker, owner?: symbol): void {
  idle.push({ worker, owner });
  if (idle.length > MAX_IDLE) idle.shift()?.worker.terminate();
}

/** Frees the owner's worker. One is kept spare, so that the next sandbox starts quickly. */
export function release(owner: symbol): void {
  const worker = take(owner);
  if (!worker) return;
  take(undefined)?.terminate();
  send(worker, { type: "forget_files" });
  giveBack(worker);
}

function take(owner: symbol | undefined): Worker | undefined {
  const index = idle.findIndex((entry) => entry.owner === owner);
  return index < 0 ? undefined : idle.splice(index, 1)[0]?.worker;
}
