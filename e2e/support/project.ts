// A conversation with packages on, whose commands a test runs as the terminal does.
import { test as base } from "./fixtures";
import { inNode } from "./in-node";
import { startRegistry } from "./registry.js";

export { expect } from "./fixtures";

export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads dependencies from the pattern
  registry: async ({}, use) => {
    const registry = await startRegistry();
    await use(registry);
    registry.close();
  },

  /** Starts a conversation with these files. An object among them is written as JSON. */
  project: async ({ library, registry, model }, use) => {
    await use(async (given = {}, options = {}) => {
      const files = Object.fromEntries(
        Object.entries(given).map(([path, data]) => [
          path,
          typeof data === "string" ? data : JSON.stringify(data, null, 2),
        ]),
      );
      const id = await library.evaluate(
        async ([options, files]) => {
          globalThis.playground ??= await fumehood.openPlayground(options);
          return (await playground.create({ files })).id;
        },
        [{ model: model.options, packages: { npm: registry.url }, ...options }, files],
      );
      return projectAt(library, id);
    });
  },
});

export function projectAt(library, id) {
  const project = {
    id,
    /** `output` has both streams. */
    run: (command) =>
      library.evaluate(
        async ([id, command]) => {
          const { shell } = await playground.open(id);
          const options = { signal: new AbortController().signal, onOutput() {} };
          const { exitCode, stdout, stderr } = await shell.run(command, options);
          return { exitCode, output: stdout + stderr };
        },
        [id, command],
      ),
    /** Gives the output of a command that must succeed. */
    async ok(command) {
      const { exitCode, output } = await project.run(command);
      if (exitCode !== 0) throw new Error(`${command} exited with ${exitCode}:\n${output}`);
      return output.trim();
    },
    paths: () => library.evaluate(async (id) => (await playground.open(id)).files.list(), id),
    json: async (path) => JSON.parse(await project.ok(`cat ${path}`)),
  };
  return project;
}

export const testInNode = inNode(test);
