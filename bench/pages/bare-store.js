const opening = indexedDB.open("bare");
opening.onupgradeneeded = () =>
  opening.result.createObjectStore("records", { autoIncrement: true });
const database = await new Promise((resolve, reject) => {
  opening.onsuccess = () => resolve(opening.result);
  opening.onerror = () => reject(opening.error);
});

/** The least that a durable write can be: one small record, in a transaction of its own. */
export function commit(record) {
  const transaction = database.transaction("records", "readwrite", { durability: "strict" });
  transaction.objectStore("records").add(record);
  return new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
}
