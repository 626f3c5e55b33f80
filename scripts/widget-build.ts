// What the library's build needs for the widget.
import { cpSync, existsSync, rmSync } from "node:fs";
import { gzipSync } from "node:zlib";
import type { Plugin, Rolldown } from "vite";
import { isForNode } from "./node-build.ts";

const MAX_FIRST_RENDER_KB = 120;

export const widgetBuild = (): Plugin[] => [pageReact, noGlobals, sizeLimit, copyIntoApp];

const pageReact: Plugin = {
  name: "page-react",
  enforce: "pre",
  resolveId: (id, importer) =>
    importer?.endsWith("src/widget/react.ts") && /^react(-dom)?$/.test(id)
      ? { id, external: true }
      : null,
};

/** zod keeps registries in globals, and ours would change the settings of the page's own zod. */
const noGlobals: Plugin = {
  name: "no-globals",
  transform: {
    filter: {
      id: /node_modules\/zod\/v4\/core\/(core|registries)\.js$/,
    },
    handler: (code) => `const globalThis = {};${code}`,
  },
};

const sizeLimit: Plugin = {
  name: "widget-size-limit",
  generateBundle(_, bundle) {
    const needed = new Set(["widget.js"]);
    let bytes = 0;
    for (const name of needed) {
      const { code, imports } = bundle[name] as Rolldown.OutputChunk;
      bytes += gzipSync(code).length;
      for (const imported of imports) needed.add(imported);
    }
    const size = `The widget's first render takes ${(bytes / 1000).toFixed(1)} kB of gzipped JavaScript`;
    if (bytes > MAX_FIRST_RENDER_KB * 1000) this.error(`${size}, over ${MAX_FIRST_RENDER_KB} kB.`);
    this.info(`${size}.`);
    // Vite would add it to the page's head.
    const sheet = Object.keys(bundle).find((name) => name.endsWith(".css"));
    if (sheet) this.error(`${sheet} would leak into the page. Import it from ui/styles/index.css.`);
  },
};

/** The app's Embed page shows the widget, and its snippet loads it, from `lib/` under the app. */
const copyIntoApp: Plugin = {
  name: "copy-into-app",
  closeBundle(error) {
    if (error || !existsSync("dist/app")) return;
    rmSync("dist/app/lib", { recursive: true, force: true });
    cpSync("dist/lib", "dist/app/lib", { recursive: true, filter: (path) => !isForNode(path) });
  },
};
