import type { Printed, Stream } from "../protocol";

const BURST = 64;
const INTERVAL_MS = 20;

const encoder = new TextEncoder();

/**
 * Counts what a run prints and passes it on. Ordinary output leaves at once, because the worker may
 * be ended at any moment. Only a flood is batched.
 */
export class Output {
  #batch: Printed[] = [];
  #scratch = new Uint8Array(0);
  /** Each message moves this on by one interval, so it runs ahead of the clock in a flood. */
  #paidUntil = 0;

  constructor(
    private remainingBytes: number,
    private readonly send: (batch: Printed[]) => void,
  ) {}

  /** Returns false if the limit cut the text short. */
  write(stream: Stream, text: string): boolean {
    const size = Math.min(this.remainingBytes, text.length * 3);
    if (this.#scratch.length < size) this.#scratch = new Uint8Array(size);
    const { read, written } = encoder.encodeInto(text, this.#scratch.subarray(0, size));
    this.remainingBytes -= written;
    if (read > 0) this.#add(stream, text.slice(0, read));
    this.flushIfDue();
    return read === text.length;
  }

  flushIfDue(): void {
    if (this.#paidUntil - performance.now() < BURST * INTERVAL_MS) this.flush();
  }

  flush(): void {
    if (this.#batch.length === 0) return;
    this.#paidUntil = Math.max(this.#paidUntil, performance.now()) + INTERVAL_MS;
    this.send(this.#batch);
    this.#batch = [];
  }

  /** When to call `flushIfDue` again, if anything is waiting. */
  get dueInMs(): number | undefined {
    return this.#batch.length > 0 ? INTERVAL_MS : undefined;
  }

  #add(stream: Stream, text: string): void {
    // One entry a stream, or alternating between the two would defeat the batching.
    const entry = this.#batch.find((printed) => printed.stream === stream);
    if (entry) entry.text += text;
    else this.#batch.push({ stream, text });
  }
}
