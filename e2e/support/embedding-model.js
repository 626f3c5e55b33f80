// The real embedding model, downloaded once into .cache/ and served on loopback.
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, rename, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import sirv from "sirv";
import { listen } from "./site.js";

const HUB = "https://huggingface.co/Xenova/all-MiniLM-L6-v2/resolve/main/";
const FILES = ["tokenizer.json", "tokenizer_config.json", "onnx/model_quantized.onnx"];
export const MODEL_FOLDER = ".cache/all-MiniLM-L6-v2";

async function download(file) {
  const path = `${MODEL_FOLDER}/${file}`;
  if (existsSync(path)) return;
  const response = await fetch(HUB + file);
  if (!response.ok) throw new Error(`${HUB + file} did not download: HTTP ${response.status}.`);
  // Two test workers may be at it at once, and neither must see half a file.
  const partial = `${path}.${randomUUID()}`;
  await mkdir(dirname(path), { recursive: true });
  await writeFile(partial, response.body);
  await rename(partial, path);
}

/**
 * Gives `baseURL`, `requests` (the paths asked for so far), `close()`, and `route(context)`, which
 * answers a Playwright context's requests to huggingface.co from here.
 * `intercept(request, response)` may answer a request itself, and then returns true.
 */
export async function serveEmbeddingModel({ intercept } = {}) {
  await Promise.all(FILES.map(download));
  const files = sirv(MODEL_FOLDER, { dev: true });
  const requests = [];
  const { url, close } = await listen((request, response) => {
    requests.push(request.url);
    response.setHeader("access-control-allow-origin", "*");
    if (!intercept?.(request, response)) files(request, response);
  });
  const baseURL = `${url}/`;
  const route = (context) =>
    context.route("https://huggingface.co/**", async (route) => {
      const asked = route.request().url();
      if (!asked.startsWith(HUB)) return route.abort();
      await route.fulfill({ response: await route.fetch({ url: asked.replace(HUB, baseURL) }) });
    });
  return { baseURL, requests, route, close };
}
