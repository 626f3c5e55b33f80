import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { call, gate, startModel } from "../../../e2e/support/model-server.js";
import { reduceGoal } from "../../log/goal-state";
import { OpenPlayground } from "../../playground/playground";

const HOUR = 3_600_000;
const goal = { objective: "Answer", limits: { timeMs: 60_000 } };
const passes = [{ text: "Done" }, { text: '{"pass":true}' }];

let model: Awaited<ReturnType<typeof startModel>>;
let playground: OpenPlayground;
beforeEach(async () => {
  model = await startModel();
  playground = await OpenPlayground.start({ model: model.options });
});
afterEach(async () => {
  vi.restoreAllMocks();
  await playground.close();
  model.close();
});

/** The clocks jump, and no timer runs. */
function sleep(ms: number, clocks: { now(): number }[]): void {
  for (const clock of clocks) {
    const now = clock.now.bind(clock);
    vi.spyOn(clock, "now").mockImplementation(() => now() + ms);
  }
}

/** A goal that is at its second step, with `during` done in its first. */
async function underWay(during: () => unknown) {
  const conversation = await playground.create();
  const first = async () => {
    await during();
    return call("list_files");
  };
  model.script(first, { text: "Stuck", hold: gate().hold }, ...passes);
  void conversation.pursue(goal);
  await vi.waitFor(() => expect(model.requests).toHaveLength(2), 4000);
  return conversation;
}

const replayed = (events) => events.reduce((state, event) => reduceGoal(state, event), undefined);

test.each([
  ["a sleeping computer", [Date]],
  ["a frozen tab", [Date, performance]],
])("%s does not use up a goal's time, after a crash or Stop", async (_, clocks) => {
  const conversation = await underWay(() => sleep(HOUR, clocks));
  // A crash leaves only what is saved by now.
  expect(replayed(await conversation.events()).ms).toBeLessThan(12_000);
  await conversation.stop();
  expect((await conversation.resume()).status).toBe("done");
});

test("the time that it worked stays spent, and an edit long after a crash adds none", async () => {
  const conversation = await underWay(() => new Promise((done) => setTimeout(done, 200)));
  const events = await conversation.events();
  const { ms } = replayed(events);
  expect(ms).toBeGreaterThan(150);
  const edit = { type: "files_changed", author: "user", time: Date.now() + HOUR };
  expect(replayed([...events, edit]).ms).toBe(ms);
});

test("a log from before format 3 is timed by its events", () => {
  const events = [
    { type: "goal_set", goal, time: 1000 },
    { type: "check_start", time: 4000 },
  ];
  expect(replayed(events).ms).toBe(3000);
});
