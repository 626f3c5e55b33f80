/** Keeps the values that were last used, up to a total size. */
export class Recent<Value> {
  readonly #kept = new Map<string, { value: Value; size: number }>();

  constructor(private room: number) {}

  async get(key: string, size: number, make: () => Promise<Value>): Promise<Value> {
    const { value } = this.#kept.get(key) ?? { value: await make() };
    this.#drop(key);
    this.#kept.set(key, { value, size });
    this.room -= size;
    for (const old of this.#kept.keys()) {
      if (this.room >= 0) break;
      this.#drop(old);
    }
    return value;
  }

  #drop(key: string): void {
    this.room += this.#kept.get(key)?.size ?? 0;
    this.#kept.delete(key);
  }
}
