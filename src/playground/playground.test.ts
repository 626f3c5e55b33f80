import { describe, expect, test, vi } from "vitest";
import { openPlayground } from "../index";
import { scriptedFetch } from "../models/scripted";

const modelThat = (script) => ({
  baseURL: "https://scripted.invalid/v1",
  name: "m",
  fetch: scriptedFetch(script),
});
const model = modelThat(() => ({ text: "Hi" }));

test("conversations are listed by last use, renamed and deleted", async () => {
  const playground = await openPlayground({ model });
  const [first, second] = [await playground.create(), await playground.create()];
  await first.send("  What is\nthe total? ");
  await first.send("And then?");
  expect(await playground.list()).toEqual([
    { id: first.id, title: "What is the total?" },
    { id: second.id, title: "Untitled" },
  ]);

  await playground.rename(second.id, "Budget");
  await playground.delete(first.id);
  expect(await playground.list()).toEqual([{ id: second.id, title: "Budget" }]);
  await expect(playground.open(first.id)).rejects.toThrow("There is no conversation");
  await expect(first.send("Hello?")).rejects.toThrow("deleted");
  await expect(first.files.write("a", "")).rejects.toThrow("deleted");
  expect(await playground.open(second.id)).toBe(second);
});

test("files are written, read and removed, also many at once", async () => {
  const { files } = await (await openPlayground({ model })).create({
    files: { "b/bytes": Uint8Array.of(0, 255) },
  });
  await Promise.all([files.write("a", "\uFEFFé"), files.write("c", "")]);
  (await files.read("b/bytes")).fill(1);
  await files.remove("c");
  expect([await files.list(), await files.readText("a"), await files.read("b/bytes")]).toEqual([
    ["a", "b/bytes"],
    "é",
    Uint8Array.of(0, 255),
  ]);
  await expect(files.remove("c")).rejects.toThrow('"c" does not exist');
  await expect(files.write("a", null)).rejects.toThrow("a string or a Uint8Array");
});

test("the log cannot be changed through what the library hands out", async () => {
  const conversation = await (await openPlayground({ model })).create();
  await conversation.send("Hello");
  const reply = (await conversation.events()).find(({ type }) => type === "model_reply");
  expect(() => reply.toolCalls.push({})).toThrow(TypeError);
});

test("wrong arguments and late calls get coded errors", async () => {
  const playground = await openPlayground({ model });
  const conversation = await playground.create();
  const codeOf = (call) => call.catch(({ code }) => code);
  const calls = [
    playground.open(),
    conversation.files.write(undefined, "x"),
    conversation.send("Hi", { signal: {} }),
    playground.create(),
  ].map(codeOf);
  await playground.close();
  calls.push(codeOf(conversation.files.write("a", "")));
  expect(await Promise.all(calls)).toEqual([
    "bad_input",
    "bad_path",
    "bad_input",
    "closed",
    "closed",
  ]);
});

test("a message with a bad attachment is refused whole", async () => {
  const conversation = await (await openPlayground({ model })).create();
  await expect(
    conversation.send("Hi", { attachments: { good: "", "../bad": "" } }),
  ).rejects.toThrow("outside the workspace");
  expect([(await conversation.events()).length, conversation.status]).toEqual([1, "idle"]);
});

const tool = { name: "a", description: "", parameters: {}, run() {} };
test.each([
  [{ model: undefined }, "model: Invalid input"],
  [
    { model: { ...model, baseURL: "localhost:8080" } },
    "model.baseURL: expected an http or https address",
  ],
  [{ model: { ...model, apiKey: "sk-…abc" } }, "model.apiKey: has a character"],
  [{ tools: [{ ...tool, name: "a b" }] }, "tools.0.name"],
  [{ tools: [{ ...tool, name: "run_js" }] }, "Two tools are named run_js"],
  [{ limits: { steps: -1 } }, "limits.steps"],
])("the options %j are refused", (options, message) =>
  expect(openPlayground({ model, ...options })).rejects.toThrow(message),
);

describe("an application's own sandbox", () => {
  const result = { exitCode: 0, stdout: "", stderr: "", files: {} };

  async function start(run) {
    const create = vi.fn(async () => ({ run, delete: async () => {} }));
    const playground = await openPlayground({
      model: modelThat((results) =>
        results.length < 3
          ? { text: "", call: { name: "run_js", input: { code: "x" } } }
          : { text: results.join("|") },
      ),
      sandboxes: [{ name: "remote", description: "", network: true, create }],
    });
    return { create, conversation: await playground.create({ files: { a: "1", b: "1" } }) };
  }

  test("is sent only the files that it lacks", async () => {
    const sent = [];
    const { conversation } = await start(async ({ files }) => {
      sent.push(Object.keys(files));
      if (sent.length === 2) await conversation.files.write("a", "user");
      return { ...result, files: [{ made: "1" }, { a: "run" }, {}][sent.length - 1] };
    });
    const { text } = await conversation.send("Go");
    expect(sent).toEqual([["a", "b"], [], ["a", "a.conflict"]]);
    expect(text).toContain(
      "The user changed a meanwhile, and their version stays. Yours is in a.conflict.",
    );
  });

  test("is replaced when it dies, and cannot write outside the workspace", async () => {
    const answers = [
      () => Promise.reject(new Error("Lost the machine")),
      () => ({ ...result, files: { "../x": "" } }),
      () => result,
    ];
    const { conversation, create } = await start(async () => answers.shift()());
    expect((await conversation.send("Go")).text).toMatch(
      /^Lost the machine\|.*outside the workspace.*\|The run ended/,
    );
    expect([create.mock.calls.length, await conversation.files.list()]).toEqual([3, ["a", "b"]]);
  });

  test("is abandoned if it ignores Stop", async () => {
    const { conversation } = await start(() => new Promise(() => conversation.stop()));
    expect((await conversation.send("Go")).status).toBe("stopped");
  });
});
