/** One lock for many overlapping tasks: taken by the first, and released when the last one ends. */
export class SharedLock {
  #tasks = 0;
  #acquiring: Promise<() => void> | undefined;

  constructor(private readonly acquire: () => Promise<() => void>) {}

  async during<T>(task: () => Promise<T>): Promise<T> {
    this.#tasks++;
    this.#acquiring ??= this.acquire();
    const acquiring = this.#acquiring;
    try {
      await acquiring;
      return await task();
    } finally {
      if (--this.#tasks === 0) {
        this.#acquiring = undefined;
        acquiring.then(
          (release) => release(),
          () => {},
        );
      }
    }
  }
}
