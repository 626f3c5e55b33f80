/** Gives the new entry's index. WebKit cannot call a function that `grow` itself put in the table. */
export function addToTable(table: WebAssembly.Table, wasmFunction: unknown): number {
  const index = table.grow(1);
  table.set(index, wasmFunction);
  return index;
}
