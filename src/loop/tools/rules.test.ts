import { expect, test } from "vitest";
import { inMemoryStorage } from "../../storage/in-memory";
import { Rules } from "./rules";

test("run_python has the rule of run_js, unless it has its own", async () => {
  const rules = new Rules(inMemoryStorage());
  const python = { name: "run_python", needsApproval: false };
  expect(rules.of(python, {})).toBe("allow");
  expect(rules.of(python, { run_js: "deny" })).toBe("deny");
  expect(rules.of(python, { run_js: "deny", run_python: "ask" })).toBe("ask");
  await rules.write([{ tool: "run_js", rule: "ask" }]);
  expect(rules.of(python, {})).toBe("ask");
});
