// The counts and snapshot files for test-projects/ are those of the real jest 30, vitest 4 and mocha 11.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { documented } from "./support/manual.js";
import { expect, testInNode as test, test as testInPage } from "./support/sandbox";

const SNAPSHOT = "__snapshots__/snapshots.test.js.snap";

function project(name: string): Record<string, string> {
  const folder = join(import.meta.dirname, "test-projects", name);
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" });
  return Object.fromEntries(
    paths
      .filter((path) => statSync(join(folder, path)).isFile())
      .map((path) => [path.replaceAll("\\", "/"), readFileSync(join(folder, path), "utf8")]),
  );
}

/** Runs each command in turn, and checks its exit code and that its output has each text. */
function runs(title: string, files: object, cases: Record<string, [number, ...string[]]>) {
  test(title, async ({ runAll }) => {
    const entries = Object.entries(cases);
    const [, ...results] = await runAll([
      { command: "true", files },
      ...entries.map(([command]) => ({ command })),
    ]);
    for (const [index, [command, [exitCode, ...texts]]] of entries.entries()) {
      const output = results[index].stdout + results[index].stderr;
      expect.soft(results[index].exitCode, `${command}\n${output}`).toBe(exitCode);
      for (const text of texts) expect.soft(output, command).toContain(text);
    }
  });
}

runs("jest gives the results of the real one", project("jest"), {
  "npm test": [
    1,
    "Test files: 1 failed, 5 passed, 6 total",
    "Tests:      6 failed, 21 passed, 2 skipped, 1 todo, 30 total",
    '-   "b": 3,\n    +   "b": 2,\n      }\n    at failures.test.js:2: expect({',
    "20 ms for a test.\n    at failures.test.js:4:",
    "zero assertion calls.\n    at failures.test.js:5:",
    "of null\n    at failures.test.js:7:",
    "Resolved to value: 1\n    at failures.test.js:10:",
    "● broken › never runs",
  ],
  "npm test -- fail -t 'WHOLE pass' --verbose": [0, "✓ whole › passes", "1 passed, 6 skipped"],
  "jest only --ci -u --projects '<rootDir>' --silent": [0, "1 passed"],
  "jest --bail": [1, "3 more files did not run"],
  "cd src; jest only --coverage --watchAll=false": [0, "1 passed", "Coverage is not measured"],
  'jest only --coverage --coverageThreshold \'{"global":{"lines":90}}\'': [
    1,
    "Not honoured: coverageThreshold",
  ],
});

runs("vitest gives the results of the real one", project("vitest"), {
  "npm test": [
    1,
    "Test files: 1 failed, 3 passed, 4 total",
    "Tests:      5 failed, 18 passed, 2 skipped, 1 todo, 26 total",
    '-   "b": 3,\n    +   "b": 2,\n      }\n    at failures.test.js:2: expect({',
    '"testTimeout".\n    at failures.test.js:4:',
    "but got 0\n    at failures.test.js:5:",
    "at failures.test.js:17: expect.soft",
    "at failures.test.js:18: expect.soft",
  ],
  "echo 'it(`a`, () => { throw `text` })' > z.test.js; vitest z.test": [1, "at z.test.js:1"],
  "npx vitest fail -t whole": [0, "1 passed, 6 skipped"],
  "vitest fail -t whole --coverage --coverage.thresholds.lines=90": [
    1,
    "Not honoured: coverage.thresholds",
  ],
});

runs("mocha gives the results of the real one", project("mocha"), {
  "npm test": [
    1,
    "Tests:      4 failed, 4 passed, 2 skipped, 10 total\nErrors:     1 outside tests",
    "at test/failures.js:7: it(",
    "    -   2\n    +   3\n      ]\n    at test/failures.js:12:",
    '"before all" hook',
    "Coverage is not measured",
  ],
  "c8 -r text _mocha -g shares": [0, "Tests:      1 passed, 1 total"],
  "c8 --100 mocha -g shares": [1, "1 passed", "Not honoured: check-coverage"],
  "echo 'check-coverage: true' > .nycrc.yml; nyc mocha -g shares": [
    1,
    "Not honoured: check-coverage",
  ],
  "mocha 'test/**/*.{js,mjs}' --ignore test/failures.js": [0, "4 passed"],
  "mocha -b test/failures": [1, "Tests:      1 failed, 1 total"],
  "mocha --forbid-pending test/basics.js": [1, "Pending test forbidden"],
});

