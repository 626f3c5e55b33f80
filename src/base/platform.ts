// What differs between a page and Node. Node's build takes platform.node.ts in place of this file.

/** A constant of each build, for advice that is true only in a browser. */
export const IN_PAGE: boolean = true;

/** Node refuses `feature` by name here, and says what to use `instead`. */
export function requirePage(_feature: string, _instead: string): void {}

/** Reads a file of Fumehood's own build, such as wasm. */
export const fetchAsset = (url: URL): Promise<Response> => fetch(url);

export const coreCount = (): number => navigator.hardwareConcurrency;

/** A timer for tidying up, which a process need not wait for. */
export const setIdleTimeout = (task: () => void, ms: number): ReturnType<typeof setTimeout> =>
  setTimeout(task, ms);

/** A worker that does not load gives no reason, so this lists what it needs. */
export function workerAdvice({ origin }: URL): string {
  const [allowed, cors] =
    origin === location.origin ? ["'self'", ""] : [`blob: ${origin}`, `, CORS on ${origin}`];
  return `Check the network${cors}, and that the page's Content-Security-Policy has worker-src ${allowed} and does not require Trusted Types.`;
}

/** A module worker, also when Fumehood is served from another origin than the page. */
export function startWorker(url: URL, name: string): Worker {
  if (url.origin === location.origin) return new Worker(url, { type: "module", name });
  // A worker's script must be on the page's origin, but it may import from another.
  const stub = URL.createObjectURL(
    new Blob([`import ${JSON.stringify(url)};`], { type: "text/javascript" }),
  );
  try {
    return new Worker(stub, { type: "module", name });
  } finally {
    URL.revokeObjectURL(stub);
  }
}

/** Bytes that a worker can be given without a copy, and can read without waiting. */
export type Pack = Blob | SharedArrayBuffer;

export const toPack = (parts: Uint8Array<ArrayBuffer>[]): Pack => new Blob(parts);
