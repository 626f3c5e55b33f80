import { expect, testInNode as test } from "./support/sandbox";

const commands = (...list) => list.map((command) => ({ command }));
const stdouts = (results) => results.map(({ stdout }) => stdout);

const PROJECT = {
  "package.json": JSON.stringify({
    name: "sums",
    version: "1.0.0",
    type: "module",
    scripts: {
      test: "node --test",
      preargs: "echo pre",
      args: "node -p 'process.argv.slice(1) + process.env.npm_lifecycle_event + process.env.A'",
      postargs: "pwd",
      prebroken: "exit 3",
      broken: "echo never",
      start: "echo é",
      ava: "ava --tap",
    },
  }),
  "src/sum.js": "export const sum = (a, b) => a - b;\n",
  "test/sum.js": `import test from "node:test"; import assert from "node:assert/strict"; import { sum } from "../src/sum.js";
    test("adds", () => assert.equal(sum(1, 2), 3));`,
};

test("a failing test is found, mended and passes", async ({ runAll }) => {
  const [failing, found, passing] = await runAll([
    { command: "npm test", files: PROJECT },
    ...commands("grep -rn 'a - b' .", "sed -i 's/a - b/a + b/' src/sum.js && npm test"),
  ]);
  expect(failing.exitCode).toBe(1);
  expect(failing.stdout).toMatch(/^\n> sums@1.0.0 test\n> node --test\n\n.*adds.*fail 1/s);
  expect(found.stdout).toContain("src/sum.js:1:");
  expect(passing).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("pass 1") });
});

test("node --test finds what Node does, and runs each file apart", async ({ runAll }) => {
  const names = "a.test.js b-test.cjs c_test.mjs d/test-e.ts d/test.js test/f/g.js".split(" ");
  const others = ["latest.js", "test/data.json", "node_modules/p/a.test.js", "tests/h.js"];
  const script = "console.log('ran', globalThis.ran); globalThis.ran = true";
  const files = Object.fromEntries([...names, ...others].map((name) => [name, script]));
  const results = await runAll([
    { command: "node --test", files },
    ...commands("node --test --test-reporter spec d latest.js", "node --test '**/*.{cjs,mjs}'"),
    { command: "node --test", files: { "a.test.js": "null.a" } },
    { command: "node --test none" },
  ]);
  const report = (names) =>
    expect.stringContaining(
      `${names.map((name) => `ran undefined\n✔ ${name}\n`).join("")}ℹ tests ${names.length}\n`,
    );
  expect(results).toMatchObject([
    { exitCode: 0, stdout: report(names) },
    { exitCode: 0, stdout: report(["d/test-e.ts", "d/test.js", "latest.js"]) },
    { exitCode: 0, stdout: report(["b-test.cjs", "c_test.mjs"]) },
    { exitCode: 1, stdout: expect.stringMatching(/pass 5\nℹ fail 1\n.*✖ a.test.js/s) },
    { exitCode: 1, stderr: "node: Could not find 'none'\n" },
  ]);
});

test("npm runs scripts with their hooks and arguments, from the package's folder", async ({
  runAll,
}) => {
  const results = await runAll([
    { command: `cd src; A=1 npm run -s args -- -- "a 'b" --c`, files: PROJECT },
    ...commands("npm run -s broken", "npm start --silent | sed y/é/e/", "npm run none"),
  ]);
  expect(results).toMatchObject([
    { exitCode: 0, stdout: "pre\na 'b,--cargs1\n/workspace\n" },
    { exitCode: 3, stdout: "" },
    { exitCode: 0, stdout: "e\n" },
    { exitCode: 1, stderr: expect.stringMatching(/Missing script: "none".*node --test/s) },
  ]);
});

test("node takes code, input and the shell's surroundings", async ({ runAll }) => {
  const cases = {
    "node -e '1'; node -p '1 + 1'; node --no-warnings --eval='console.log(3)'": "2\n3\n",
    "echo 'console.log(await host.echo(1))' | node": "1\n",
    "echo 'node -p $1' > run; chmod +x run; ./run 1": "1\n",
    "node --version": "v22.12.0\n",
    "export A=1; B=2; C=3 node -p '[process.env.A, process.env.B, process.env.C] + 0'": "1,,30\n",
    "env A='x y' node -p process.env.A": "x y\n",
    "mkdir d; cd d; echo 'exports.a = 1' > a.js; node -p 'process.cwd() + require(`./a`).a'":
      "/workspace/d1\n",
    "echo \"$(node -p '`é`')\"; node -e 'process.exit(3)' || echo $?": "é\n3\n",
    "seq 3 | xargs -P 3 -n 1 node -p 'await host.echo(process.argv[1])'": "1\n2\n3\n",
    "printf 'a\\nb\\n' | while read line; do node -p \"'$line'\"; done": "a\nb\n",
    "timeout 0.1 node -e 'setInterval(() => {}, 5)'; echo $?": "124\n",
    "node none.js 2>&1 | grep -c 'Cannot find module'; node --watch a 2> /dev/null; echo $?":
      "1\n9\n",
    "for n in $(seq 200); do node -e ''; done; echo $?": "0\n",
  };
  expect(stdouts(await runAll(commands(...Object.keys(cases))))).toEqual(Object.values(cases));
});

