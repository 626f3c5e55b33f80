// Archives whose hashes are right and whose contents are not. archive.test.ts damages their bytes.
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { strFromU8, strToU8 } from "fflate";
import { afterAll, beforeAll, expect, test } from "vitest";
import { edited, sha256, unpack } from "../../../e2e/support/archive.js";
import { CRASH, damaged, holds, jsonEdits, patience } from "../../../e2e/support/fuzz.js";
import { expectIntact } from "../../../e2e/support/intact.js";
import { call, startModel } from "../../../e2e/support/model-server.js";
import { OpenPlayground } from "../../playground/playground";

const sandbox = {
  name: "pretend",
  description: "",
  network: false,
  create: async ({ host }) => ({
    async run({ code }) {
      if (code) await host.pay({});
      return { exitCode: 0, stdout: "", stderr: "", files: {} };
    },
    delete: async () => {},
  }),
};
const pay = { name: "pay", description: "", parameters: {}, run: () => "Paid" };

let model: Awaited<ReturnType<typeof startModel>>;
let archive: Uint8Array;
const open = () =>
  OpenPlayground.start({
    model: model.options,
    sandboxes: [sandbox],
    tools: [pay],
    onApproval: async () => true,
  });

beforeAll(async () => {
  model = await startModel();
  const conversation = await (await open()).create({ files: { "a.txt": "0" } });
  const plan = call("update_plan", { steps: [{ step: "Pay", status: "pending" }] });
  model.script({ reasoning: "Hm", calls: [...plan.calls, ...call("run_js", { code: "1" }).calls] });
  model.script(call("delegate", { task: "Help" }), { text: "Helped" }, { text: "Done" });
  await conversation.send("First");
  model.script({ text: "A summary" }, { status: 401 });
  await conversation.compact();
  await conversation.snapshots.save("Named");
  const to = (await conversation.events()).length;
  await conversation.send("Undone");
  await conversation.rewind({ to });
  model.script(call("write_file", { path: "a.txt", content: "1" }), { text: "Met" });
  await conversation.pursue({ objective: "Write", checkCommand: "true" });
  archive = await conversation.export();
}, 60_000);
afterAll(() => model.close());

/** It is refused with the reason and adds nothing, or else all that it adds is of use. */
async function expectRefusedOrIntact(zip) {
  const playground = await open();
  const added = await playground.restore(zip).catch(async ({ code, message }) => {
    expect(message).not.toMatch(CRASH);
    expect(code).toMatch(/^(bad_archive|newer_format)$/);
    expect(await playground.list()).toEqual([]);
  });
  for (const { id } of added ?? [])
    await expectIntact(playground, await playground.open(id), model);
  if (added) await (await open()).restore(await playground.backup());
  await playground.close();
}

const place = fc.noBias(fc.nat());

test("an event with damaged fields", patience, () =>
  holds(12, place, jsonEdits, (at, edits) =>
    expectRefusedOrIntact(
      edited(archive, ({ events }) => {
        const { seq, time, author, type, ...body } = events[at % events.length];
        events[seq - 1] = { seq, time, author, type, ...damaged(body, edits.slice(0, 2)) };
      }),
    ),
  ),
);

test("sound events that are lost, repeated, out of order or cut off", patience, () => {
  const moves = fc.array(fc.tuple(place, fc.option(place, { freq: 3 })), { maxLength: 3 });
  return holds(12, moves, fc.option(place, { freq: 2 }), (moves, end) =>
    expectRefusedOrIntact(
      edited(archive, ({ events }) => {
        const { length } = events;
        // In place, so that what points to the others still does.
        for (const [to, from] of moves) {
          const other = events[from % length];
          const body = from === null ? { ...other, type: "custom", name: "lost" } : other;
          events[to % length] = { ...body, seq: (to % length) + 1 };
        }
        if (end !== null) events.length = (end % length) + 1;
      }),
    ),
  );
});

test("a backup with a damaged list of logs or damaged records", patience, () => {
  const backup = readFileSync("e2e/fixtures/format-2/backup.zip");
  const names = Object.keys(unpack(backup).manifest.records);
  return holds(6, fc.option(fc.constantFrom(...names)), jsonEdits, (name, edits) =>
    expectRefusedOrIntact(
      edited(backup, ({ files, manifest }) => {
        for (const log of name ? [] : manifest.logs)
          Object.assign(log, damaged({ listed: log.listed, from: log.from }, edits));
        if (!name) return;
        const path = `records/${name}.json`;
        files[path] = strToU8(JSON.stringify(damaged(JSON.parse(strFromU8(files[path])), edits)));
        manifest.records[name] = sha256(files[path]);
      }),
    ),
  );
});

const all = (events, wanted) => events.filter(({ type }) => type === wanted);
const lose = (event) => Object.assign(event, { type: "custom", name: "lost" });

test.each([
  ["replies to nothing", (events) => all(events, "model_start").forEach(lose)],
  [
    "one id for every call",
    (events) => {
      lose(all(events, "compacted")[0]);
      for (const { toolCalls } of all(events, "model_reply")) toolCalls.splice(1);
      for (const each of events.flatMap((event) => event.toolCalls ?? event))
        if (each.callId) each.callId = "same";
    },
  ],
  [
    "one id twice in a reply",
    (events) => {
      const [{ toolCalls }] = all(events, "model_reply").slice(-2);
      toolCalls.push(toolCalls[0]);
    },
  ],
  [
    "a call after the last turn",
    (events) => events.push({ ...all(events, "model_reply").at(-2), seq: events.length + 1 }),
  ],
  [
    "a request after the last turn",
    (events) => events.push({ ...all(events, "model_request")[0], seq: events.length + 1 }),
  ],
  ["an empty id", (events) => (all(events, "model_reply").at(-2).toolCalls[0].callId = "")],
  ["an empty result", (events) => (all(events, "tool_result").at(-1).output = "")],
  [
    "an echo in another's name",
    (events) => {
      const [asks, ends] = all(events, "model_reply").slice(-2);
      asks.echo = { message: {}, calls: [{ id: "other" }] };
      ends.echo = { message: { role: "user", tool_calls: [{ id: "" }] }, calls: [] };
    },
  ],
  [
    "a summary between a call and its result",
    (events) => {
      const start = all(events, "tool_start").at(-1);
      Object.assign(start, all(events, "compacted")[0], { seq: start.seq, keepFrom: start.seq });
    },
  ],
  [
    "counts that add up to infinity",
    (events) => {
      for (const { usage } of all(events, "model_reply")) usage.inputTokens = 1e308;
    },
  ],
])("a log with %s", (_, change) =>
  expectRefusedOrIntact(edited(archive, ({ events }) => change(events))),
);
