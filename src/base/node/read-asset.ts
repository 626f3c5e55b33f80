import { readFile } from "node:fs/promises";

/** Node's `fetch` does not read files. Every asset that is fetched is wasm. */
export async function readAsset(url: URL | string): Promise<Response> {
  const headers = { "content-type": "application/wasm" };
  return new Response(new Uint8Array(await readFile(new URL(url))), { headers });
}