test("what is absent says what there is instead", async ({ runAll }) => {
  const instead = {
    "yarn add left-pad": "Use npm",
    "curl example.test": "no network",
    "python3 a.py": "node",
    "npm run ava": "node --test",
    "xz a": "gzip",
  };
  const results = await runAll(
    Object.keys(instead).map((command) => ({ command, files: PROJECT })),
  );
  for (const [index, advice] of Object.values(instead).entries()) {
    expect.soft(results[index].exitCode).toBeGreaterThan(0);
    expect.soft(results[index].stderr).toMatch(new RegExp(`${advice}.*WebContainer`));
  }
});

test("binary data survives pipes and redirects", async ({ run }) => {
  const { stdout, stderr } = await run({
    command: `
      node -e 'process.stdout.write(Uint8Array.from({ length: 256 }, (_, n) => n))' > a
      cat a | tee b | base64 | base64 -d > c; head -c 100 a > d; tail -c 156 < a >> d
      cp a /tmp/a; mv /tmp/a e; node -e 'process.stdin.pipe(process.stdout)' < a | cat > f
      node -p '[..."abcdef"].map((name) => fs.readFileSync(name).filter((byte, n) => byte === n).length).join()'`,
  });
  expect({ stdout, stderr }).toEqual({ stdout: "256,256,256,256,256,256\n", stderr: "" });
});

test("awk, cut and sort take 200,000 lines", async ({ run }) => {
  const rows = Array.from({ length: 200_000 }, (_, n) => `${n},k${n % 2}\n`).join("");
  const command = `awk -F, '{ sum += $1 } END { print sum }' a.csv
    cut -d, -f2 a.csv | sort | uniq -c; sort -t, -k1,1nr a.csv | head -1`;
  const { stdout } = await run({ command, files: { "a.csv": rows } });
  expect(stdout.trim().split(/\s+/).join(" ")).toBe("19999900000 100000 k0 100000 k1 199999,k1");
});

test("redirections decide what is printed", async ({ runAll }) => {
  const results = await runAll(
    commands(
      "echo a >&2; echo b > /dev/null; none 2>&1; echo é; f() { echo c; return 2; }; f > f.txt; echo $?",
      "for n in 1 2; do echo $n; done > a; { echo 3; echo 4 >&2; } 2>> a; if cat a; then echo 5; fi | tac",
      "exec > b; echo 6",
      "bash -c 'echo 7' | tr 7 8; cat <<END\n  9\nEND\nset -e; false; echo never",
    ),
  );
  expect(results).toMatchObject([
    { stdout: "bash: none: command not found\né\n2\n", stderr: "a\n", files: [["f.txt", "c\n"]] },
    { stdout: "3\n5\n4\n2\n1\n", stderr: "" },
    { stdout: "", files: [["b", "6\n"]] },
    { stdout: "8\n  9\n", exitCode: 1 },
  ]);
});

test("output streams out of loops and npm scripts", async ({ library }) => {
  const result = await library.evaluate(async () => {
    const sandbox = await fumehood.quickjs().create();
    const controller = new AbortController();
    const start = `echo 2 && node -e "console.log(3); for (;;);"`;
    return sandbox.run(
      {
        command: "for n in 1; do echo $n; npm start -s; done",
        files: { "package.json": JSON.stringify({ scripts: { start } }) },
      },
      { signal: controller.signal, onOutput: (text) => text.includes("3") && controller.abort() },
    );
  });
  expect(result).toMatchObject({ stdout: "1\n2\n3\n", stoppedBy: "abort" });
});

test("a terminal can complete names and go back", async ({ runAll }) => {
  const shell = { cwd: "/workspace/src", env: { OLDPWD: "/workspace/test" } };
  const results = await runAll(
    [
      "compgen -c -- nod",
      "compgen -c -- ech",
      "compgen -f -- s",
      "compgen -f -- ../pa",
      "compgen -d -- ../",
      "cd -",
    ].map((command) => ({ command, shell, files: PROJECT })),
  );
  expect(stdouts(results)).toEqual([
    "node\n",
    "echo\n",
    "sum.js\n",
    "../package.json\n",
    "../src\n../test\n",
    "/workspace/test\n",
  ]);
});

test("a shell's state lasts only if it is passed back", async ({ runAll }) => {
  const [{ shell }] = await runAll([{ command: "mkdir d; cd d; export A=1" }]);
  const command = 'echo "$PWD:$A"';
  const [moved, start, homeless] = await runAll([
    { command, shell, files: { "d/a": "" } },
    { command },
    { command, shell, files: { "d/a": null } },
  ]);
  const root = start.shell.cwd;
  expect([moved, start, homeless].map(({ stdout }) => stdout)).toEqual([
    `${root}/d:1\n`,
    `${root}:\n`,
    `${root}:1\n`,
  ]);
});
