// Only the page knows where the wasm is served, so it tells each worker that may need it.
import wasmPath from "@sqlite.org/sqlite-wasm/sqlite3.wasm?url&no-inline";

export const sqliteUrl = (): string => new URL(wasmPath, import.meta.url).href;