for (const runner of ["jest", "vitest"]) {
  test(`${runner} writes the snapshots that the real one does`, async ({ runAll }) => {
    const files = project(runner);
    const command = `${runner} snapshots`;
    const [inCi, first, again, changed, updated] = await runAll([
      { command: `CI=1 ${command}`, files: { ...files, [SNAPSHOT]: null } },
      { command },
      { command: `CI=1 ${command}` },
      { command: `sed -i 's/n < 9/n < 8/; s/x = 1/x = 2/; s/: \\[1]/: [5]/' snap*.js; ${command}` },
      { command: `${command} -u` },
    ]);
    expect(inCi).toMatchObject({ exitCode: 1, files: [] });
    const written = Object.fromEntries(first.files);
    expect(written[SNAPSHOT]).toBe(files[SNAPSHOT]);
    expect(written["snapshots.test.js"]).toContain('InlineSnapshot(`"a\\`b"`);');
    expect(written["snapshots.test.js"]).toContain("expect.any(Number) }, `\n      {\n");
    expect(again).toMatchObject({ exitCode: 0, files: [] });
    expect(again.stdout).toContain("Snapshots:  18 passed");
    expect(changed.exitCode).toBe(1);
    expect(changed.stdout).toMatch(/- +"x": 1,\n +\+ +"x": 2,/);
    expect(changed.files).toHaveLength(1);
    expect(updated.stdout).toContain("15 passed, 2 updated, 1 removed");
  });
}

const PASSES = 'it("passes", () => {});';
const ALL = "jest; a=$?; vitest --globals; b=$?; mocha *.test.js; echo $a $b $?";

runs(
  "jest reads lists and JSON from its command line",
  {
    "package.json": "{}",
    "kept.test.js": PASSES,
    "first.test.js": 'it("has a value", () => expect(VALUE).toBe(1));',
    "second.test.js": 'it("finds it", () => void require("aliased"));',
    "real.js": "",
  },
  {
    "jest --testPathIgnorePatterns first second": [0, "PASS kept", "1 passed, 1 total"],
    "jest --modulePathIgnorePatterns first second --silent": [0, "PASS kept", "1 passed, 1 total"],
    'jest --globals \'{"VALUE":1}\' --moduleNameMapper=\'{"aliased":"<rootDir>/real.js"}\'': [
      0,
      "3 passed",
    ],
    "jest --globals VALUE": [1, "globals is not valid JSON"],
  },
);

runs(
  "a run that proves nothing never passes",
  { "package.json": "{}" },
  {
    "jest --passWithNoTests": [1, "No test files match"],
    vitest: [1, "No test files match"],
    mocha: [1, "No test files match test."],
    "node --test": [1, "No test files found"],
    [`touch a.test.js; ${ALL}`]: [0, "has no tests", "No test suite", "No test ran", "1 1 1"],
    [`echo 'it.skip("a", () => {})' > a.test.js; ${ALL}`]: [0, "1 1 1"],
    [`echo '${PASSES}' > a.test.js; ${ALL}`]: [0, "0 0 0"],
    "jest -t other": [1, "No test ran"],
    [`printf '${PASSES}\\nlet = = 1' > b.test.js; ${ALL}`]: [0, "at b.test.js:2", "1 1 1"],
    [`echo 'import "./none"' > b.test.js; ${ALL}`]: [0, "at b.test.js:1", "1 1 1"],
    [`echo 'it("a", () => process.exit(0))' > b.test.js; ${ALL}`]: [0, "did not finish", "1 1 1"],
    [`echo 'it("a", () => void Promise.reject(Error("x")))' > b.test.js; ${ALL}`]: [0, "1 1 1"],
  },
);

runs(
  "a setting that is not honoured is named, and fails the run",
  { "a.test.js": PASSES },
  {
    "jest --env=jsdom": [1, "1 passed", 'Not honoured: the environment "jsdom"'],
    "jest --shard=1/2": [1, "Not honoured: shard"],
    "mocha a.test.js --allow-uncaught": [1, "Not honoured: allowUncaught"],
    'echo \'{ "transform": { "vue$": "vue-jest" }, "globalSetup": "./a" }\' > jest.config.json; jest':
      [1, 'the transform "vue-jest"', "Not honoured: globalSetup"],
    "echo 'export default { plugins: [{ name: \"x\", load() {} }], test: { globals: true, browser: { enabled: true } } }' > vite.config.js; vitest":
      [1, 'the plugin "x"', "Not honoured: browser.enabled"],
    "echo 'null.a' > vite.config.js; vitest": [1, "vite.config.js:1", "no test ran"],
    "rm vite*; echo '// @vitest-environment happy-dom' >> a.test.js; vitest --globals": [
      1,
      '"happy-dom" in /workspace/a.test.js',
    ],
  },
);

