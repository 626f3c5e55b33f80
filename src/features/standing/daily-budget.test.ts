// The model is scripted, and each of its replies counts as 110 tokens.
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { call, startModel } from "../../../e2e/support/model-server.js";
import { OpenPlayground } from "../../playground/playground";

let model: Awaited<ReturnType<typeof startModel>>;
let playground: OpenPlayground;
beforeEach(async () => {
  model = await startModel();
  vi.useFakeTimers({ toFake: ["Date"], now: new Date(2027, 0, 4, 12) });
  vi.spyOn(console, "warn").mockImplementation(() => {});
});
afterEach(async () => {
  await playground.close();
  model.close();
  vi.useRealTimers();
});

const optionsWith = (dailyTokens) => ({
  model: model.options,
  tools: [{ name: "send", description: "", parameters: {}, run() {} }],
  standingAgents: [
    {
      name: "Clerk",
      actsAs: "user",
      dailyTokens,
      triggers: [
        { kind: "heartbeat", name: "Watch", everyMinutes: 10_000, checklist: "Look." },
        { kind: "event", name: "email", prompt: "Answer it." },
      ],
    },
  ],
});
const start = async (dailyTokens = undefined) => {
  playground = await OpenPlayground.start(optionsWith(dailyTokens));
};
const eventually = (read) => expect.poll(read, { timeout: 10_000 });
const spending = () => playground.standingAgent("Clerk").spending();
const endings = async () =>
  (await playground.triggers.firings.of("Clerk")).map(({ result, state }) => result ?? state);

test("silent heartbeats count against a budget that nobody set", async () => {
  await start();
  model.script({ text: "HEARTBEAT_OK" }, { text: "HEARTBEAT_OK" });
  for (const tokens of [110, 220]) {
    await playground.triggers.fire("Clerk", "Watch");
    await eventually(spending).toEqual({ tokens, dailyTokens: 200_000, paused: false });
  }
  await eventually(() => playground.storage.listConversations()).toEqual([]);
});

test.each([
  ["the next day", () => vi.setSystemTime(new Date(2027, 0, 5, 0, 1)), 300, 110],
  ["a higher budget", () => {}, 1000, 440],
])("at the limit a turn ends, and later events wait for %s", async (_, wait, limit, tokens) => {
  await start(300);
  model.script({ text: "One" }, call("list_files"), call("list_files"), { text: "Three" });
  for (const id of ["1", "2", "3"]) await playground.emit("email", {}, { id });
  await eventually(endings).toEqual(["done", "limit", "due"]);
  await eventually(() => playground.triggers.paused).toEqual(["Clerk"]);
  expect(await spending()).toEqual({ tokens: 330, dailyTokens: 300, paused: true });

  wait();
  playground.reconfigure(optionsWith(limit));
  await eventually(endings).toEqual(["done", "limit", "done"]);
  expect([playground.triggers.paused, (await spending()).tokens]).toEqual([[], tokens]);
});

test("a turn that goes in and out of the inbox counts once, and the user's own chat does not", async () => {
  await start();
  model.script({ text: "Hello" }, call("send"), call("send"), { text: "Sent" });
  await (await playground.standingAgent("Clerk").create()).send("Hi");
  await playground.emit("email");
  for (const tokens of [110, 220]) {
    await eventually(spending).toMatchObject({ tokens });
    await playground.inbox.answer((await playground.inbox.list())[0].id, true);
  }
  await eventually(endings).toEqual(["done"]);
  expect((await spending()).tokens).toBe(330);
});

test("turns that waited in the inbox share what is left of the day", async () => {
  await start(400);
  model.script(call("send"), call("send"), ...Array(4).fill(call("list_files")));
  for (const id of ["1", "2"]) await playground.emit("email", {}, { id });
  await eventually(spending).toMatchObject({ tokens: 220 });
  const [first, second] = await playground.inbox.list();
  await playground.inbox.answer(first.id, true);
  await eventually(endings).toEqual(["limit", "started"]);
  await playground.inbox.answer(second.id, true);
  await eventually(endings).toEqual(["limit", "limit"]);
  expect([(await spending()).tokens, model.requests.length]).toEqual([440, 4]);
});

test.each([
  ["the next day's", () => vi.setSystemTime(new Date(2027, 0, 5, 9))],
  ["a higher", () => playground.reconfigure(optionsWith(1000))],
])("a turn that waited in the inbox goes on with %s budget", async (_, wait) => {
  await start(100);
  model.script(call("send"), { text: "Sent" });
  await playground.emit("email");
  await eventually(spending).toMatchObject({ paused: true });
  wait();
  await playground.inbox.answer((await playground.inbox.list())[0].id, true);
  await eventually(endings).toEqual(["done"]);
});
