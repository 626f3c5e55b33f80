import { DEEP_RUNS } from "./support/depth.js";
import { expect, testInSharedPage as test, testInNode } from "./support/sandbox";

const MB = 1024 * 1024;
const LIMITS = {
  // The ordinary runs before and after have the same limit, and must fit it on a busy machine.
  time: { timeMs: 2500, memoryBytes: 1024 * MB },
  memory: { memoryBytes: 32 * MB },
  output: { outputBytes: 1000 },
};

const HOSTILE = {
  time: {
    "a loop that catches": "for (;;) try { for (;;); } catch {}",
    "a backtracking pattern": "/(a+)+$/.test('a'.repeat(60) + 'b')",
    "a promise chain": "(function next() { Promise.resolve().then(next) })()",
    "an async loop that catches": "for (;;) try { await 0 } catch {}",
    "executors that spin": "for (;;) new Promise(() => { for (;;); })",
    "big sorts": "const a = Array.from({ length: 2e5 }, Math.random); for (;;) [...a].sort()",
    "big repeats": "for (;;) 'ab'.repeat(1e7)",
    "BigInt printing": "const n = 7n ** 300000n; for (;;) n.toString()",
    "a huge indexOf": "Array.prototype.indexOf.call({ length: 2 ** 53 - 1 }, 1)",
    "a huge join": "Array(2 ** 32 - 1).join('')",
    "a loop far down the stack": "(function f(n) { if (n) f(n - 1); else for (;;); })(2000)",
    "an interval": "setInterval(() => {}, 1)",
    "a host call": "await host.never()",
    "endless host calls": "for (;;) await host.echo(1)",
  },
  memory: {
    "small objects": "const a = []; for (;;) a.push({})",
    strings: "const a = []; for (;;) a.push('x'.repeat(1e6) + a.length)",
    "typed arrays, caught": "const a = []; for (;;) try { a.push(new Uint8Array(1e6)) } catch {}",
    "a flood far down the stack":
      "(function f(n) { if (n) f(n - 1); else for (const a = []; ; ) a.push(new Uint8Array(1e6)) })(2000)",
    "one 2 GB request": "new ArrayBuffer(2 ** 31 - 1)",
    "reading a big file":
      "for (let n = 0; n < 30; n++) fs.appendFileSync('b', new Uint8Array(1e6).fill(97)); fs.readFileSync('b', 'utf8')",
    "unawaited host calls": "for (;;) host.never()",
  },
  output: {
    "a flood": "for (;;) try { console.log('x') } catch {}",
    "one long line": "console.error('x'.repeat(1e7))",
    "600 MB of files":
      "const b = new Uint8Array(6e7); for (let n = 0; n < 10; n++) fs.writeFileSync('f' + n, b)",
    "endless empty files": "for (let n = 0; ; n++) fs.writeFileSync('f' + n, '')",
  },
};

for (const [stoppedBy, cases] of Object.entries(HOSTILE)) {
  for (const [name, hostile] of Object.entries(cases)) {
    test(`${name} is stopped by ${stoppedBy}, and undone`, async ({ runAll }) => {
      const [, stopped, next] = await runAll(
        [
          "fs.writeFileSync('earlier', 'kept'); fs.mkdirSync('folder')",
          {
            code: `console.log('a'); console.log('b'); fs.writeFileSync('earlier', 'lost'); ${hostile}`,
            files: { given: "" },
          },
          "fs.readdirSync('.') + fs.readFileSync('earlier', 'utf8')",
        ],
        LIMITS[stoppedBy],
      );
      expect(stopped).toMatchObject({ stoppedBy, exitCode: 137, files: [] });
      expect(stopped.stdout).toMatch(/^a\nb\n/);
      const printed = stopped.stdout + stopped.stderr.replace(/\n?Stopped: .*\n$/, "");
      expect(printed.length).toBeLessThanOrEqual(1000);
      expect(next).toMatchObject({ exitCode: 0, stdout: "earlier,folder,givenkept\n" });
    });
  }
}

const BIG = "big=$(printf '%4000000s' x)";
const HOSTILE_COMMANDS = {
  time: {
    "a loop": "while :; do :; done",
    "an awk loop": "awk 'BEGIN { while (1); }'",
    "a jq loop": "jq -n 'last(repeat(1))'",
    "a sleep": "sleep 100",
    "a loop in node": "node -e 'for (;;);'",
  },
  memory: {
    "a doubling string": "s=x; while :; do s=$s$s; done",
    "many variables": `${BIG}; while :; do declare v$((n++))="$big"; done`,
    "a growing array": `${BIG}; while :; do a[n++]=$big; done`,
    "many arrays": `${BIG}; for n in {1..60}; do eval "a$n"'=("$big")'; done`,
    "large values in an awk array": `awk 'BEGIN { for (s = "x"; length(s) < 1e6; ) s = s s; for (;;) a[n++] = s n }'`,
    "millions of words": "echo $(seq 2000000)",
    "an endless line": "grep a /dev/zero",
    "sorting without end": "yes | sort",
    "many awk arrays": `awk 'BEGIN { for (;;) { a[n++]; b[n]; c[n] } }'`,
    "a bomb in node": "node -e 'for (const a = []; ; ) a.push({})'",
  },
  output: {
    "a flood": "while :; do echo x; done",
    yes: "yes",
    "a long count": "seq 999999999999",
    "a flood from jq": "jq -n 'repeat(1)'",
    "a flood from node": `node -e 'for (;;) console.log("x")'`,
    "a flood into a pipe": `node -e 'for (;;) console.log("x".repeat(1e6))' | wc`,
    "endless copies": `${BIG}; echo "$big" > f; while :; do cp f f$((n++)); done`,
    "600 MB from several nodes": `for n in 1 2 3 4 5 6 7 8 9 10; do node -e "fs.writeFileSync('f$n', new Uint8Array(6e7))"; done`,
  },
};