const NEEDLESS =
  "{ presets: [['@babel/preset-env', {targets:{node:'current'}}], '@babel/typescript', 'react'], }";

runs(
  "Babel's settings are named where they do more than the sandbox does",
  { "package.json": "{}", "test/a.test.js": PASSES },
  {
    [`echo "${NEEDLESS}" > .babelrc; jest`]: [0, "1 passed"],
    "echo \"module.exports = (api) => (api.cache(true), { plugins: [api.env('test') && 'macros'] })\" > babel.config.js; jest":
      [1, "1 passed", 'Not honoured: the Babel plugin "macros" in babel.config.js'],
    "mocha && jest -c '{\"transform\":{}}'": [0],
    "NODE_ENV=test mocha -r @babel/register": [1, 'the Babel plugin "macros"'],
    'rm babel.*; echo \'{ "env": { "test": { "presets": ["@babel/preset-flow"] } } }\' > test/.babelrc; jest':
      [1, 'the Babel preset "@babel/preset-flow" in test/.babelrc'],
    'echo \'{ "presets": [["@babel/react", { "pragma": "h" }]] }\' > test/.babelrc; jest': [
      1,
      "Babel's options for JSX",
    ],
  },
);

runs(
  "vitest reads .env files as Vite does",
  {
    ".env": 'VITE_A=one # note\r\nexport VITE_B="a#b"\nVITE_C=first\nVITE_D=file\nOTHER=1\n',
    ".env.test": "VITE_C=second",
    "a.test.js": `const { VITE_A, VITE_B, VITE_C, VITE_D, OTHER } = import.meta.env;
      console.log(JSON.stringify([VITE_A, VITE_B, VITE_C, VITE_D, OTHER])); ${PASSES}`,
  },
  {
    "VITE_D=shell vitest --globals": [0, '["one","a#b","second","shell",null]'],
    "echo 'VITE_E=$OTHER' > .env.local; vitest --globals": [1, "Not honoured: the $ in VITE_E"],
  },
);

runs(
  "mocha reports each file once, as it ends",
  {
    "test/a.js": `${PASSES} describe("a", () => { ${PASSES} })`,
    "test/b.js": `${PASSES} describe("b", () => it("waits", (done) => {}).timeout(60_000))`,
  },
  {
    "timeout 5 mocha": [124, "PASS test/a.js (2 passed)"],
    "mocha -g passes": [0, "Test files: 2 passed, 2 total"],
  },
);

runs(
  "scripts may call tsx, ts-node, yarn and pnpm",
  {
    "package.json": JSON.stringify({
      scripts: { test: "corepack pnpm jest", go: "tsx a.ts", install: "echo ran" },
    }),
    "node_modules/.bin/tsx": "#!/usr/bin/env node\nthrow new Error('the installed one ran')",
    "a.ts": "enum B { B }\nconsole.log(B, process.argv.slice(2))",
    "a.test.js": PASSES,
  },
  {
    "yarn test": [0, "1 passed"],
    "pnpm run go --flag": [0, "{ '0': 'B', B: 0 } [ '--flag' ]"],
    "npx ts-node -r tsconfig-paths/register --files a.ts": [0, "B: 0", "types are not checked"],
    "tsx watch a.ts": [2, "watch is not supported"],
    "yarn install": [127, "Use npm"],
    "npx tsc": [127, "npm install -D typescript@6"],
  },
);

const BROKEN = "#!/usr/bin/env node\nthrow new Error('the installed one ran')";
const INSTALLED = `.bin/jest .bin/vitest .bin/_mocha jest/bin/jest.js vitest/vitest.mjs vitest/index.js
  vitest/config.js mocha/index.js mocha/bin/_mocha @jest/globals/index.js`;

runs(
  "an installed runner leads to the built-in one",
  {
    ...Object.fromEntries(INSTALLED.split(/\s+/).map((path) => [`node_modules/${path}`, BROKEN])),
    "package.json": '{ "scripts": { "test": "jest /j.test" } }',
    "vitest.config.js":
      'import { defineConfig } from "vitest/config"; export default defineConfig({})',
    "j.test.js": `import { it } from "@jest/globals"; ${PASSES}`,
    "v.test.js": `import { it } from "vitest"; ${PASSES}`,
    "test/m.js": `const { it } = require("mocha"); ${PASSES}`,
  },
  Object.fromEntries(
    [
      "npm test",
      "./node_modules/.bin/jest /j.test",
      "node --experimental-vm-modules node_modules/jest/bin/jest.js /j.test",
      "node node_modules/vitest/vitest.mjs run v.test",
      "node_modules/mocha/bin/_mocha",
      "npx mocha",
    ].map((command) => [command, [0, "Tests:      1 passed, 1 total"]]),
  ),
);

