import { expect, test } from "vitest";
import { KEY, LineEditor } from "./line-editor";

const [LEFT, UP, DOWN, BACKSPACE] = ["\x1b[D", "\x1b[A", "\x1b[B", "\x7f"];

function typed(keys, history = []) {
  const line = new LineEditor(history);
  for (const [key] of keys.matchAll(KEY)) line.press(key);
  return line;
}

test.each([
  [`ac${LEFT}b`, "ab|c"],
  [`a👩‍🔬${BACKSPACE}`, "a|"],
  [`${BACKSPACE}${LEFT}a`, "a|"],
  ["one two \x17", "one |"],
  ["one two\x01\x1b[1;5C\x0b", "one|"],
  ["\x1b[200~a\r\x07b\r\x1b[201~", "a\nb|"],
  ["a\x1b[?1;2c\x1b]11;rgb:0/0/0\x1b\\", "a|"],
  [`new${UP}${UP}${UP}`, "first|"],
  [`new${UP}${DOWN}${DOWN}`, "new|"],
])("the keys %j give %j", (keys, expected) => {
  const { before, after } = typed(keys, ["first", "second"]);
  expect(`${before}|${after}`).toBe(expected);
});

test.each([
  ["ca", ["cat"], { text: "ca", isCommand: true }, "cat "],
  ["ls | gr", ["grep", "group"], { text: "gr", isCommand: true }, "ls | gr"],
  ["cd s", ["src/"], { text: "s", isCommand: false }, "cd src/"],
  [
    "cat my\\ f",
    ["my file $(x).txt"],
    { text: "my f", isCommand: false },
    "cat my\\ file\\ \\$\\(x\\).txt ",
  ],
  ['cat "my f', ["my file $x"], { text: "my f", isCommand: false }, 'cat "my file \\$x" '],
  ["cat 'it", ["it's"], { text: "it", isCommand: false }, "cat 'it'\\''s' "],
  ["cat ", ["ab1", "ab2"], { text: "", isCommand: false }, "cat ab"],
])("%j completes from %j", (keys, candidates, word, expected) => {
  const line = typed(keys);
  expect(line.word()).toEqual(word);
  line.complete(candidates);
  expect(line.text).toBe(expected);
});
