import { expect, test } from "vitest";
import { checkedModel, checkedName } from "../conversation/checks";
import { caseRecordSchema, parsed } from "../features/evals/schemas";
import { noConversation } from "../storage/storage";
import { attempting } from "./attempt";

const model = (more: object) => () => checkedModel({ baseURL: "http://a/v1", name: "m", ...more });
const aCase = { kind: "case", id: crypto.randomUUID(), time: 1, name: "n", message: "m" };

test.each([
  [model({ baseURL: "ftp://a" }), "The base URL must be an http or https address."],
  [model({ apiKey: "k…" }), "The API key has a character that no key has; copy it again."],
  [model({ maxOutputTokens: 1.5 }), "Tokens per reply must be a whole number."],
  [
    model({ contextWindow: 0, temperature: 3 }),
    "The context window must be more than 0. The temperature can be at most 2.",
  ],
  [model({ name: "" }), "The name is empty."],
  [() => checkedName("x".repeat(201)), "The name can have at most 200 characters."],
  [() => parsed(caseRecordSchema, aCase, "The case"), "It needs a check command or a rubric."],
  [
    () => Promise.reject(noConversation(aCase.id)),
    "There is no such conversation. It may have been deleted.",
  ],
])("a person is told no field name or id: %#", async (action, words) => {
  const shown: unknown[] = [];
  await attempting((problem) => shown.push(problem))(action);
  expect(shown).toEqual([undefined, words]);
});
