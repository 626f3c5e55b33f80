/** One lock for many overlapping tasks: taken by the first, and released when the last one ends. */
export class Hold {
  #tasks = 0;
  #held: Promise<() => void> | undefined;

  constructor(private readonly acquire: () => Promise<() => void>) {}

  async during<T>(task: () => Promise<T>): Promise<T> {
    this.#tasks++;
    this.#held ??= this.acquire();
    const held = this.#held;
    try {
      await held;
      return await task();
    } finally {
      if (--this.#tasks === 0) {
        this.#held = undefined;
        held.then(
          (release) => release(),
          () => {},
        );
      }
    }
  }
}