runs(
  "projects for ts-jest, native ES modules, older versions and mocha's transpilers run",
  {
    "ts/jest.config.ts": `import { pathsToModuleNameMapper } from "ts-jest";
      export default { preset: "ts-jest", moduleNameMapper: pathsToModuleNameMapper({ "~/*": ["./*"] }, { prefix: "<rootDir>" }) };`,
    "ts/sizes.ts": `export namespace Sizes {
        export type Size = number;
        export let count: Size = 1;
        export const grow = () => ++count;
        export namespace Units { export enum Unit { mm, cm } }
      }`,
    "ts/a.test.ts": `import { Sizes } from "~/sizes";
      it("has namespaces", () => expect([Sizes.grow(), Sizes.count, Sizes.Units.Unit.cm]).toEqual([2, 2, 1]));`,
    "esm/package.json": '{ "type": "module", "jest": { "transform": {} } }',
    "esm/one.js": "export const one = await 1;",
    "esm/a.test.js": `jest.unstable_mockModule("./one.js", async () => ({ one: 2 }));
      const { one } = await import("./one.js");
      it("is mocked", () => expect(one).toBe(2));`,
    "loose/package.json": '{ "type": "module" }',
    "loose/last.js": "module.exports = function (_, _) { return _ }",
    "loose/a.test.js": 'it("is not strict", () => expect(require("./last")(1, 2)).toBe(2));',
    "old/package.json": '{ "devDependencies": { "jest": "^26.1.0", "mocha": "^5" } }',
    "old/a.test.js": `it("is old", () => {
        expect(() => null.a).toThrowError();
        expect([]).toMatchInlineSnapshot("Array []");
      });`,
    "old/test/mocha.opts": "--require @babel/register\n--ui tdd",
    "old/test/a.js": `import { ok } from "assert"; test("mixes", () => ok(require("fs") && __dirname));`,
  },
  {
    "cd ts; jest": [0, "1 passed", "Types are not checked"],
    "cd esm; jest": [0, "1 passed"],
    "cd loose; jest": [0, "1 passed"],
    "cd old; jest": [0, "1 passed"],
    "cd old; mocha": [0, "1 passed"],
  },
);

const NODE_TEST = 'const { describe, it } = require("node:test");\n';

runs(
  "node --test prints one summary",
  {
    "a.test.js": `${NODE_TEST}describe("sums", () => { it("adds", () => {}); it("breaks", () => null.a) })`,
    "b.test.js": `${NODE_TEST}it("other", () => {})`,
  },
  {
    "node --test": [1, "ℹ tests 3\nℹ suites 1\nℹ pass 2\nℹ fail 1", "test at a.test.js:2"],
    "node --test --test-timeout=5 2>&1": [1, "--test-timeout=5 is not honoured", "ℹ tests 3"],
    "node --test | grep -c 'ℹ tests'": [0, "1"],
    "node --test --test-name-pattern '/SUMS add/i'": [0, "ℹ tests 1\n"],
    "node --test-skip-pattern=breaks --test": [0, "ℹ tests 2\n"],
    "node --test --test-name-pattern=none": [1, "No test ran"],
  },
);

test("the manual shows the report as it is", async ({ run }) => {
  const files = {
    "cart.test.js": PASSES.repeat(4),
    "price.test.ts": `const price = Math.floor; describe("price", () => { it("rounds up", () => {
      expect(price(2.5)).toBe(3);
    }); ${PASSES.repeat(2)} })`,
  };
  const { stdout } = await run({ command: "jest", files });
  const untimed = (report: string) => report.replace(/[\d.]+ s\s*$/, "");
  expect(untimed(stdout)).toBe(untimed(documented("docs/tests.md", "")[0]));
});

testInPage("the runners load in a browser", async ({ run }) => {
  const files = Object.fromEntries(["a", "b", "c"].map((name) => [`${name}.test.js`, PASSES]));
  const { stdout } = await run({ command: ALL, files });
  expect(stdout.match(/Tests: +3 passed, 3 total/g)).toHaveLength(3);
  expect(stdout).toMatch(/0 0 0\n$/);
});
