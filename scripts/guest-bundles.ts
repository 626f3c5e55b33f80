import { rolldown } from "rolldown";
import type { Plugin } from "vite";

const QUERY = "?guest";

/** Makes `import source from "./file.ts?guest"` the file's CommonJS bundle, as text for QuickJS. */
export function guestBundles(): Plugin {
  return {
    name: "guest-bundles",
    enforce: "pre",
    async load(id) {
      if (!id.endsWith(QUERY)) return;
      const bundle = await rolldown({ input: id.slice(0, -QUERY.length) });
      const { output } = await bundle.generate({
        format: "cjs",
        exports: "default",
        minify: true,
        // The console prints the names of classes.
        keepNames: true,
      });
      for (const file of await bundle.watchFiles) this.addWatchFile(file);
      await bundle.close();
      return `export default ${JSON.stringify(output[0].code)};`;
    },
  };
}
