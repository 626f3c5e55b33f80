// Code that runs somewhere else is imported as text: `import source from "./file.ts?node"`.
import { type InputOptions, type OutputOptions, rolldown, type Plugin as Step } from "rolldown";
import type { Plugin } from "vite";
import { notePackages } from "./licenses.ts";

export function textBundles(
  query: string,
  { plugins = [], ...input }: Omit<InputOptions, "plugins"> & { plugins?: Step[] },
  output: OutputOptions,
): Plugin {
  return {
    name: `text-bundles${query}`,
    enforce: "pre",
    async load(id) {
      if (!id.endsWith(query)) return;
      const bundle = await rolldown({
        ...input,
        input: id.slice(0, -query.length),
        plugins: [...plugins, notePackages],
      });
      const generated = await bundle.generate({ ...output, minify: true });
      for (const file of await bundle.watchFiles) this.addWatchFile(file);
      await bundle.close();
      return `export default ${JSON.stringify(generated.output[0].code)};`;
    },
  };
}

/** A script for Node, in a WebContainer or on a remote machine. */
export const nodeBundles = (): Plugin =>
  textBundles("?node", { platform: "node" }, { format: "cjs" });

/** For a worker that cannot be a module. */
export const classicBundles = (): Plugin =>
  textBundles("?classic", { moduleTypes: { ".py": "text" } }, { format: "iife" });

/** For a script tag in a preview. */
export const previewBundles = (): Plugin =>
  textBundles(
    "?preview",
    {
      // React's production build gives its errors as numbers, which a model cannot look up.
      transform: { define: { "process.env.NODE_ENV": '"development"' } },
      moduleTypes: { ".css": "text" },
    },
    { format: "iife" },
  );
