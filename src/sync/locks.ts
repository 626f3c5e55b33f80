// What a write waits for: its conversation's lock, here and on the server, and any sharing under way.
import type { Failure } from "../base/failure";
import { cutOff } from "../storage/sharing";
import type { Copies } from "./copies";
import type { Place } from "./replica";

export const elsewhere = (): Failure =>
  cutOff("It is on another server than the one that is connected.");

export class Locks {
  /** The locks that this tab has. */
  readonly #held = new Set<string>();
  readonly #writes = new Set<Promise<unknown>>();
  /** Set while conversations go from one kind to the other. Writes wait for it. */
  #changing: Promise<unknown> | undefined;

  constructor(
    private readonly place: Place,
    private readonly copies: Copies,
  ) {}

  async take(id: string): Promise<() => void> {
    const { local, server } = this.place;
    const unlock = await local.lock(id);
    this.#held.add(id);
    const release = (): void => {
      this.#held.delete(id);
      this.copies.replicas.get(id)?.release();
      unlock();
    };
    try {
      const replica = await this.copies.replicaOf(id);
      if (replica) await server.check().catch(() => {});
      if (replica && server.identity && replica.shared.server !== server.identity)
        throw elsewhere();
      await replica?.claim();
      return release;
    } catch (error) {
      release();
      throw error;
    }
  }

  async during(ids: string[], work: () => Promise<void>): Promise<void> {
    const releases: (() => void)[] = [];
    try {
      for (const id of ids) if (!this.#held.has(id)) releases.push(await this.take(id));
      await work();
    } finally {
      for (const release of releases) release();
      for (const id of ids) if (!this.#held.has(id)) this.copies.replicas.get(id)?.release();
    }
  }

  async write(work: () => Promise<void>): Promise<void> {
    while (this.#changing) await this.#changing;
    const writing = work();
    this.#writes.add(writing);
    return writing.finally(() => this.#writes.delete(writing));
  }

  exclusively(work: () => Promise<void>): Promise<void> {
    const working = Promise.allSettled(this.#writes).then(work);
    this.#changing = working
      .catch(() => {})
      .then(() => {
        this.#changing = undefined;
      });
    return working;
  }
}
