// What the harness relies on in every sandbox.
import { expect, test as testInPage } from "./sandbox";

const FS = 'import fs from "node:fs";';

/** The same programs in each language. */
const JAVASCRIPT = {
  modules: {
    code: `
      import { a } from "./a.mjs";
      const b: number = await Promise.resolve(require("./b.cjs"));
      console.log(a + b); console.error("é"); process.exitCode = 3;`,
    files: { "a.mjs": "export const a = 1", "b.cjs": "module.exports = 2" },
  },
  rename: `${FS} fs.renameSync("d/a", "b")`,
  read: `${FS} console.log(fs.readFileSync("c", "utf8"))`,
  writeAndFail: `${FS} fs.writeFileSync("a", "1"); throw new Error("late")`,
  failInTask: "Promise.reject(new Error('lost')); console.log('on')",
  callHost: `
    console.log(JSON.stringify(await host.echo({ a: [1] })));
    await host.refuse().catch((error) => console.log(error.message));`,
  spin: `${FS} fs.writeFileSync("a", "lost"); for (;;);`,
  // Long lines, since real Node keeps the rest to itself once a few hundred writes fill its pipe.
  flood: `${FS} fs.writeFileSync("a", "lost"); for (;;) console.log("1".repeat(100))`,
  printAndSpin: "console.log('started'); for (;;);",
  print: "console.log(1)",
  set: "globalThis.a = 1",
  lookAround: "console.log(typeof a, require('fs').existsSync('a'))",
  file: "hostile.mjs",
  program: "node",
  inline: "node -e",
};

const PYTHON = {
  modules: {
    code: "import a, asyncio, sys\nfrom b import b\nprint(a.a + await asyncio.sleep(0, b))\nprint('é', file=sys.stderr)\nsys.exit(3)",
    files: { "a.py": "a = 1", "b/__init__.py": "b = 2" },
  },
  rename: "import os; os.rename('d/a', 'b')",
  read: "print(open('c').read())",
  writeAndFail: "open('a', 'w').write('1'); raise Exception('late')",
  failInTask:
    "import asyncio\nasync def fail(): raise Exception('lost')\nawait asyncio.create_task(fail())",
  callHost: `import json
print(json.dumps(await host.echo({"a": [1]}), separators=",:"))
try: await host.refuse()
except RuntimeError as error: print(error)`,
  spin: "open('a', 'w').write('lost')\nwhile True: pass",
  flood: "open('a', 'w').write('lost')\nwhile True: print('1' * 100)",
  printAndSpin: "print('started')\nwhile True: pass",
  print: "print(1)",
  set: "a = 1",
  lookAround: "import os; print(globals().get('a', 'undefined'), str(os.path.exists('a')).lower())",
  file: "hostile.py",
  program: "python",
  inline: "python -c",
};

