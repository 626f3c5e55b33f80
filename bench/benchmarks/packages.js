import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { startRegistry } from "../../e2e/support/registry.js";
import { race } from "../support/race.js";

const [ROUNDS, SHORT_ROUNDS] = [5, 41];
const JEST = resolve("bench/node_modules/jest/bin/jest.js");

const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));

const SUITE = Object.fromEntries([
  ["package.json", "{}"],
  ...times(10, (file) => [`add${file}.js`, `exports.add = (a) => ({ sum: a + ${file} });`]),
  ...times(10, (file) => [
    `add${file}.test.js`,
    `const { add } = require("./add${file}");\n${times(10, (n) => `test("adds ${n}", () => expect(add(${n})).toEqual({ sum: ${n + file} }));`).join("\n")}`,
  ]),
]);

export const title = `installing and testing, beside npm and jest in Node; median of ${ROUNDS} or ${SHORT_ROUNDS} rounds`;

export async function measure({ browser, site }) {
  const [registry, folder] = [await startRegistry(), await mkdtemp(join(tmpdir(), "fumehood-"))];
  const read = async (name) => [name, await readFile(`e2e/packages/${name}`, "utf8")];
  const project = Object.fromEntries(
    await Promise.all(["package.json", "package-lock.json"].map(read)),
  );
  const page = await browser.newPage();
  await page.goto(site.url);
  await page.evaluate(setUp, registry.url);

  /** In a new conversation, so in a sandbox that has loaded nothing. */
  const inPage = (files, command, expected) => async () => {
    const { ms, output } = await page.evaluate((...given) => inNew(...given), files, command);
    assert.match(output, expected);
    return ms;
  };
  const onDisk =
    (name, files, [program, ...args], expected) =>
    async () => {
      const cwd = join(folder, name);
      await rm(cwd, { recursive: true, force: true });
      for (const [path, text] of Object.entries(files)) {
        await mkdir(dirname(join(cwd, path)), { recursive: true });
        await writeFile(join(cwd, path), text);
      }
      const start = performance.now();
      const { stdout, stderr } = await promisify(execFile)(program, args, { cwd });
      assert.match(stdout + stderr, expected);
      return performance.now() - start;
    };

  try {
    const ci = `npm ci --prefer-offline --ignore-scripts --no-audit --no-fund --no-update-notifier`;
    const flags = ["--registry", registry.url, "--cache", join(folder, "cache")];
    const installs = await race(
      {
        own: inPage(project, "npm ci", /packages are installed/),
        real: onDisk("install", project, [...ci.split(" "), ...flags], /added \d+ packages/),
      },
      ROUNDS,
    );
    const suites = await race(
      {
        own: inPage(SUITE, "jest", /100 passed/),
        real: onDisk("suite", SUITE, [process.execPath, JEST], /100 passed/),
      },
      ROUNDS,
    );
    const count = await page.evaluate((...given) => prepare(...given), project);
    assert.ok(count >= 20_000, `The project has only ${count} files.`);
    const rows = [
      ...beside(
        `Install ${count.toLocaleString("en")} files from a warm cache`,
        installs,
        "npm",
        1,
      ),
      ...beside("Run 100 tests in 10 files", suites, "jest", 1),
    ];
    for (const [name, step] of [
      ["A run that imports one package", "run"],
      ["A snapshot", "snapshot"],
      ["A fork", "fork"],
      ["A fork, and that run in it", "forkAndRun"],
    ]) {
      const side = (which) => () => page.evaluate((...given) => take(...given), step, which);
      const costs = await race({ own: side("full"), real: side("bare") }, SHORT_ROUNDS);
      rows.push(...beside(name, costs, "no packages", 2));
    }
    return rows;
  } finally {
    registry.close();
    await rm(folder, { recursive: true });
  }
}

function beside(name, { own, real }, other, most) {
  const baseline = { name: other, ...real, unit: "ms" };
  const target = { atMost: most * real.value, name: `${most} ×` };
  return [
    { ...baseline, name: `${name}, with ${other}`, isDetail: true },
    { name, ...own, unit: "ms", baseline, target },
  ];
}

/** Runs in the page. */
async function setUp(npm) {
  const { openPlayground } = await import(`${location.origin}/lib/index.js`);
  const model = { baseURL: location.origin, name: "unused" };
  const playground = await openPlayground({ model, storageKey: "packages", packages: { npm } });
  async function shell(conversation, command) {
    const options = { signal: new AbortController().signal, onOutput() {} };
    const { exitCode, stdout, stderr } = await conversation.shell.run(command, options);
    if (exitCode !== 0) throw new Error(stdout + stderr);
    return stdout + stderr;
  }
  async function timed(work) {
    const start = performance.now();
    const output = await work();
    return { ms: performance.now() - start, output };
  }

  globalThis.inNew = async (files, command) => {
    const conversation = await playground.create({ files });
    const result = await timed(() => shell(conversation, command));
    await playground.delete(conversation.id);
    return result;
  };

  const sides = {};
  // Without packages, the one module is a file of the workspace.
  globalThis.prepare = async (files) => {
    sides.full = await playground.create({ files });
    const module = await shell(sides.full, "cat node_modules/dayjs/dayjs.min.js");
    sides.bare = await playground.create({ files: { "node_modules/dayjs/index.js": module } });
    const counter = await playground.create({ files });
    const count = Number(await shell(counter, "find node_modules -type f | wc -l"));
    await playground.delete(counter.id);
    return count;
  };

  const run = (conversation) => shell(conversation, `node -e 'require("dayjs")(0).year()'`);
  const steps = {
    run,
    snapshot: (conversation) => conversation.files.write("note.txt", crypto.randomUUID()),
    fork: (conversation) => conversation.fork(),
    async forkAndRun(conversation) {
      const fork = await conversation.fork();
      await run(fork);
      return fork;
    },
  };
  globalThis.take = async (step, side) => {
    const { ms, output } = await timed(() => steps[step](sides[side]));
    if (output?.id) await playground.delete(output.id);
    return ms;
  };
}
