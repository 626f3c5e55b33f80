// One fault of each kind, on the real nats-server. The `faults` benchmark deals a hundred.
import { tmpdir } from "node:os";
import { lacking } from "../scripts/extras.js";
import { breachesOf } from "./support/fault-check.js";
import { faultTrial, NO_BREACHES } from "./support/fault-trial.js";
import { gate } from "./support/model-server.js";
import { expect, test, typesOf } from "./support/team.js";

test.skip(...lacking("NATS"));
test.skip(...lacking("POSIX"));

test("no fault loses an event, writes a position twice or repeats an effect", async () => {
  test.slow();
  const faults = [
    ["kill", "tab"],
    ["kill", "runner"],
    ["server", "tab"],
    ["freeze", "tab"],
    ["cut", "tab"],
  ];
  const results = await Promise.all(
    faults.map((fault, seed) =>
      faultTrial({ faults: [fault], seed, inBrowser: seed === 0, folder: tmpdir() }),
    ),
  );
  expect(results).toMatchObject(faults.map(() => NO_BREACHES));
  expect(results.slice(0, 2)).toMatchObject([{ takeovers: 1 }, { takeovers: 1 }]);
  for (const { events, effects } of results) expect(Math.min(events, effects)).toBeGreaterThan(0);
});

test("the check finds each kind of breach", () => {
  const request = { seq: 1, type: "tool_request", input: "payment-1-end" };
  const start = { seq: 2, type: "tool_start" };
  const breaches = breachesOf([{ events: [request, start] }, { events: [start] }], {
    saved: [request, { ...start, time: 1 }],
    receipts: ["receipt-1-end"],
    effects: ["payment-1-end", "payment-1-end", "payment-2-end"],
  });
  expect(breaches).toEqual({
    lost: ["event 2, tool_start", "receipt-1-end", "the start of payment-2-end"],
    doubled: ["event 2 follows 2"],
    repeated: ["payment-1-end"],
  });
});

// As when a cluster's leader dies between storing a commit and repeating it.
test("a follower that missed the news of a turn's end still sees it", async ({ team }) => {
  const [ann, bob] = [await team.join("Ann"), await team.join("Bob")];
  const own = await ann.create();
  await own.share();
  const copy = await bob.open(own.id);
  const { hold, release } = gate();
  ann.model.script({ text: "It is done", hold });
  const outcome = own.send("Go");
  await expect.poll(() => [copy.status, ann.model.requests.length]).toEqual(["running", 1]);
  bob.line.drops = /MSG fumehood\.(news|tell)\./;
  release();
  await outcome;
  await expect.poll(() => copy.status, { timeout: 20_000 }).toBe("idle");
  expect(await typesOf(copy, "model_reply")).toMatchObject([{ text: "It is done" }]);
});
