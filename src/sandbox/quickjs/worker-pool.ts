import { coreCount, setIdleTimeout } from "../../base/platform";
import { Queue } from "../../base/queue";
import { onEndIdle } from "../../base/worker";
import { MEGABYTE } from "../../workspace/files";
import { send, startWorker } from "./start-worker";

// A page can hold only about 125 wasm memories, and each idle worker may have one.
const MAX_IDLE = 16;
const MAX_IDLE_HEAP_BYTES = 1024 * MEGABYTE;

/** About what another worker takes to start and to load the shell. */
const PATIENCE_MS = 300;
/** Sandboxes that end together may leave work for each other's workers. */
const SPARE_MS = 1000;

/** A worker serves one sandbox at a time, so that stopping one costs no other its variables. */
export interface Loan {
  worker: Worker;
  /** The sandbox whose files and variables the worker holds. */
  owner?: symbol;
  /** The memory that those variables take, or 0 if there are none. */
  heapBytes: number;
  /** Their id, if the sandbox keeps heap snapshots. */
  image?: string;
  /** That heap snapshot is in the store. */
  isStored?: boolean;
  /** The packages that it has been given. */
  mounts?: unknown;
  /** Another worker could quickly be given all that this one holds. */
  isMovable?: boolean;
}

/** Oldest first. */
const idle: Loan[] = [];
/** The sandboxes that have a worker at work, or starting. */
const working = new Set<symbol>();
const line = new Queue();
let wakeFirstInLine: (() => void) | undefined;
let trimming: ReturnType<typeof setTimeout> | undefined;
let warming: Promise<void> | undefined;

onEndIdle.add(() => endSpares(0));

function endSpares(keep: number): void {
  while (idle.filter(({ owner }) => !owner).length > keep) take(undefined)?.worker.terminate();
}

/** Resolves once a worker is known to start. */
export async function warmUp(): Promise<void> {
  if (idle.length > 0 || working.size > 0) return;
  warming ??= startWorker()
    .then((worker) => giveBack({ worker, heapBytes: 0 }))
    .finally(() => {
      warming = undefined;
    });
  await warming;
}

/** A worker for one run, until `endRun`. It is either the owner's or empty. */
export async function borrow(owner: symbol): Promise<Loan> {
  const own = take(owner);
  if (own) working.add(owner);
  const loan = own ?? (await line.run(() => findEmpty(owner)));
  return loan ?? { worker: await startWorker(), heapBytes: 0 };
}

/**
 * Starting a worker costs as much as ten short runs. So once each core has one, sandboxes take turns
 * in those. Undefined if another has to be started, as when those are busy for long.
 */
async function findEmpty(owner: symbol): Promise<Loan | undefined> {
  const cores = Math.max(2, coreCount());
  if (working.size >= cores && !idle.some((loan) => !loan.owner || loan.isMovable)) {
    await new Promise<void>((resolve) => {
      wakeFirstInLine = resolve;
      setTimeout(resolve, PATIENCE_MS);
    });
  }
  const movable = idle.filter(({ isMovable }) => isMovable);
  const shared = working.size + movable.length >= cores ? movable[0] : undefined;
  const other = shared ?? (idle.length >= MAX_IDLE ? idle[0] : undefined);
  working.add(owner);
  const loan = take(undefined) ?? (other && take(other.owner));
  return loan?.owner ? emptied(loan) : loan;
}

/** Its worker was given back or ended. */
export function endRun(owner: symbol): void {
  if (working.delete(owner)) wakeFirstInLine?.();
}

export function giveBack(loan: Loan): void {
  idle.push(loan);
  const heapBytes = () => idle.reduce((sum, other) => sum + other.heapBytes, 0);
  while (idle.length > MAX_IDLE || (idle.length > 1 && heapBytes() > MAX_IDLE_HEAP_BYTES)) {
    idle.shift()?.worker.terminate();
  }
}

/** Frees the owner's worker. One is kept spare, so that the next sandbox starts quickly. */
export function release(owner: symbol): void {
  const loan = take(owner);
  if (!loan) return;
  giveBack(emptied(loan));
  clearTimeout(trimming);
  trimming = setIdleTimeout(() => endSpares(1), SPARE_MS);
}

export function emptied({ worker }: Loan): Loan {
  send(worker, { type: "forget" });
  return {
    worker,
    owner: undefined,
    heapBytes: 0,
    image: undefined,
    isStored: false,
    isMovable: false,
  };
}

function take(owner: symbol | undefined): Loan | undefined {
  const index = idle.findIndex((loan) => loan.owner === owner);
  return index < 0 ? undefined : idle.splice(index, 1)[0];
}
