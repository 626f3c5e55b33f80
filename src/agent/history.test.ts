import { afterAll, expect, test, vi } from "vitest";
import { call, gate, startModel } from "../../e2e/support/model-server.js";
import { openPlayground } from "../index";
import { readHistory } from "./history";

const model = await startModel();
afterAll(() => model.close());

/** With notices, a message that steers, several calls in a reply, an edit, a summary and a rewind. */
async function eventfulLog() {
  const playground = await openPlayground({
    model: model.options,
    tools: [{ name: "mail", description: "", parameters: {}, run: () => "Sent" }],
    onApproval: async () => ({ allow: true, input: { to: "Ann" } }),
  });
  const conversation = await playground.create();
  const list = { name: "list_files", input: {} };
  const { hold, release } = gate();
  model.script({ text: "Let me look", calls: [list, list], hold }, { text: "Looked" });
  const first = conversation.send("Look", { attachments: { "a.txt": "a" } });
  await vi.waitUntil(() => model.requests.length === 1, 10_000);
  const steering = conversation.send("And closely");
  await conversation.files.write("b.txt", "b");
  release();
  await Promise.all([first, steering]);
  const { length: to } = await conversation.events();

  model.script(call("mail"), { text: "Long. ".repeat(500) }, { text: "A summary" });
  await conversation.send("Again");
  await conversation.compact();
  model.script({ text: "After the summary" }, call("list_files"), { text: "After the rewind" });
  await conversation.send("Go on");
  await conversation.rewind({ to });
  await conversation.send("Another way");
  return structuredClone(await conversation.events());
}

const log = await eventfulLog();

test("a history that is read as the log grows is the one that is read at once", () => {
  expect(log.map(({ type }) => type)).toEqual(expect.arrayContaining(["compacted", "rewind"]));
  const starts = log.map((_, at) => log.slice(0, at + 1));
  const growing = starts.map((start) => readHistory(start));
  for (const [at, start] of starts.entries()) {
    const { words, ...whole } = readHistory(structuredClone(start));
    const { words: sofar, ...grown } = growing[at];
    expect(grown).toEqual(whole);
    for (const [seq, text] of words) expect(sofar.get(seq)).toBe(text);
  }
});

test("the model is told which call was edited", () => {
  expect(JSON.stringify(model.requests)).toMatch(/edited your call to \W+mail\W+ before/);
});

test("a step reads only the events that are new", () => {
  const read = new Set();
  const watched = log.map(
    (event) =>
      new Proxy(event, {
        get(_, field) {
          read.add(event.seq);
          return event[field];
        },
      }),
  );
  readHistory(watched.slice(0, -2));
  read.clear();
  readHistory(watched);
  // The first says when the conversation began.
  expect(read).toEqual(new Set([1, log.length - 1, log.length]));
});
