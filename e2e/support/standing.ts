import { test as base, expect } from "./fixtures";

export { expect };

export const ON_EMAIL = { kind: "event", name: "email", prompt: "Answer this email." };

/**
 * Sets `playground`, with the agents "Sales", which acts for the user and takes `sales` as its options,
 * and "Bot", which acts as itself. Each has a tool `send` of its own, and `ran()` outlasts a reload.
 */
function start(page, model, sales, options) {
  return page.evaluate(
    async ([model, sales, options]) => {
      const { openPlayground } = await import(`${location.origin}/lib/index.js`);
      window.openPlayground = openPlayground;
      window.ran = () => JSON.parse(localStorage.ran ?? "[]");
      const tool = (name, account, needsApproval) => ({
        name,
        description: `Does ${name}.`,
        parameters: {},
        needsApproval,
        run({ to }, { identity }) {
          localStorage.ran = JSON.stringify([...ran(), { name, account, to, ...identity }]);
          return to === "slow" ? new Promise(() => {}) : `${name} done for ${to}`;
        },
      });
      window.playground = await openPlayground({
        model,
        storageKey: "test",
        instructions: "Be the user's helper.",
        tools: [tool("send", "user", true), tool("look", "user", false)],
        standingAgents: [
          { name: "Sales", actsAs: "user", instructions: "Be in sales.", ...sales },
          { name: "Bot", actsAs: "itself", tools: [tool("send", "bot", true)] },
        ],
        onTriggered: ({ id }) => (window.triggered = [...(window.triggered ?? []), id]),
        ...options,
        ...(options.approves && { onApproval: async () => true }),
      });
      window.logs = async () =>
        Promise.all(
          (await playground.list()).map(async ({ id }) => (await playground.open(id)).events()),
        );
    },
    [model.options, sales, options],
  );
}

export const test = base.extend({
  /** Opens a tab. None may throw or log an error. */
  openTab: async ({ context, site, model }, use) => {
    const errors = [];
    await use(async (sales = { triggers: [ON_EMAIL] }, options = {}) => {
      const page = await context.newPage();
      page.on("pageerror", (error) => errors.push(error.message));
      page.on("console", (line) => line.text().startsWith("Fumehood") && errors.push(line.text()));
      await page.goto(site.url);
      await start(page, model, sales, options);
      return page;
    });
    expect(errors).toEqual([]);
  },
});

/** Of every listed conversation, newest first: its status and last words, or its error's code. */
const endings = (page) =>
  page.evaluate(async () =>
    (await logs()).map((log) => {
      const outcome = log.findLast(({ type }) => type === "turn_end")?.outcome;
      return outcome ? `${outcome.status}: ${outcome.error?.code ?? outcome.text}` : "open";
    }),
  );

export const expectEndings = (page, expected) => expect.poll(() => endings(page)).toEqual(expected);

export async function untilHeld(page, count = 1) {
  const list = () => page.evaluate(() => playground.inbox.list());
  await expect.poll(list).toHaveLength(count);
  return list();
}
