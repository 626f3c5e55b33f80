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
