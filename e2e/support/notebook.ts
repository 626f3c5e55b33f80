// A conversation with Python, whose cells a scripted model runs. The page is Chromium's or Firefox's.
import { test as base } from "./fixtures";
import { call, lastText } from "./model-server.js";
import { pythonIndexFixture } from "./python-index.js";

export { expect } from "./fixtures";

/** Opens `window.playground`, with a host tool `echo`. Call it again after a reload. */
export const openWithPython = (page, { limits, ...options }) =>
  page.evaluate(
    async ([limits, options]) => {
      window.fumehood = await import(`${location.origin}/lib/index.js`);
      const echo = {
        name: "echo",
        description: "Gives its input back.",
        parameters: { type: "object" },
        run: (input) => input,
      };
      window.playground = await fumehood.openPlayground({
        storageKey: "python",
        python: fumehood.python(limits),
        tools: [echo],
        onApproval: ({ input }) => !input.refuse,
        ...options,
      });
    },
    [limits ?? {}, options],
  );

export async function startNotebook(page, model, files = {}) {
  const id = await page.evaluate(async (files) => (await playground.create({ files })).id, files);
  return notebookAt(page, model, id);
}

export function notebookAt(page, model, id) {
  const notebook = {
    id,
    /** Calls `work(conversation, given)` in the page. */
    with: (work, given) =>
      page.evaluate(
        `playground.open("${id}").then((each) => (${work})(each, ${JSON.stringify(given)}))`,
      ),
    /** What the model is told of a call. */
    async tool(name, input) {
      model.script(call(name, input), { text: "Done." });
      const { status, error } = await notebook.with((each) => each.send("Go on."));
      if (status !== "done") throw new Error(`The turn was ${status}. ${error?.message}`);
      const { messages } = model.requests.at(-1);
      return lastText({ messages: messages.filter(({ role }) => role === "tool") });
    },
    cell: (code) => notebook.tool("run_python", { code }),
    shell: (command) => notebook.tool("shell", { command }),
    lastSeq: () => notebook.with(async (each) => (await each.events()).at(-1).seq),
    fork: async (at) =>
      notebookAt(
        page,
        model,
        await notebook.with(async (each, at) => (await each.fork({ at })).id, at),
      ),
  };
  return notebook;
}

export const test = base.extend({
  ...pythonIndexFixture,
  /** Takes the files, and options for the playground with `limits` for Python. */
  open: async ({ page, site, model }, use) => {
    await use(async (files, options) => {
      await page.goto(site.url);
      await openWithPython(page, { model: model.options, ...options });
      return startNotebook(page, model, files);
    });
  },
});
