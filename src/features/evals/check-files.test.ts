import { expect, test } from "vitest";
import { Snapshot } from "../../workspace/snapshot";
import { checkFilesOf } from "./check-files";

const FILES = { "main.js": "a", "judge.js": "b", "check.js": "c", "notes.txt": "d" };

test.each([
  ["Fix main.js", "node main.js", ["main.js", "notes.txt"], ["main.js"], ["main.js"]],
  ["Fix main.js", "node main.js", [], ["main.js"], ["main.js"]],
  ["Mend the typo", "grep -q right notes.txt", ["notes.txt"], ["notes.txt"], ["notes.txt"]],
  ["Make judge.js pass", "node judge.js", ["judge.js", "main.js"], ["judge.js"], []],
  ["Look at check.js", "node check.js", ["check.js"], ["check.js"], []],
])("%s, checked by %s, with %j changed", async (message, checkCommand, changed, paths, work) => {
  const start = await new Snapshot(() => Promise.reject()).with(FILES);
  const end = await start.with(Object.fromEntries(changed.map((path) => [path, "new"])));
  expect(await checkFilesOf({ message, checkCommand }, start, end)).toEqual({ paths, work });
});
