const SLICE_MS = 15;

export interface Task {
  signal?: AbortSignal;
  /** `total` is left out while it is not known. */
  onProgress?(done: number, total?: number): void;
}

/** Await the result in a long loop: it lets the page draw now and then, and throws once cancelled. */
export function pacer(signal?: AbortSignal): () => Promise<void> {
  let due = performance.now() + SLICE_MS;
  return async () => {
    if (performance.now() > due) {
      await nextTask();
      due = performance.now() + SLICE_MS;
    }
    signal?.throwIfAborted();
  };
}

/** Not a timer, which a hidden tab runs only once a second. */
function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}
