import { build } from "rolldown";

/** Bundles pages/NAME.js with the peers that it imports, to be served as /bench/NAME.js. */
export async function bundlePage(name, options) {
  await build({
    input: `bench/pages/${name}.js`,
    platform: "browser",
    // The library is measured as it was built.
    external: [/^\/lib\//],
    makeAbsoluteExternalsRelative: false,
    output: { file: `dist/bench/${name}.js`, minify: true, codeSplitting: false },
    ...options,
  });
}

/** Loads a bundled page in a tab of its own. Gives a function that calls its default export. */
export async function loadPage({ browser, site }, name) {
  const page = await browser.newPage();
  await page.goto(site.url);
  const module = await page.evaluateHandle((url) => import(url), `/bench/${name}.js`);
  return async (input) => {
    await page.bringToFront();
    return module.evaluate((module, input) => module.default(input), input);
  };
}

export async function openPageModule(bench, name) {
  await bundlePage(name);
  return loadPage(bench, name);
}
