import { expect, test } from "vitest";
import { parseSkill } from "./skill-file";

test.each([
  ["plain", "---\nname: pdf\ndescription: Use when: it rains\n---\nBody"],
  [
    "from Windows",
    "\uFEFF\r\n--- \r\nname: pdf\r\ndescription: 'Use when: it rains'\r\n---\r\nBody",
  ],
  ["folded", "---\nname: pdf\ndescription: >-\n  Use when:\n  it rains\n---"],
  ["wrapped", "---\nname: pdf\ndescription: Use when: it\n  rains\n---\n"],
  ["wrapped before the colon", "---\nname: pdf\ndescription: Use\n  when: it rains\n---\n"],
  ["with a comment", "---\nname: pdf # checked\ndescription: Use when: it rains\n---\n"],
  ["without a name", '---\ndescription: "Use when: it rains"\n---\n--- more'],
  [
    "with other agents' fields",
    "---\nname: pdf\nallowed-tools: Bash(git add:*), Read\nargument-hint: [file] [format]\nmetadata:\n  version: 1.0\ndescription: Use when: it rains\n---\n",
  ],
])("a skill as people write it: %s", (_, text) => {
  expect(parseSkill(text, "pdf")).toMatchObject({ name: "pdf", description: "Use when: it rains" });
});

test.each([
  ["description: [Beta] Tints text #ff0", "[Beta] Tints text #ff0"],
  ["description: Deploys\ndisable-model-invocation: True # risky", "by name.) Deploys"],
])("the description from %j", (fields, description) => {
  expect(parseSkill(`---\n${fields}\n---`, "a").description).toContain(description);
});

test.each([
  ["# Title", "does not begin with front matter"],
  ["---\nname: a\n", "does not begin with front matter"],
  ["---\n---\n", "no description"],
  ["---\nname: a\n---\n", "no description"],
  ['---\nname: a\ndescription: "open\n---\n', "not valid YAML"],
  ["---\ndescription: b\n---\n", "no name"],
])("a broken skill says why: %j", (text, reason) => {
  expect(() => parseSkill(text)).toThrow(reason);
});
