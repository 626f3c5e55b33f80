import { build } from "rolldown";

/**
 * Bundles pages/NAME.js with the peers that it imports and loads it in a tab of its own.
 * Gives a function that calls the module's default export there.
 */
export async function openPageModule({ browser, site }, name) {
  await build({
    input: `bench/pages/${name}.js`,
    platform: "browser",
    // The library is measured as it was built.
    external: [/^\/lib\//],
    makeAbsoluteExternalsRelative: false,
    output: { file: `dist/bench/${name}.js`, minify: true, codeSplitting: false },
  });
  const page = await browser.newPage();
  await page.goto(site.url);
  const module = await page.evaluateHandle((url) => import(url), `/bench/${name}.js`);
  return async (input) => {
    await page.bringToFront();
    return module.evaluate((module, input) => module.default(input), input);
  };
}
