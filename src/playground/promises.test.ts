// The promises of docs/security.md, across each feature that calls a model by itself.
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { textOf } from "../../e2e/support/archive.js";
import { SECRET, startEveryFeature } from "../../e2e/support/every-feature.js";
import { stride } from "../../e2e/support/fuzz.js";
import { expectIntact } from "../../e2e/support/intact.js";
import { inMemoryStorage } from "../storage/in-memory";

let world: Awaited<ReturnType<typeof startEveryFeature>>;
beforeEach(async () => {
  world = await startEveryFeature();
});
afterEach(() => world.close());

const until = (condition) => vi.waitUntil(condition, { timeout: 30_000, interval: 2 });
const asModel = (name) => (body) => body.model === name;
const inRole = (words) => (body) => body.messages[0].content.startsWith(words);

async function fireTrigger({ playground }) {
  await playground.emit("bill", { amount: 1 }, { id: "1" });
  await until(async () => {
    const [firing] = (await playground.storage.memory.read()).filter(
      ({ kind }) => kind === "firing",
    );
    return firing.state === "over";
  });
}

/** How to use each, and how to tell its own request to the model. */
const FEATURES = {
  "a review": [({ conversation }) => conversation.send("Pay"), asModel("reviewer")],
  "a subagent": [({ conversation }) => conversation.send("Delegate"), asModel("other")],
  "a verifier": [
    ({ conversation }) => conversation.pursue({ objective: "Pay" }),
    inRole("You verify"),
  ],
  "an attempt": [
    ({ conversation }) =>
      conversation.pursue({
        objective: "Pay",
        checkCommand: "true",
        attempts: 2,
        models: ["other"],
      }),
    asModel("other"),
  ],
  "a summary": [
    ({ conversation }) => conversation.send("Pay").then(() => conversation.compact()),
    inRole("You summarize"),
  ],
  "a consolidation": [
    ({ playground, conversation, signal }) =>
      conversation.send("Pay").then(() => playground.memory.consolidate({ signal })),
    inRole("You keep"),
  ],
  "an eval": [
    async ({ playground: { evals }, signal }) => {
      const { id } = await evals.save({ name: "Case", message: "Pay", rubric: "Paid" });
      return evals.run({ cases: [id], variants: [{ model: world.named("variant") }], signal });
    },
    asModel("variant"),
  ],
  "a trigger": [fireTrigger, asModel("clerk")],
};

async function start(options) {
  const playground = await world.open(options);
  return { playground, conversation: await playground.create() };
}
const everyConversation = async (playground) =>
  Promise.all((await playground.storage.listConversations()).map(({ id }) => playground.open(id)));

/** Gives all that was searched. */
async function expectNoKey(playground, outcome) {
  const conversations = await everyConversation(playground);
  const texts = await Promise.all([
    JSON.stringify([outcome?.message, outcome, world.model.requests, world.handed]),
    playground.storage.memory.read().then(JSON.stringify),
    playground.backup().then(textOf),
    ...conversations.map((each) => each.export().then(textOf)),
    ...conversations.map((each) => each.exportTrace({ content: true })),
  ]);
  expect(texts.join().match(new RegExp(`.{0,80}${SECRET}.{0,20}`))?.[0]).toBeUndefined();
  const { requests, headers } = world.model;
  expect(headers.map(({ authorization }) => authorization)).toEqual(
    requests.map(({ model }) => `Bearer ${SECRET}${model}`),
  );
  expect(world.chosen).toEqual(expect.arrayContaining([...world.origins]));
  return texts.join();
}

describe.each(Object.entries(FEATURES))("%s", (_, [use, isItsRequest]) => {
  test("sends each key only to its server, and keeps none that a refusal quotes", async () => {
    const user = await start();
    world.intercept = (body) => {
      const message = `Refused: ${SECRET}${body.model} and ${SECRET}address`;
      return isItsRequest(body) ? { status: 401, body: { error: { message } } } : undefined;
    };
    const outcome = await use(user).catch((error) => error);
    expect(await expectNoKey(user.playground, outcome)).toContain("Refused: [key] and [key]");
    await expectIntact(user.playground, user.conversation, world.model);
    await user.playground.close();
  });

  test("hangs up on the model when it is stopped, and the next turn works", async () => {
    const user = await start();
    const stopper = new AbortController();
    let [open, isWaiting] = [0, false];
    world.model.server.on("request", (_, response) => {
      open++;
      response.on("close", () => open--);
    });
    world.intercept = (body) => {
      if (!isItsRequest(body)) return undefined;
      isWaiting = true;
      return { raw: ": thinking\n\n", end: "hang" };
    };
    const using = use({ ...user, signal: stopper.signal }).catch(() => {});
    await until(() => isWaiting);
    const paid = [...world.paid];

    stopper.abort();
    for (const { id } of await user.playground.list())
      await (await user.playground.open(id)).stop();
    await using;
    await until(() => open === 0);
    expect(world.paid).toEqual(paid);
    await expectIntact(user.playground, user.conversation, world.model);
    await user.playground.close();
  });
});

