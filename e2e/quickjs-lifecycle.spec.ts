import { setTimeout as sleep } from "node:timers/promises";
import sirv from "sirv";
import { lacking } from "../scripts/extras.js";
import { expect, test } from "./support/fixtures";
import { listen } from "./support/site.js";

const tryToRun = (page, work = { code: "6 * 7" }) =>
  page.evaluate(
    (work) =>
      fumehood
        .quickjs()
        .create()
        .then((sandbox) => sandbox.run(work))
        .then(
          (result) => result.stdout,
          (error) => error.message,
        ),
    work,
  );

test("works when the library comes from another origin", async ({ page, site }) => {
  const files = sirv("dist", { dev: true });
  const other = await listen((request, response) => {
    response.setHeader("access-control-allow-origin", "*");
    files(request, response);
  });
  try {
    await page.goto(site.url);
    await page.evaluate(`import("${other.url}/lib/index.js").then((m) => { fumehood = m; })`);
    expect(await tryToRun(page)).toBe("42\n");
    expect(await tryToRun(page, { command: "node -p 6*7 | cat" })).toBe("42\n");
  } finally {
    other.close();
  }
});

for (const [part, pattern] of [
  ["wasm", "**/*.wasm"],
  ["worker", "**/lib/assets/*.js"],
]) {
  test(`create names a ${part} that cannot load, and a later try works`, async ({ library }) => {
    await library.context().route(pattern, (route) => route.fulfill({ status: 404 }));
    expect(await tryToRun(library)).toContain(`its ${part} did not load`);
    await library.context().unroute(pattern);
    expect(await tryToRun(library)).toBe("42\n");
  });
}

test("the shell loads on first use, and a later try works if it cannot", async ({ library }) => {
  const run = (work) => library.evaluate((work) => sandbox.run(work), work);
  await library.evaluate(async () => {
    window.sandbox = await fumehood.quickjs().create();
  });
  await library.context().route("**/lib/assets/*.js", (route) => route.fulfill({ status: 404 }));
  expect(await run({ code: "const kept = 1" })).toMatchObject({ exitCode: 0 });
  expect((await run({ command: "echo a" })).stderr).toContain("The shell did not load");
  await library.context().unroute("**/lib/assets/*.js");
  expect((await run({ command: "echo a" })).stdout).toBe("a\n");
  expect((await run({ code: "kept" })).stdout).toBe("1\n");
});

test("jq loads on first use, and a later try works if it cannot", async ({ library }) => {
  const run = (command) => library.evaluate((command) => sandbox.run({ command }), command);
  await library.evaluate(async () => {
    window.sandbox = await fumehood.quickjs().create();
  });
  await library.context().route("**/jq-*.wasm", (route) => route.fulfill({ status: 404 }));
  expect(await run("echo a")).toMatchObject({ stdout: "a\n", stderr: "" });
  expect((await run("jq -n 1")).stderr).toContain("jq: it did not load");
  await library.context().unroute("**/jq-*.wasm");
  expect((await run("jq -n 1")).stdout).toBe("1\n");
});

test("runs take turns, and a waiting one can be aborted", async ({ library }) => {
  const results = await library.evaluate(async () => {
    const gate = Promise.withResolvers();
    const sandbox = await fumehood.quickjs().create({ host: { gate: () => gate.promise } });
    const controller = new AbortController();
    const first = sandbox.run({ code: "await host.gate(); fs.writeFileSync('first', '')" });
    const second = sandbox.run(
      { code: "fs.writeFileSync('second', '')", files: { given: "" } },
      { signal: controller.signal },
    );
    const third = sandbox.run({ code: "fs.readdirSync('.').join()" });
    controller.abort();
    const { stoppedBy } = await second;
    gate.resolve();
    return [(await first).exitCode, stoppedBy, (await third).stdout];
  });
  expect(results).toEqual([0, "abort", "first,given\n"]);
});

test("delete ends the run and its worker", async ({ library }) => {
  const results = await library.evaluate(async () => {
    const sandbox = await fumehood.quickjs().create();
    const code = "console.log('started'); await new Promise((resolve) => setTimeout(resolve, 1e6))";
    const { stoppedBy } = await sandbox.run({ code }, { onOutput: () => sandbox.delete() });
    return [stoppedBy, await sandbox.run({ code }).catch((error) => error.message)];
  });
  expect(results).toEqual(["abort", "The sandbox was deleted."]);
  await expect.poll(() => library.workers().length).toBe(0);
});

