import { serveEmbeddingModel } from "../../e2e/support/embedding-model.js";
import { buildSearch } from "../../e2e/support/search-bundle.js";
import { openPageModule } from "./page-module.js";

const BATCH = 500;

/** Gives `work` a function that calls pages/search.js, where the real model has embedded `passages`. */
export async function withSearchPage(bench, passages, work) {
  await buildSearch("dist/search");
  const { baseURL, close } = await serveEmbeddingModel();
  try {
    const page = await openPageModule(bench, "search");
    const call = (input) => page({ baseURL, ...input });
    for (let start = 0; start < passages.length; start += BATCH) {
      await call({ action: "embed", passages: passages.slice(start, start + BATCH) });
    }
    return await work(call);
  } finally {
    close();
  }
}
