import type { Plugin } from "vite";

const MARK = "?mini";
const CORE = /\/zod\/v4\/core\/[\w-]+\.js$/;
const MINI = /\/zod\/(v4\/)?(mini|locales)\/|\?mini$/;

/**
 * A module lies in one chunk, with all that any importer uses of it. So zod/mini gets its own copy
 * of zod's core, without the parts that only the full zod uses. Zod lets the schemas of two copies mix.
 */
export const ownZodCore: Plugin = {
  name: "own-zod-core",
  apply: "build",
  enforce: "pre",
  resolveId: {
    filter: { id: /^\.\.?\/.*\.js$/ },
    async handler(source, importer) {
      if (!importer || !MINI.test(importer)) return;
      const { id = "" } = (await this.resolve(source, importer.replace(MARK, ""))) ?? {};
      if (CORE.test(id)) return { id: id + MARK, moduleSideEffects: false };
    },
  },
};