test("the keys of an MCP server and a search service are kept nowhere, though both repeat them", async () => {
  const { playground, conversation } = await start({ connected: true });
  const outcome = await conversation.send("Search");
  await playground.memory.consolidate();
  const searched = await expectNoKey(playground, outcome);
  expect(searched).toContain("You sent Bearer [token] to /mcp?key=[token]");
  expect(searched).toContain("You sent Bearer [key]");
  await playground.close();
});

/** The storage as a tab has it that dies at its nth write, or if n is odd just after it: from then on, nothing is answered. */
function dyingAt(nth, storage) {
  const tab = { isDead: false };
  let writes = 0;
  const mortal =
    (write) =>
    async (...args) => {
      const isLast = ++writes === nth;
      const isAnswered = writes < nth;
      const result = isAnswered || (isLast && nth % 2 === 1) ? await write(...args) : undefined;
      if (isAnswered) return result;
      tab.isDead ||= isLast;
      return new Promise(() => {});
    };
  tab.storage = {
    ...storage,
    append: mortal(storage.append),
    addConversations: mortal(storage.addConversations),
    memory: { ...storage.memory, update: mortal(storage.memory.update) },
  };
  return tab;
}

/** The events that subscribers were given, by conversation: the user's, its children's and a trigger's. */
function follow({ playground, conversation }) {
  const shown = new Map();
  function watch(each) {
    if (shown.has(each.id)) return;
    shown.set(each.id, []);
    each.subscribe((event) => shown.get(each.id).push(event), { after: 0 });
    each.live.onChange.add(() => each.children.forEach(watch));
  }
  watch(conversation);
  playground.onListChange.add(async () => {
    for (const { id } of await playground.list()) watch(await playground.open(id));
  });
  return shown;
}

test.each(["a subagent", "an attempt", "a trigger"])(
  "%s that dies at a write loses no saved event and repeats no effect",
  async (feature) => {
    const [use] = FEATURES[feature];
    let [deaths, sawOthers, sawPayment] = [0, false, false];
    // The first write makes the conversation.
    for (let nth = 2; ; nth += stride, deaths++) {
      const storage = inMemoryStorage();
      const tab = dyingAt(nth, storage);
      const user = await start({ storage: tab.storage });
      const shown = follow(user);
      let isOver = false;
      use(user).then(
        () => (isOver = true),
        () => {},
      );
      await until(() => tab.isDead || isOver);
      user.playground.triggers.close();
      if (!tab.isDead) break;

      const playground = await world.open({ storage });
      const conversation = await playground.open(user.conversation.id);
      for (const [id, events] of shown) {
        const kept = await (await playground.open(id)).events();
        expect(kept.slice(0, events.length)).toEqual(events);
      }
      sawOthers ||= shown.size > 1;
      if (feature === "a trigger") await fireTrigger({ playground });
      else if (conversation.status === "interrupted")
        expect(await conversation.resume()).toMatchObject({ status: "done" });
      sawPayment ||= world.paid.length > 0;
      expect(world.paid).toEqual([...new Set(world.paid)]);
      await playground.close();
    }
    expect(deaths).toBeGreaterThan(3);
    expect([sawOthers, sawPayment]).toEqual([true, true]);
  },
);

test("a long message is stored once, whatever goes on to read it", async () => {
  const user = await start();
  const { playground, conversation } = user;
  await conversation.send(`Pay ${"at length ".repeat(500)}and once`);
  await FEATURES["an attempt"][0](user);
  await conversation.fork();
  await playground.memory.consolidate();
  await conversation.compact();
  await conversation.rewind({ to: 5 });
  await conversation.send("Again");
  const readers = world.model.requests.filter((body) => JSON.stringify(body).includes("and once"));
  expect(new Set(readers.map(({ model }) => model))).toEqual(
    new Set(["main", "reviewer", "other"]),
  );
  expect(textOf(await playground.backup()).match(/and once/g)).toHaveLength(1);
  await playground.close();
});