test("a bad path among the files rejects, and none is applied", async ({ library }) => {
  const results = await library.evaluate(async () => {
    const sandbox = await fumehood.quickjs().create();
    const code = await sandbox.run({ code: "", files: { a: "", "../b": "" } }).catch((e) => e.code);
    return [code, (await sandbox.run({ code: "fs.readdirSync('.')" })).stdout];
  });
  expect(results).toEqual(["bad_path", "[]\n"]);
});

test("300 open sandboxes share a few workers and keep their own files", async ({ library }) => {
  const seen = await library.evaluate(async () => {
    const sandboxes = [];
    for (let n = 0; n < 300; n++) {
      sandboxes.push(await fumehood.quickjs().create());
      await sandboxes[n].run({ code: `fs.writeFileSync('${n}', '')` });
    }
    const seen = [];
    for (const sandbox of sandboxes) {
      const { stdout, stderr } = await sandbox.run({ code: "fs.readdirSync('.').join()" });
      seen.push(stdout + stderr);
    }
    return seen;
  });
  expect(seen).toEqual(Array.from({ length: 300 }, (_, n) => `${n}\n`));
  expect(library.workers().length).toBeLessThanOrEqual(16);
});

test("a dozen sandboxes keep their variables, and a stop costs only its own", async ({
  library,
}) => {
  const seen = await library.evaluate(async () => {
    const provider = fumehood.quickjs({ outputBytes: 100 });
    const sandboxes = await Promise.all(Array.from({ length: 12 }, () => provider.create()));
    for (const [n, sandbox] of sandboxes.entries()) await sandbox.run({ code: `const n = ${n}` });
    await sandboxes[0].run({ command: "yes" });
    const seen = [];
    for (const sandbox of sandboxes) {
      const { stdout, fresh } = await sandbox.run({ code: "typeof n === 'number' && n" });
      seen.push([stdout.trim(), fresh]);
    }
    return seen;
  });
  expect(seen).toEqual(
    Array.from({ length: 12 }, (_, n) => (n ? [`${n}`, false] : ["false", true])),
  );
});

test("idle heaps share a budget, and the sandbox that lost its own says so", async ({
  library,
}) => {
  const fresh = await library.evaluate(async () => {
    const provider = fumehood.quickjs({ memoryBytes: 2 ** 30 });
    const sandboxes = [await provider.create(), await provider.create()];
    for (const sandbox of sandboxes)
      await sandbox.run({ code: "const big = new ArrayBuffer(6e8)" });
    return [
      (await sandboxes[1].run({ code: "" })).fresh,
      (await sandboxes[0].run({ code: "" })).fresh,
    ];
  });
  expect(fresh).toEqual([false, true]);
});

test("instances that one worker starts in turn share nothing", async ({ library }) => {
  const names = ["a", "b", "c", "d", "e"];
  const seen = await library.evaluate(async (names) => {
    const code = `console.log(JSON.stringify([Object.keys(host), typeof mark, Math.random()]));
      globalThis.mark = await new Promise((done) => setTimeout(done, 5, 1));`;
    const seen = [];
    for (const name of names) {
      const sandbox = await fumehood.quickjs().create({ host: { [name]: async () => {} } });
      seen.push(JSON.parse((await sandbox.run({ code })).stdout));
      await sandbox.delete();
    }
    return seen;
  }, names);
  expect(seen).toEqual(names.map((name) => [[name], "undefined", expect.any(Number)]));
  expect(new Set(seen.map(([, , random]) => random)).size).toBe(names.length);
});

test("the time that the tab is frozen does not count against a run", async ({
  library,
  browser,
}) => {
  test.skip(...lacking("POSIX"));
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const signal = (name) => {
    for (const { type, id } of processInfo) if (type === "renderer") process.kill(id, name);
  };
  await library.evaluate(async () => {
    const sandbox = await fumehood.quickjs({ timeMs: 10_000 }).create();
    const code = `console.log("Begun");
      for (let n = 0; n < 10; n++) await new Promise((resolve) => setTimeout(resolve, 200));
      fs.writeFileSync("a.txt", "kept")`;
    await new Promise((onOutput) => {
      window.running = sandbox.run({ code }, { onOutput });
    });
  });
  signal("SIGSTOP");
  await sleep(11_000);
  signal("SIGCONT");
  const outcome = ({ exitCode, files }) => [exitCode, Object.keys(files)];
  expect(outcome(await library.evaluate(() => running))).toEqual([0, ["a.txt"]]);
});
