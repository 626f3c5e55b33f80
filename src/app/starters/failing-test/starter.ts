import { playing, type Starter } from "../starter";

const WRONG = `  const share = Math.round(cents / people);
  return Array.from({ length: people }, () => share);`;

const RIGHT = `  const share = Math.floor(cents / people);
  const leftOver = cents - share * people;
  return Array.from({ length: people }, (_, index) => share + (index < leftOver ? 1 : 0));`;

const SOURCE = `/** What each person pays, in cents. */
export function splitBill(cents, people) {
  if (people < 1) throw new RangeError("Someone has to pay.");
${WRONG}
}
`;

const TESTS = `import assert from "node:assert/strict";
import { test } from "node:test";
import { splitBill } from "../src/split-bill.js";

test("an even bill is split evenly", () => {
  assert.deepEqual(splitBill(900, 3), [300, 300, 300]);
});

test("no cent goes missing", () => {
  assert.deepEqual(splitBill(1000, 3), [334, 333, 333]);
});

test("someone has to pay", () => {
  assert.throws(() => splitBill(1000, 0), RangeError);
});
`;

const PACKAGE = { name: "split-bill", type: "module", scripts: { test: "node --test" } };

const runTests = { name: "shell", input: { command: "npm test" } };
const path = "src/split-bill.js";

function answer(results: string[]): string | undefined {
  const [, passed] = /\bpass (\d+)\n.*\bfail 0\b/.exec(results.at(-1) ?? "") ?? [];
  return (
    passed &&
    `**All ${passed} tests pass.** Every share was rounded on its own, so three shares of 1,000 cents came to 999. [${path}](${path}) now rounds down, and gives the cents that are left over to the first people.`
  );
}

export default {
  files: {
    "package.json": `${JSON.stringify(PACKAGE, null, 2)}\n`,
    [path]: SOURCE,
    "test/split-bill.test.js": TESTS,
  },
  request: "A test in this project fails. Find out why, and fix the code.",
  script: playing(
    [
      { text: "I'll run the tests, to see which one fails.", call: runTests },
      {
        text: "A cent goes missing. I'll read the code.",
        call: { name: "read_file", input: { path } },
      },
      {
        text: "It rounds every share alike, and forgets the remainder.",
        call: { name: "edit_file", input: { path, old_text: WRONG, new_text: RIGHT } },
      },
      { text: "Now the tests again.", call: runTests },
    ],
    answer,
  ),
} satisfies Starter;
