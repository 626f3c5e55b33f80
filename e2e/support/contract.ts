// What the harness relies on in every sandbox.
import { expect, test as testInPage } from "./sandbox";

const FS = 'import fs from "node:fs";';

/** `options` are those of the fixtures. `provider` is the name that the library exports. */
export function testContract(options, test = testInPage, place = "a page") {
  const { provider } = options;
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

    test("code is TypeScript with import, require and top-level await", async ({ run }) => {
      const code = `
        import { a } from "./a.mjs";
        const b: number = await Promise.resolve(require("./b.cjs"));
        console.log(a + b); console.error("é"); process.exitCode = 3;`;
      const files = { "a.mjs": "export const a = 1", "b.cjs": "module.exports = 2" };
      expect(await run({ code, files })).toMatchObject({
        exitCode: 3,
        stdout: "3\n",
        stderr: "é\n",
        files: [],
      });
    });

    test("code and commands share files, and report what they changed", async ({ runAll }) => {
      const results = await runAll([
        { code: `${FS} fs.renameSync("d/a", "b")`, files: { "d/a": "1", same: "2", gone: "" } },
        { command: "cat b same > c; rm b; ls c gone", files: { gone: null } },
        `${FS} console.log(fs.readFileSync("c", "utf8"))`,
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
        `${FS} fs.writeFileSync("a", "1"); throw new Error("late")`,
        "Promise.reject(new Error('lost')); console.log('on')",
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
      const { stdout } = await run(`
        console.log(JSON.stringify(await host.echo({ a: [1] })));
        await host.refuse().catch((error) => console.log(error.message));`);
      expect(stdout).toBe('{"a":[1]}\nNot allowed\n');
    });

    for (const [stoppedBy, limits, hostile] of [
      ["time", { timeMs: 3000 }, "for (;;);"],
      // Long lines, since real Node keeps the rest to itself once a few hundred writes fill its pipe.
      ["output", { outputBytes: 1000 }, 'for (;;) console.log("1".repeat(100))'],
    ]) {
      test(`the ${stoppedBy} limit stops code and commands, and undoes them`, async ({
        runAll,
      }) => {
        const code = `${FS} fs.writeFileSync("a", "lost"); ${hostile}`;
        const results = await runAll(
          [
            { code, files: { a: "kept", "hostile.mjs": code } },
            { command: "node hostile.mjs" },
            { command: "cat a" },
          ],
          limits,
        );
        const stopped = { stoppedBy, files: [] };
        expect(results).toMatchObject([stopped, stopped, { exitCode: 0, stdout: "kept" }]);
      });
    }

    for (const work of [
      { code: "console.log('started'); for (;;);" },
      { command: `node -e "console.log('started'); for (;;);"` },
    ]) {
      test(`the output of ${Object.keys(work)} streams, and an abort stops it`, async ({
        library,
      }) => {
        const results = await library.evaluate(
          async ([provider, work]) => {
            const sandbox = await fumehood[provider]().create();
            const controller = new AbortController();
            const onOutput = (text) => text.includes("started") && controller.abort();
            const stopped = await sandbox.run(work, { signal: controller.signal, onOutput });
            return [stopped, await sandbox.run({ code: "console.log(1)" })];
          },
          [provider, work],
        );
        expect(results).toMatchObject([
          { stoppedBy: "abort", stdout: "started\n" },
          { stdout: "1\n" },
        ]);
      });
    }

    test("sandboxes are apart, and a deleted one runs nothing", async ({ library }) => {
      const results = await library.evaluate(async (provider) => {
        const first = await fumehood[provider]().create();
        await first.run({ code: "globalThis.a = 1", files: { a: "" } });
        await first.delete();
        const second = await fumehood[provider]().create();
        const code = "console.log(typeof a, require('fs').existsSync('a'))";
        return [
          (await second.run({ code })).stdout,
          await first.run({ code }).catch(() => "rejected"),
        ];
      }, provider);
      expect(results).toEqual(["undefined false\n", "rejected"]);
    });
  });
}
