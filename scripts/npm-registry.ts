// The project names no registry. Its builds use the one that npm is set to use.
import { execSync } from "node:child_process";
import type { Plugin } from "vite";

const ID = "virtual:npm-registry";

export const npmRegistry: Plugin = {
  name: "npm-registry",
  resolveId: { filter: { id: new RegExp(`^${ID}$`) }, handler: () => `\0${ID}` },
  load: {
    filter: { id: new RegExp(`^\0${ID}$`) },
    handler() {
      // Without any password that the address has.
      const { origin, pathname } = new URL(execSync("npm config get registry").toString().trim());
      return `export default ${JSON.stringify(origin + pathname)};`;
    },
  },
};
