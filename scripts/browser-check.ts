// An old browser may not even parse the bundle, so the check is in the page itself.
import type { Plugin } from "vite";
import { isBrowserSupported, UNSUPPORTED_BROWSER } from "../src/base/browser-support.ts";

const MESSAGE = `<main style="margin: 4em auto; padding: 0 1.5em; max-width: 32em; font: 16px/1.5 system-ui, sans-serif"><h1>This browser is too old</h1><p>${UNSUPPORTED_BROWSER}</p></main>`;

/** The message takes the place of `#root`, so that nothing renders over it. */
export const browserCheck: Plugin = {
  name: "browser-check",
  transformIndexHtml: () => [
    {
      tag: "script",
      injectTo: "body",
      children: `if (!(${isBrowserSupported})()) document.getElementById("root").outerHTML = ${JSON.stringify(MESSAGE)};`,
    },
  ],
};
