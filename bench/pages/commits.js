/** Adds one small record a transaction, each on disk before the next begins. */
export default async function ({ count }) {
  const opening = indexedDB.open("bare-commits");
  opening.onupgradeneeded = () =>
    opening.result.createObjectStore("records", { autoIncrement: true });
  await new Promise((resolve, reject) => {
    opening.onsuccess = resolve;
    opening.onerror = () => reject(opening.error);
  });
  const database = opening.result;

  const began = performance.now();
  for (let n = 0; n < count; n++) {
    const transaction = database.transaction("records", "readwrite", { durability: "strict" });
    transaction.objectStore("records").add({ n });
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
  }
  const elapsed = performance.now() - began;
  database.close();
  return elapsed;
}
