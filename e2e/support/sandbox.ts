import { test as base, inSharedPage } from "./fixtures";
import { inNode } from "./in-node";

export { expect } from "./fixtures";

export const test = base.extend({
  /** The name under which the library exports the provider. */
  provider: ["quickjs", { option: true }],

  /** Runs each piece of work in turn on one new sandbox. Files come back as text. */
  runAll: async ({ library, provider }, use) => {
    await use((works, limits) =>
      library.evaluate(
        async ([provider, works, limits]) => {
          const host = {
            echo: async (input) => input,
            never: () => new Promise(() => {}),
            refuse: () => Promise.reject(new Error("Not allowed")),
          };
          const sandbox = await fumehood[provider](limits).create({ host });
          const results = [];
          for (const work of works) {
            const result = await sandbox.run(typeof work === "string" ? { code: work } : work);
            const files = Object.entries(result.files).map(([path, bytes]) => [
              path,
              bytes && new TextDecoder().decode(bytes),
            ]);
            results.push({ ...result, files: files.sort() });
          }
          await sandbox.delete();
          return results;
        },
        [provider, works, limits],
      ),
    );
  },

  run: async ({ runAll }, use) => {
    await use(async (work, limits) => (await runAll([work], limits))[0]);
  },
});

export const testInNode = inNode(test);

export const testInSharedPage = inSharedPage(test);
