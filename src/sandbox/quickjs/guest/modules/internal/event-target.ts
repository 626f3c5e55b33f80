type Callback = ((event: Event) => void) | { handleEvent(event: Event): void };
type Listener = { callback: Callback; once?: boolean };

const LEGACY_CODES: Record<string, number> = {
  InvalidCharacterError: 5,
  NotFoundError: 8,
  NotSupportedError: 9,
  InvalidStateError: 11,
  AbortError: 20,
  QuotaExceededError: 22,
  TimeoutError: 23,
  DataCloneError: 25,
};

class DOMException extends Error {
  constructor(message = "", name = "Error") {
    super(message);
    Object.defineProperty(this, "name", { value: name, writable: true, configurable: true });
  }

  get code(): number {
    return LEGACY_CODES[this.name] ?? 0;
  }
}

const stoppedEvents = new WeakSet<Event>();

class Event {
  readonly bubbles: boolean;
  readonly cancelable: boolean;
  readonly timeStamp = performance.now();
  defaultPrevented = false;
  target: EventTarget | null = null;
  currentTarget: EventTarget | null = null;

  constructor(
    readonly type: string,
    options?: EventInit,
  ) {
    this.bubbles = Boolean(options?.bubbles);
    this.cancelable = Boolean(options?.cancelable);
  }

  preventDefault(): void {
    this.defaultPrevented = this.cancelable;
  }

  stopPropagation(): void {}

  stopImmediatePropagation(): void {
    stoppedEvents.add(this);
  }
}

class CustomEvent extends Event {
  readonly detail: unknown;

  constructor(type: string, options?: CustomEventInit<unknown>) {
    super(type, options);
    this.detail = options?.detail ?? null;
  }
}

class EventTarget {
  readonly #listeners = new Map<string, Map<Callback, Listener>>();

  addEventListener(type: string, callback?: Callback, options?: AddEventListenerOptions): void {
    const listeners = this.#listeners.get(type) ?? new Map<Callback, Listener>();
    if (!callback || listeners.has(callback) || options?.signal?.aborted) return;
    this.#listeners.set(type, listeners.set(callback, { callback, once: options?.once }));
    options?.signal?.addEventListener("abort", () => this.removeEventListener(type, callback));
  }

  removeEventListener(type: string, callback: Callback): void {
    this.#listeners.get(type)?.delete(callback);
  }

  dispatchEvent(event: Event): boolean {
    const listeners = this.#listeners.get(event.type);
    event.target = event.currentTarget = this;
    for (const { callback, once } of [...(listeners?.values() ?? [])]) {
      if (stoppedEvents.has(event)) break;
      if (!listeners?.has(callback)) continue;
      if (once) listeners.delete(callback);
      try {
        if (typeof callback === "function") callback.call(this, event);
        else callback.handleEvent(event);
      } catch (error) {
        // The other listeners still run, and the error is uncaught.
        queueMicrotask(() => {
          throw error;
        });
      }
    }
    event.currentTarget = null;
    return !event.defaultPrevented;
  }
}

class AbortSignal extends EventTarget {
  aborted = false;
  reason: unknown;
  onabort: ((event: Event) => void) | null = null;

  constructor() {
    super();
    this.addEventListener("abort", (event) => this.onabort?.(event));
  }

  static abort(reason?: unknown): AbortSignal {
    const controller = new AbortController();
    controller.abort(reason);
    return controller.signal;
  }

  static timeout(delayMs: number): AbortSignal {
    const controller = new AbortController();
    const reason = new DOMException("The operation was aborted due to timeout", "TimeoutError");
    setTimeout(() => controller.abort(reason), delayMs).unref();
    return controller.signal;
  }

  static any(signals: Iterable<AbortSignal>): AbortSignal {
    const controller = new AbortController();
    for (const signal of signals) {
      if (signal.aborted) controller.abort(signal.reason);
      else signal.addEventListener("abort", () => controller.abort(signal.reason));
    }
    return controller.signal;
  }

  throwIfAborted(): void {
    if (this.aborted) throw this.reason;
  }
}

class AbortController {
  readonly signal = new AbortSignal();

  abort(reason: unknown = new DOMException("This operation was aborted", "AbortError")): void {
    if (this.signal.aborted) return;
    Object.assign(this.signal, { aborted: true, reason }).dispatchEvent(new Event("abort"));
  }
}

export default { AbortController, AbortSignal, CustomEvent, DOMException, Event, EventTarget };
