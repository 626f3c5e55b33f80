import { readFileSync } from "node:fs";
import react from "@vitejs/plugin-react";
import type { Plugin, UserConfig } from "vite";
import { VitePWA } from "vite-plugin-pwa";
import { defineConfig } from "vitest/config";
import { browserCheck } from "./scripts/browser-check.ts";
import { declarations } from "./scripts/declarations.ts";
import { guestBundles } from "./scripts/guest-bundles.ts";
import { isolationHeaders } from "./scripts/isolation-headers.ts";
import { licenses, notePackages } from "./scripts/licenses.ts";
import { nodeBuild, noteWorkers } from "./scripts/node-build.ts";
import { npmRegistry } from "./scripts/npm-registry.ts";
import { ownZodCore } from "./scripts/own-zod-core.ts";
import { patchedEngine } from "./scripts/patched-engine.ts";
import { pyodidePackages } from "./scripts/pyodide-packages.ts";
import { sheetjsFixes } from "./scripts/sheetjs-fixes.ts";
import { classicBundles, nodeBundles, previewBundles } from "./scripts/text-bundles.ts";
import { widgetBuild } from "./scripts/widget-build.ts";

/** It must pass through its plugin. */
const SHEETJS = "@e965/xlsx";

const PAGES = ["index.html", "lab/index.html", "lab/isolated/index.html"];

const app: UserConfig = {
  build: {
    outDir: "dist/app",
    modulePreload: { polyfill: false },
    rolldownOptions: { input: PAGES },
  },
};

const offline = VitePWA({
  strategies: "injectManifest",
  srcDir: "src/app",
  filename: "service-worker.ts",
  injectRegister: false,
  manifest: false,
  injectManifest: {
    globPatterns: ["**/*.{html,js,css,svg,wasm,webmanifest}", "icon-*.png"],
    // Large, and for few people. WebContainer and Daytona are of no use offline, and Python and the two models store their own.
    globIgnores: [
      "**/webcontainer-{client,sandbox}-*",
      "**/{daytona,machine}-sandbox-*",
      "**/{embedding,document}-worker-*",
      "**/pdfium-*",
      "**/pyodide*",
      "**/ort-wasm-*",
      "**/wllama-*",
      "**/mermaid.tiny-*",
    ],
    maximumFileSizeToCacheInBytes: 8 * 1024 * 1024,
  },
});

// Not `build.lib`, which inlines wasm as base64 and leaves `process.env` in the output.
const lib: UserConfig = {
  publicDir: false,
  build: {
    outDir: "dist/lib",
    modulePreload: false,
    rolldownOptions: {
      input: { index: "src/index.ts", widget: "src/widget/index.ts", react: "src/widget/react.ts" },
      preserveEntrySignatures: "strict",
      output: { entryFileNames: "[name].js" },
    },
  },
};

// The shell is built as a worker is, but imported. Vite overrides this setting in `rolldownOptions`.
const keepExports: Plugin = {
  name: "keep-exports",
  options: (options) => ({ ...options, preserveEntrySignatures: "strict" }),
};

// Otherwise a view that imports one name through the door would load all that is behind it.
const lazyDoor: Plugin = {
  name: "lazy-door",
  transform: {
    filter: { id: /src\/playground\/index\.ts$/ },
    handler: () => ({ moduleSideEffects: false }),
  },
};

// Vite would put so small a file into its consumer's bundle, and a service worker needs an address.
const outerWorkerStaysAFile: Plugin = {
  name: "outer-worker-stays-a-file",
  generateBundle(_, bundle) {
    for (const file of Object.values(bundle))
      if (file.type === "chunk")
        file.code = file.code.replace(/outer-worker-[\w-]+\.js/, "$&?no-inline");
  },
};

// Otherwise a browser finds an entry's imports one level at a time, and they are four deep.
const flatImports: Plugin = {
  name: "flat-imports",
  generateBundle(_, bundle) {
    for (const file of Object.values(bundle)) {
      if (file.type !== "chunk" || !file.isEntry) continue;
      const needed = new Set(file.imports);
      for (const name of needed) {
        const chunk = bundle[name];
        if (chunk?.type !== "chunk") continue;
        if (!file.imports.includes(name)) file.code += `import"./${name}";`;
        for (const imported of chunk.imports) needed.add(imported);
      }
    }
  },
};

// An application that signs in to an MCP server serves a copy.
const signInPage: Plugin = {
  name: "sign-in-page",
  generateBundle() {
    const fileName = "signed-in.html";
    this.emitFile({ type: "asset", fileName, source: readFileSync(`public/${fileName}`) });
  },
};

export default defineConfig(({ mode }) => ({
  base: "./",
  plugins: [
    react(),
    lazyDoor,
    browserCheck,
    npmRegistry,
    pyodidePackages,
    isolationHeaders(),
    guestBundles(),
    patchedEngine(),
    nodeBundles(),
    previewBundles(),
    classicBundles(),
    sheetjsFixes(),
    mode === "production" && [ownZodCore, offline],
    mode === "lib" && [
      declarations(),
      nodeBuild(),
      licenses(),
      widgetBuild(),
      flatImports,
      signInPage,
      outerWorkerStaysAFile,
    ],
  ],
  resolve: {
    // The bundler orders some imports by path, so a linked node_modules would change the output.
    preserveSymlinks: mode === "lib",
  },
  // The dev server does not look inside workers, and reloads the page when it finds a new package.
  optimizeDeps: {
    exclude: [SHEETJS],
    entries: [
      ...PAGES,
      "src/sandbox/quickjs/*/main.ts",
      "src/{charts,documents,features,preview,tables,ui}/**/*worker.ts",
    ],
  },
  // A bundler that consumes the library copies a worker's file but not what that file imports.
  worker: {
    format: "es",
    plugins: () => [
      guestBundles(),
      patchedEngine(),
      sheetjsFixes(),
      keepExports,
      notePackages,
      noteWorkers,
    ],
    rolldownOptions: { output: { codeSplitting: false } },
  },
  preview: {
    cors: true,
    host: "127.0.0.1",
    port: Number(process.env.PORT ?? 4173),
    strictPort: true,
  },
  // The time limit is for a hang. These share the cores with the build.
  test: {
    include: ["src/**/*.test.ts"],
    setupFiles: ["src/base/node/polyfills.ts"],
    testTimeout: 120_000,
    maxWorkers: "100%",
    server: { deps: { inline: [SHEETJS] } },
  },
  ...(mode === "lib" ? lib : app),
}));
