import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { call, lastText, startModel } from "../../../e2e/support/model-server.js";
import { openPlayground } from "../../index";

let model: Awaited<ReturnType<typeof startModel>>;
beforeEach(async () => {
  model = await startModel();
});
afterEach(() => {
  model.close();
  vi.useRealTimers();
});

const start = async (options = {}, more = {}) =>
  (await openPlayground({ model: { ...model.options, ...options }, ...more })).create();

const WRITE = '{"name": "write_file", "arguments": {"path": "a.txt", "content": "1"}}';
const fenced = (text) => `\`\`\`json\n${text}\n\`\`\``;

describe.each(["chat", "responses", "messages"])("over %s", (api) => {
  test.each([
    ["is empty", " ", "was empty"],
    ["has a call among its words", `I will do it:\n${fenced(WRITE)}\nDone!`, "as text"],
    ["has a broken call", `<tool_call>${WRITE.slice(0, -2)}</tool_call>`, "as text"],
    ["has two calls", `${WRITE}\n${WRITE}`, "as text"],
    ["has a call in a form of its own", 'write_file("a.txt", "1")', "as text"],
  ])("a reply that %s is corrected twice, and then fails", async (_, text, words) => {
    const conversation = await start({ api });
    model.script({ text }, { text }, { text }, { text: "Fine" });
    const { status, error, usage, text: answer } = await conversation.send("Write it");

    expect([status, error.code, answer]).toEqual(["failed", "no_tool_use", ""]);
    expect(error.message).toContain("does not use tools");
    expect(usage.outputTokens).toBe(30);
    expect(JSON.stringify(model.requests[2]).split(words)).toHaveLength(3);
    expect(await conversation.files.list()).toEqual([]);
    expect((await conversation.send("Again")).text).toBe("Fine");
  });
});

test("corrections count afresh after a good reply, and each is a step", async () => {
  const conversation = await start({}, { limits: { steps: 6 } });
  model.script({}, {}, call("list_files"), {}, {}, { text: "Done" });
  expect((await conversation.send("Go")).text).toBe("Done");
  model.script(...Array(5).fill(call("list_files")), {}, {});
  expect((await conversation.send("Go")).error.code).toBe("step_limit_reached");
  expect(model.requests).toHaveLength(12);
});

test.each([
  ["bare", WRITE],
  ["in tags", `<tool_call>\n${WRITE}\n</tool_call>`],
  ["in the wrong tags", `<tools>\n${WRITE}\n</tool_call>`],
  ["in a fence", fenced(WRITE)],
  ["with parameters", WRITE.replace("arguments", "parameters")],
])("a reply that is one call, %s, is run", async (_, text) => {
  const conversation = await start();
  model.script({ text }, { text: "Done" });
  expect((await conversation.send("Explain sales_2024.json in a.txt")).text).toBe("Done");
  expect(await conversation.files.readText("a.txt")).toBe("1");
  expect(model.requests[1].messages[2]).toMatchObject({ content: null, tool_calls: [{}] });
});

test.each([
  ["an example that was asked for", "Show an example of a write_file call", [], fenced(WRITE)],
  ["a call that is only to be shown", "Just show me the JSON you would send", [], fenced(WRITE)],
  ["a list of the tools", "What can you do?", [], "- read_file (reads)\n- `write_file(path)`"],
  ["a program", "Write Python", [], '```python\nread_file("a.txt")\n```'],
  ["the user's own text", `Repeat this: ${WRITE}`, [], WRITE],
  ["a file's content", "Print call.json", [call("read_file", { path: "call.json" })], WRITE],
  ["data with a name", "Describe Ann", [], '{"name": "Ann", "arguments": {"a": 1}}'],
  ["talk of a tool", "Go", [], "I could use write_file (or edit_file) for that."],
  ["a call that was made", "Go", [call("list_files")], "I ran:\n```\nlist_files({})\n```"],
])("%s is an answer, and runs nothing", async (_, message, calls, text) => {
  const conversation = await start();
  await conversation.files.write("call.json", WRITE);
  model.script(...calls, { text });
  expect(await conversation.send(message)).toMatchObject({ status: "done", text });
  expect(await conversation.files.list()).toEqual(["call.json"]);
});

describe("a small model's answer", () => {
  const attachments = { "notes.txt": "The code is 7." };
  const read = (path) => call("read_file", { path });

  test.each([
    ["names the file", "notes.txt?"],
    ["comes with it", "What is the code?"],
  ])("to a question that %s waits until the file is read", async (_, question) => {
    const conversation = await start({ small: true });
    const guess = { text: "It is 3." };
    model.script(guess, read("other.txt"), guess, read("notes.txt"), { text: "7" }, { text: "8" });
    expect((await conversation.send(question, { attachments })).text).toBe("7");
    expect(lastText(model.requests[1])).toContain('Nothing has read "notes.txt"');
    expect((await conversation.send("And one more than notes.txt says?")).text).toBe("8");
  });

  test("about a file that cannot be read is taken, and so is the next", async () => {
    const conversation = await start({ small: true });
    model.script(read("a.pdf"), { text: "I cannot read it." }, { text: "Paris" });
    const pdf = { "a.pdf": Uint8Array.of(255, 254, 0), "b.txt": "b" };
    expect((await conversation.send("What is in this?", { attachments: pdf })).status).toBe("done");
    expect((await conversation.send("What is the capital of France?")).text).toBe("Paris");
  });

  test("about a table is possible also where its columns cannot be had, as with no worker", async () => {
    const conversation = await start({ small: true });
    model.script(read("a.csv"), { text: "One" });
    const outcome = await conversation.send("a.csv?", { attachments: { "a.csv": "n\n1\n" } });
    expect(outcome.text).toBe("One");
  });

  test("to a greeting does not, and neither does a capable model's", async () => {
    model.script({ text: "Hello" }, { text: "Hello" });
    for (const [small, message] of [
      [true, "Hi there"],
      [false, "What is in notes.txt?"],
    ])
      expect((await (await start({ small })).send(message, { attachments })).text).toBe("Hello");
  });
});

test("the model is told when the date has changed, after the prompt that is cached", async () => {
  vi.useFakeTimers({ toFake: ["Date"], now: new Date("2026-03-01T12:00Z") });
  const conversation = await start();
  for (const now of ["2026-03-01T23:00Z", "2026-03-04T08:00Z", "2026-03-04T09:00Z"]) {
    vi.setSystemTime(new Date(now));
    model.script({ text: "Hi" });
    await conversation.send("Go");
  }
  expect(model.requests.map(lastText)).toEqual([
    "Go",
    "<notice>Today is 2026-03-04 (UTC).</notice>\n\nGo",
    "Go",
  ]);
  expect(model.requests[2].messages[0]).toEqual(model.requests[0].messages[0]);
});