/** `options` are those of the fixtures. `provider` is the name that the library exports. */
export function testContract(options, test = testInPage, place = "a page") {
  const { provider } = options;
  const say = provider === "python" ? PYTHON : JAVASCRIPT;
  test.describe(`${provider} in ${place}`, () => {
    test.use(options);

    test("declares itself, and refuses a limit that it cannot keep", async ({ library }) => {
      const declared = await library.evaluate((provider) => {
        const { name, description, network } = fumehood[provider]();
        return { name, description, network };
      }, provider);
      expect(declared).toEqual({
        name: provider,
        description: expect.stringMatching(/\w/),
        network: expect.any(Boolean),
      });
      const creating = library.evaluate(
        (name) => fumehood[name]({ timeMs: -1 }).create(),
        provider,
      );
      await expect(creating).rejects.toThrow("timeMs");
    });

    test("code has modules, top-level await and an exit code", async ({ run }) => {
      expect(await run(say.modules)).toMatchObject({
        exitCode: 3,
        stdout: "3\n",
        stderr: "é\n",
        files: [],
      });
    });

    test("code and commands share files, and report what they changed", async ({ runAll }) => {
      const results = await runAll([
        { code: say.rename, files: { "d/a": "1", same: "2", gone: "" } },
        { command: "cat b same > c; rm b; ls c gone", files: { gone: null } },
        say.read,
      ]);
      expect(results).toMatchObject([
        {
          exitCode: 0,
          files: [
            ["b", "1"],
            ["d/a", null],
          ],
        },
        {
          stdout: "c\n",
          files: [
            ["b", null],
            ["c", "12"],
          ],
        },
        { stdout: "12\n", files: [] },
      ]);
    });

    test("bytes go in and out unchanged", async ({ library }) => {
      const bytes = Array.from({ length: 256 }, (_, byte) => byte);
      const copy = await library.evaluate(
        async ([provider, bytes]) => {
          const sandbox = await fumehood[provider]().create();
          const files = { in: Uint8Array.from(bytes) };
          return [...(await sandbox.run({ command: "cat in | cat > out", files })).files.out];
        },
        [provider, bytes],
      );
      expect(copy).toEqual(bytes);
    });

    test("a failure is a result, and keeps its files", async ({ runAll }) => {
      const results = await runAll([
        say.writeAndFail,
        say.failInTask,
        { command: "echo 2 > b; exit 4" },
      ]);
      expect(results).toMatchObject([
        { exitCode: 1, stderr: expect.stringContaining("late"), files: [["a", "1"]] },
        { exitCode: 1, stderr: expect.stringContaining("lost") },
        { exitCode: 4, files: [["b", "2\n"]] },
      ]);
      expect(results.map(({ stoppedBy }) => stoppedBy)).toEqual([undefined, undefined, undefined]);
    });

    test("each command starts in the workspace's root", async ({ runAll }) => {
      const results = await runAll([
        { command: "cd d && cat a", files: { a: "top", "d/a": "inner" } },
        { command: "cat a" },
      ]);
      expect(results).toMatchObject([{ stdout: "inner" }, { stdout: "top" }]);
    });

    test("code calls host functions", async ({ run }) => {
      const { stdout } = await run(say.callHost);
      expect(stdout).toBe('{"a":[1]}\nNot allowed\n');
    });

    for (const [stoppedBy, limits, code] of [
      ["time", { timeMs: 3000 }, say.spin],
      ["output", { outputBytes: 1000 }, say.flood],
    ]) {
      test(`the ${stoppedBy} limit stops code and commands, and undoes them`, async ({
        runAll,
      }) => {
        const results = await runAll(
          [
            { code, files: { a: "kept", [say.file]: code } },
            { command: `${say.program} ${say.file}` },
            { command: "cat a" },
          ],
          limits,
        );
        const stopped = { stoppedBy, files: [] };
        expect(results).toMatchObject([stopped, stopped, { exitCode: 0, stdout: "kept" }]);
      });
    }

    for (const work of [
      { code: say.printAndSpin },
      { command: `${say.inline} "${say.printAndSpin}"` },
    ]) {
      test(`the output of ${Object.keys(work)} streams, and an abort stops it`, async ({
        library,
      }) => {
        const results = await library.evaluate(
          async ([provider, work, code]) => {
            const sandbox = await fumehood[provider]().create();
            const controller = new AbortController();
            const onOutput = (text) => text.includes("started") && controller.abort();
            const stopped = await sandbox.run(work, { signal: controller.signal, onOutput });
            return [stopped, await sandbox.run({ code })];
          },
          [provider, work, say.print],
        );
        expect(results).toMatchObject([
          { stoppedBy: "abort", stdout: "started\n" },
          { stdout: "1\n" },
        ]);
      });
    }

    test("sandboxes are apart, and a deleted one runs nothing", async ({ library }) => {
      const results = await library.evaluate(
        async ([provider, { set, lookAround: code }]) => {
          const first = await fumehood[provider]().create();
          await first.run({ code: set, files: { a: "" } });
          await first.delete();
          const second = await fumehood[provider]().create();
          return [
            (await second.run({ code })).stdout,
            await first.run({ code }).catch(() => "rejected"),
          ];
        },
        [provider, say],
      );
      expect(results).toEqual(["undefined false\n", "rejected"]);
    });
  });
}
