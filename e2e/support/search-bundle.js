import { build, loadConfigFromFile } from "vite";

/**
 * Builds the search engine as the library is built, but with its inner parts as entries:
 * FOLDER/meaning.js, search-index.js and so on.
 */
export async function buildSearch(folder) {
  const names = ["meaning", "search-index", "vector-index", "fuse"];
  const { config } = await loadConfigFromFile({ command: "build", mode: "lib" });
  const input = names.map((name) => `src/features/memory/search/${name}.ts`);
  input.push("src/keywords/keyword-index.ts");
  await build({
    ...config,
    configFile: false,
    mode: "lib",
    logLevel: "error",
    // The others check and copy the real library.
    plugins: [],
    build: {
      ...config.build,
      outDir: folder,
      rolldownOptions: { ...config.build.rolldownOptions, input },
    },
  });
}