for (const [stoppedBy, cases] of Object.entries(HOSTILE_COMMANDS)) {
  for (const [name, hostile] of Object.entries(cases)) {
    testInNode(
      `in the shell, ${name} is stopped by ${stoppedBy}, and undone`,
      async ({ runAll }) => {
        const [, stopped, next] = await runAll(
          [
            { command: "", files: { earlier: "kept" } },
            { command: `echo a; echo lost > earlier; ${hostile}` },
            { command: "ls; cat earlier" },
          ],
          stoppedBy === "time" ? { timeMs: 3000 } : LIMITS[stoppedBy],
        );
        expect(stopped).toMatchObject({ stoppedBy, exitCode: 137, files: [] });
        expect(stopped.stdout).toMatch(/^a\n/);
        expect(next).toMatchObject({ exitCode: 0, stdout: "earlier\nkept" });
      },
    );
  }
}

test("in the shell, recursion and one huge value are ordinary failures", async ({ runAll }) => {
  const commands = [
    ":(){ :|:& };:",
    "npm run -s again",
    "echo 'bash self' > self; bash self",
    `awk 'BEGIN { for (s = "x"; ; ) s = s s }'`,
    "jq -n '[range(1e9)]'",

    `echo ${"$(".repeat(5000)}${")".repeat(5000)}`,
  ];
  const files = { "package.json": '{ "scripts": { "again": "npm run -s again" } }' };
  const results = await runAll(
    commands.map((command) => ({ command, files })),
    LIMITS.memory,
  );
  for (const [index, { exitCode, stderr, stoppedBy }] of results.entries()) {
    expect.soft([exitCode > 0, stoppedBy], commands[index]).toEqual([true, undefined]);
    expect.soft(stderr, commands[index]).toMatch(/exceeded|nested/);
  }
});

test("deep nesting is an ordinary failure", async ({ runAll }) => {
  const deep = [
    "JSON.parse('['.repeat(1e6))",
    "let a = []; for (let n = 0; n < 1e5; n++) a = [a]; JSON.stringify(a)",
    "eval('('.repeat(1e5))",
    "new RegExp('('.repeat(1e5))",
    "(function f() { fs.existsSync('.'); [0].map(f) })()",
    `${"(".repeat(1e5)}1${")".repeat(1e5)}`,
  ];
  const results = await runAll([...deep, "(function f(n) { return n && 1 + f(n - 1) })(600)"]);
  expect(results.pop().stdout).toBe("600\n");
  for (const { exitCode, stderr, stoppedBy } of results) {
    expect({ exitCode, stoppedBy }).toEqual({ exitCode: 1, stoppedBy: undefined });
    expect(stderr).toMatch(/^\w+Error: .*(stack|too many)/);
  }
});

test("a file cannot grow past 100 MB", async ({ run }) => {
  const { stdout } = await run(`
    const half = new Uint8Array(${50 * MB});
    fs.appendFileSync("a", half); fs.appendFileSync("a", half);
    try { fs.appendFileSync("a", "x") } catch (error) { console.log(error.code, fs.statSync("a").size) }
    fs.rmSync("a");`);
  expect(stdout).toBe(`EFBIG ${100 * MB}\n`);
});

test("output streams in batches while the code spins, and abort stops it", async ({ library }) => {
  const { result, calls } = await library.evaluate(async () => {
    const sandbox = await fumehood.quickjs().create();
    const controller = new AbortController();
    let calls = 0;
    const code = "for (let n = 0; n < 5e4; n++) console.log(n); console.log('end'); for (;;);";
    const onOutput = (text) => {
      calls++;
      if (text.includes("end")) controller.abort();
    };
    return { result: await sandbox.run({ code }, { signal: controller.signal, onOutput }), calls };
  });
  expect(result.stoppedBy).toBe("abort");
  expect(result.stdout.split("\n")).toHaveLength(50_002);
  expect(calls).toBeLessThan(5000);
});

test("a paused clock does not run out, and runs again afterwards", async ({ library }) => {
  const result = await library.evaluate(async () => {
    const ask = async () => {
      const [outer, inner] = [sandbox.pauseClock(), sandbox.pauseClock()];
      inner();
      await new Promise((resolve) => setTimeout(resolve, 2500));
      outer();
      return "approved";
    };
    const sandbox = await fumehood.quickjs({ timeMs: 2000 }).create({ host: { ask } });
    return sandbox.run({ code: "console.log(await host.ask()); for (;;);" });
  });
  expect(result).toMatchObject({ stdout: "approved\n", stoppedBy: "time" });
});

test("calls go as deep as in Node, and past a limit say what to write and lose nothing", async ({
  runAll,
}) => {
  const results = await runAll(DEEP_RUNS.map(([code]) => code));
  expect(results.map(({ stdout, stderr }) => stdout + stderr)).toEqual(
    DEEP_RUNS.map(([, output]) => expect.stringMatching(output)),
  );
});
