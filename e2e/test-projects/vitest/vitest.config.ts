import { fileURLToPath } from "node:url";
import { configDefaults, defineConfig } from "vitest/config";

export default defineConfig({
  define: { VERSION: '"1.2"' },
  resolve: { alias: { "@": fileURLToPath(new URL("./src", import.meta.url)) } },
  test: { globals: true, setupFiles: "setup.js", exclude: [...configDefaults.exclude, "old/**"] },
});
