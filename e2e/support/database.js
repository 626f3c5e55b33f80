// These run in the page, and use nothing of Fumehood's.

/** The version, and every store's schema and records, as JSON. */
export async function dumpDatabase(name) {
  const done = (request) =>
    new Promise((resolve, reject) => {
      request.onsuccess = () => resolve(request.result);
      request.onerror = () => reject(request.error);
    });
  async function readable(value) {
    if (value instanceof Blob) return { blob: (await value.bytes()).toBase64() };
    if (value.pack) return { value: { ...value, pack: (await value.pack.bytes()).toBase64() } };
    // A folder of the browser's private file system.
    if (value.handle) return { value: { ...value, handle: value.handle.name } };
    if (!(value instanceof Uint8Array)) return { value };
    const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(value);
    return /[\0\uFFFD]/.test(text) ? { base64: value.toBase64() } : { utf8: text };
  }
  const database = await done(indexedDB.open(name));
  const stores = {};
  for (const name of database.objectStoreNames) {
    const store = database.transaction(name).objectStore(name);
    const indexes = [...store.indexNames].map((index) => [index, store.index(index).keyPath]);
    const [keys, values] = await Promise.all([done(store.getAllKeys()), done(store.getAll())]);
    stores[name] = {
      keyPath: store.keyPath,
      indexes: Object.fromEntries(indexes),
      records: await Promise.all(
        keys.map(async (key, index) => ({ key, ...(await readable(values[index])) })),
      ),
    };
  }
  database.close();
  return { version: database.version, stores };
}

export async function loadDatabase([name, { version, stores }]) {
  for (const { value } of stores.packages?.records ?? [])
    value.pack = new Blob([Uint8Array.fromBase64(value.pack)]);
  for (const { value } of stores.folders?.records ?? [])
    value.handle = await (await navigator.storage.getDirectory()).getDirectoryHandle(value.handle, {
      create: true,
    });
  const request = indexedDB.open(name, version);
  request.onupgradeneeded = () => {
    for (const [name, { keyPath, indexes, records }] of Object.entries(stores)) {
      const store = request.result.createObjectStore(name, { keyPath });
      for (const [index, path] of Object.entries(indexes)) store.createIndex(index, path);
      for (const { key, value, utf8, base64, blob } of records) {
        const pack = blob && new Blob([Uint8Array.fromBase64(blob)]);
        const bytes = base64 ? Uint8Array.fromBase64(base64) : new TextEncoder().encode(utf8);
        store.add(value ?? pack ?? bytes, keyPath ? undefined : key);
      }
    }
  };
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result.close());
    request.onerror = () => reject(request.error);
  });
}
