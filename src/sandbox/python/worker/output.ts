import type { Stream } from "../../programs";

const BURST = 2000;
const INTERVAL_MS = 5;
/** Of a flood, this much waits at most. */
const BATCH_BYTES = 64 * 1024;

type Bytes = Uint8Array<ArrayBuffer>;

/** Output leaves at once, because the worker may be ended at any moment. Only a flood is batched. */
export class Output {
  readonly #waiting = { stdout: [] as Bytes[], stderr: [] as Bytes[] };
  #waitingBytes = 0;
  /** Each message moves this on by one interval, so it runs ahead of the clock in a flood. */
  #paidUntil = 0;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(
    private remainingBytes: number,
    private readonly send: (stream: Stream, bytes: Bytes) => void,
  ) {}

  /** One byte past the limit is sent, which is how the page learns of it. */
  write(stream: Stream, bytes: Uint8Array): void {
    const kept = bytes.slice(0, this.remainingBytes + 1);
    if (kept.length === 0) return;
    this.remainingBytes -= kept.length;
    this.#waiting[stream].push(kept);
    this.#waitingBytes += kept.length;
    const isFlood = this.#paidUntil - performance.now() > BURST * INTERVAL_MS;
    if (!isFlood || this.remainingBytes < 0 || this.#waitingBytes > BATCH_BYTES) this.flush();
    else this.#timer ??= setTimeout(() => this.flush(), INTERVAL_MS);
  }

  flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#waitingBytes === 0) return;
    const now = performance.now();
    this.#paidUntil = Math.min(Math.max(this.#paidUntil, now), now + BURST * INTERVAL_MS);
    this.#paidUntil += INTERVAL_MS;
    this.#waitingBytes = 0;
    for (const stream of ["stdout", "stderr"] as const) {
      const pieces = this.#waiting[stream].splice(0);
      if (pieces.length > 0) this.send(stream, joined(pieces));
    }
  }
}

export function joined(pieces: Uint8Array[]): Bytes {
  const all = new Uint8Array(pieces.reduce((sum, { length }) => sum + length, 0));
  let end = 0;
  for (const piece of pieces) {
    all.set(piece, end);
    end += piece.length;
  }
  return all;
}
