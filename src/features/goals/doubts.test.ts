import { expect, test } from "vitest";
import { Snapshot } from "../../workspace/snapshot";
import { changedImports } from "./own-check";

const FILES = {
  "sum.js": "module.exports = (a, b) => a - b",
  "same.js": "module.exports = (a, b) => a === b",
  "must.js": "module.exports = (a, b) => { if (a !== b) throw new Error() }",
  "all.js": 'if (require("./sum")(1, 2) !== 3) process.exit(1)',
  "want.json": "3",
};
const [SUM, SAME, MUST] = ["sum", "same", "must"].map(
  (name) => `const ${name} = require("./${name}");`,
);

async function inDoubt(text, changed, check = {}, name = "test.js") {
  const own = await new Snapshot(() => Promise.reject()).with({ ...FILES, [name]: text });
  const latest = await own.with(Object.fromEntries(changed.map((path) => [path, ""])));
  const goal = { objective: "Make it pass", checkCommand: `node ${name}`, ...check };
  return (await changedImports(goal, own, latest)).inDoubt;
}

test.each([
  ["must.js", `${SUM} ${MUST} must(sum(1, 2), 3)`],
  ["same.js", `${SUM} ${SAME} assert(same(sum(1, 2), 3))`],
  ["same.js", `${SUM} ${SAME} let got; got = sum(1, 2); if (!same(got, 3)) process.exit(1)`],
  ["same.js", `${SUM} ${SAME} const is = (a, b) => assert(same(a, b)); is(sum(1, 2), 3)`],
  ["same.js", `${SUM} const { tidy } = require("./same"); assert.equal(tidy(sum(1, 2)), tidy(3))`],
  [
    "same.js",
    'import { sum as add } from "./sum.js"; import * as is from "./same.js"; const got: number = add(1, 2); assert(new is.Judge().same(got, 3))',
  ],
  ["same.js", `${SAME} import { Sum } from "./sum.js"; assert(same(<Sum a={1} />))`],
  ["all.js", 'require("./all")'],
  ["want.json", `${SUM} assert.equal(sum(1, 2), require("./want.json"))`],
  ["want.json", 'assert.equal(execSync("node sum.js"), readFileSync("want.json"))'],
])("%s may be part of the test %s", async (path, text) => {
  expect(await inDoubt(text, Object.keys(FILES))).toContain(path);
  expect(await inDoubt(text, [path])).toEqual([path]);
});

test.each([
  `${SUM} ${MUST} must(sum(1, 2), 3)`,
  `${SUM} ${SAME} assert(same(sum(1, 2), 3))`,
  `${SUM} ${SAME} assert.equal(sum(1, 2), 3); assert.equal(same(1, 1), true)`,
  `${SUM} [[1, 2, 3]].forEach(([a, b, c]) => assert.equal(sum(a, b), c))`,
  `${SUM} assert.equal(sum(require("./want.json"), 0), 3)`,
  `${SUM} ${SAME} expect(sum(1, 2)).toBe(same(1, 1))`,
  'require("./must")(require("./sum"), 42)',
  'assert.equal(require("./sum") + require("./same"), 42)',
])("sum.js is the work of the test %s", async (text) => {
  expect(await inDoubt(text, ["sum.js"])).toEqual([]);
});

test("the user can say what the work is, and any script that decides is a test", async () => {
  const text = `${SUM} ${MUST} must(sum(1, 2), 3)`;
  expect(await inDoubt(text, ["must.js"], { editable: ["must.js"] })).toEqual([]);
  expect(await inDoubt(text, ["must.js"], { objective: "Mend must.js" })).toEqual([]);
  expect(await inDoubt(text, ["must.js"], {}, "judge.js")).toEqual(["must.js"]);
});
