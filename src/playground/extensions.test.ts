import { expect, onTestFinished, test } from "vitest";
import { initialState } from "../log/state";
import { quickjs } from "../sandbox/quickjs";
import { findTools } from "../tools/find-tools";
import { BUILT_IN_NAMES } from "../tools/names";
import { queryTable } from "../tools/query-table";
import { OpenPlayground } from "./playground";

test("the list of names is that of the built-in tools, in their order", async () => {
  const playground = await OpenPlayground.start({
    model: { baseURL: "http://127.0.0.1", name: "a" },
    onApproval: async () => false,
  });
  onTestFinished(() => playground.close());
  const offer = {
    sandbox: { ...quickjs(), background: true },
    hostTools: [],
    state: { ...initialState, instructions: { skills: "any", documents: "any" } },
  };
  const tools = (await playground.create()).extensions.flatMap((each) => each.tools?.(offer) ?? []);
  expect([...tools, findTools(tools), queryTable].map(({ name }) => name)).toEqual(BUILT_IN_NAMES);
});
