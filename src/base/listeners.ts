/** A listener that throws is reported to the console, and disturbs nothing else. */
export class Listeners<Value = void> {
  readonly #listeners = new Set<(value: Value) => void>();

  readonly add = (listener: (value: Value) => void): (() => void) => {
    const entry = (value: Value): void => tell(listener, value);
    this.#listeners.add(entry);
    return () => void this.#listeners.delete(entry);
  };

  emit(value: Value): void {
    for (const listener of [...this.#listeners]) {
      if (this.#listeners.has(listener)) listener(value);
    }
  }
}

export function tell<Value>(listener: (value: Value) => void, value: Value): void {
  try {
    listener(value);
  } catch (error) {
    console.error("A Fumehood listener threw:", error);
  }
}
