import { readdirSync, readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { call, lastText, startModel } from "../../e2e/support/model-server.js";
import { initialState } from "../log/state";
import { quickjs } from "../sandbox/quickjs";
import { findTools } from "../tools/find-tools";
import { BUILT_IN_NAMES } from "../tools/names";
import { queryTable } from "../tools/query-table";
import { OpenPlayground } from "./playground";

async function start(options = {}) {
  const model = await startModel();
  const playground = await OpenPlayground.start({ model: model.options, ...options });
  onTestFinished(() => Promise.all([playground.close(), model.close()]));
  return { model, conversation: await playground.create() };
}

test("the list of names is that of the built-in tools, in their order", async () => {
  const { conversation } = await start({ onApproval: async () => false });
  const offer = {
    sandbox: { ...quickjs(), background: true },
    python: quickjs(),
    hostTools: [],
    state: { ...initialState, instructions: { skills: "any", documents: "any" } },
  };
  const tools = conversation.extensions.flatMap((each) => each.tools?.(offer) ?? []);
  expect([...tools, findTools(tools), queryTable].map(({ name }) => name)).toEqual(BUILT_IN_NAMES);
});

test("a turn works with any one feature left out, and with none at all", async () => {
  const { model, conversation } = await start();
  const { extensions } = conversation;
  const [basics, ...features] = extensions;
  for (const kept of [...features.map((_, at) => features.toSpliced(at, 1)), []]) {
    extensions.splice(0, extensions.length, basics, ...kept);
    const content = crypto.randomUUID();
    model.script(
      call("write_file", { path: "a", content }),
      call("read_file", { path: "a" }),
      (body) => ({ text: lastText(body) }),
    );
    expect(await conversation.send("Go")).toMatchObject({
      status: "done",
      text: expect.stringContaining(content),
    });
  }
});

test("the loop names no feature", () => {
  // agent/processor.ts is the interface of the built-in agent too.
  const words =
    /(?<!agent\/)\b(chart|review|memory|subagent|goal|attempt|verifier|standing|inbox|processor|evals)/i;
  const files = readdirSync("src/loop", { recursive: true }).filter((name) =>
    /(?<!\.test)\.ts$/.test(name),
  );
  expect(files.length).toBeGreaterThan(9);
  expect(files.filter((name) => words.test(readFileSync(`src/loop/${name}`, "utf8")))).toEqual([]);
});
