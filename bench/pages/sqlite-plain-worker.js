import start from "@sqlite.org/sqlite-wasm";

// No sandbox: the same wasm with SQLite's own JavaScript, and the database in its memory.
self.onmessage = async ({ data: { sql, bytes, wasm } }) => {
  globalThis.sqlite ??= await start({ wasmBinary: wasm, locateFile: (name) => name });
  const { oo1, capi, wasm: heap } = globalThis.sqlite;
  const database = new oo1.DB();
  const [pointer, size] = [heap.allocFromTypedArray(bytes), bytes.length];
  const flags = capi.SQLITE_DESERIALIZE_FREEONCLOSE;
  capi.sqlite3_deserialize(database, "main", pointer, size, size, flags);
  const rows = database.selectArrays(sql);
  database.close();
  self.postMessage(rows.map((row) => `${row.join("|")}\n`).join(""));
};
