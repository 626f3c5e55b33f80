import { readFileSync } from "node:fs";

/** A processor that counts events. `hook` is the body of its `afterAppend`. */
export const processor = (hook = "") => `export const initialState = 0;
export const reduce = (count) => count + 1;
export function afterAppend({ state, event, append }) {
  ${hook}
}`;

export const on = (type, request) =>
  processor(`if (event.type === "${type}") append(${JSON.stringify(request)});`);

export const BUILT_IN = readFileSync("src/agent/agent.ts", "utf8");

/** The built-in agent, with `code` at the start of its `afterAppend`. */
export const agentWith = (code) =>
  BUILT_IN.replace(/export function afterAppend.*\n/, (line) => `${line}${code}\n`);

export const example = (name) => readFileSync(`src/ui/processors/examples/${name}.js`, "utf8");

/** Sets `playground`, `conversation`, `asked` and `sent` as globals. Approvals get `globalThis.answer`. */
export async function openIn(page, model, { options, create, id } = {}) {
  await page.evaluate(
    async ({ model, options, create, id }) => {
      const inPage = "document" in globalThis;
      if (inPage) await loadLibrary();
      Object.assign(globalThis, { asked: [], sent: [], answer: true });
      const send = { name: "send", description: "", parameters: {}, run: (to) => sent.push(to) };
      globalThis.playground = await fumehood.openPlayground({
        model,
        storageKey: inPage ? "processors" : undefined,
        tools: [send],
        sandboxes: [
          fumehood.quickjs({ timeMs: 5000 }),
          ...(inPage ? [fumehood.webcontainer()] : []),
        ],
        onApproval: ({ tool, input }) => asked.push({ tool, input }) && answer,
        ...options,
      });
      globalThis.conversation = await (id ? playground.open(id) : playground.create(create));
    },
    { model: model.options, options, create, id },
  );
  const events = (type) =>
    page.evaluate(
      async (type) => (await conversation.events()).filter((each) => !type || each.type === type),
      type,
    );
  return {
    id: await page.evaluate(() => conversation.id),
    events,
    send: (text) => page.evaluate((text) => conversation.send(text), text),
    install: (name, source) =>
      page.evaluate((given) => conversation.installProcessor(given), { name, source }),
    list: () => page.evaluate(() => conversation.processors.list()),
    customs: async () => (await events("custom")).map(({ name }) => name),
    reasons: async () => (await events()).flatMap(({ reason }) => reason ?? []),
    idle: () => page.waitForFunction(() => conversation.status === "idle"),
  };
}
