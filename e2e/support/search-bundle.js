import { build } from "vite";

/**
 * Builds the search engine as the library is built, but with its inner parts as entries:
 * FOLDER/meaning.js, search-index.js and so on.
 */
export async function buildSearch(folder) {
  const names = ["meaning", "search-index", "keyword-index", "vector-index", "fuse"];
  await build({
    mode: "lib",
    logLevel: "error",
    plugins: [
      {
        name: "search-entries",
        config({ build }) {
          build.outDir = folder;
          build.rolldownOptions.input = names.map((name) => `src/memory/search/${name}.ts`);
        },
      },
    ],
  });
}
