import { expect, test } from "vitest";
import { describeCutOff } from "../../loop/recovery";
import { playing } from "./starter";

test.each([
  describeCutOff({ hostCalls: [] }, "Stopped."),
  describeCutOff({ hostCalls: [], start: {} }, "Stopped."),
  "[stderr]\nStopped: the run was cancelled. No file was changed.",
])("a step that ended with %j is played again", (cutOff) => {
  const script = playing([{ text: "One" }, { text: "Two" }], (results) => results.join());
  expect(script(["a", cutOff]).text).toBe("Two");
  expect(script(["a", cutOff, "b"]).text).toMatch(/^a,b\n/);
});
