import { recorded, written } from "./shell/cases.js";
import { FILES } from "./shell/files.js";
import { expect, testInNode as test } from "./support/sandbox";

const each = (cases) => Object.keys(cases).map((command) => ({ command }));

function prints(title, cases) {
  test(title, async ({ runAll }) => {
    const results = await runAll(each(cases));
    for (const [index, [command, stdout]] of Object.entries(cases).entries())
      expect.soft(results[index], command).toMatchObject({ stdout, stderr: "" });
  });
}

function refuses(title, cases) {
  test(title, async ({ runAll }) => {
    const results = await runAll(each(cases));
    for (const [index, [command, advice]] of Object.entries(cases).entries()) {
      expect.soft(results[index].exitCode, command).toBeGreaterThan(0);
      expect.soft(results[index].stderr, command).toContain(advice);
    }
  });
}

// The unit tests run all that was recorded. This is for what a browser or the build could change.
test("the built shell does as Bash and the real tools do", async ({ library }) => {
  const kinds = written().map(([kind]) => kind);
  const cases = recorded().filter(({ kind }) => kinds.includes(kind) && kind !== "refused");
  const given = Object.entries(FILES).map(([path, bytes]) => [path, [...bytes]]);
  const results = await library.evaluate(
    async ([commands, given]) => {
      const files = Object.fromEntries(given.map(([path, bytes]) => [path, new Uint8Array(bytes)]));
      const shell = { cwd: "/workspace", env: { TZ: "UTC" } };
      const provider = fumehood.quickjs();
      const results = [];
      for (const command of commands) {
        const sandbox = await provider.create();
        const { stdout, stderr, exitCode } = await sandbox.run({ command, files, shell });
        results.push({ command, stdout, exitCode, complains: stderr !== "" });
        await sandbox.delete();
      }
      return results;
    },
    [cases.map(({ command }) => command), given],
  );
  const asText = (bytes) => new TextDecoder().decode(Buffer.from(bytes, "latin1"));
  expect(results).toEqual(
    cases.map(({ kind, stdout, ...rest }) => ({ ...rest, stdout: asText(stdout) })),
  );
});

prints("iconv tells Windows-1252 from Latin-1", {
  "printf '\\x80' | iconv -f cp1252; printf '\\x80' | iconv -f latin1": "€\x80",
});

prints("node takes its place in a pipeline", {
  "node -e 'for (let n = 0; n < 1e5; n++) console.log(n)' | head -1": "0\n",
  "seq 100000 | node -p 'fs.readFileSync(0).length' | node -p 'fs.readFileSync(0, `utf8`).trim()'":
    "588895\n",
  "node -e 'console.log(1); console.error(2); console.log(3)' 2>&1 | xargs": "1 2 3\n",
  "printf '#!/usr/bin/env node\\nconsole.log(process.argv[2])' > run; ./run é": "é\n",
  "yes | node -p 1": "1\n",
});

test("$? comes back with the shell's state", async ({ run, runAll }) => {
  const { shell } = await run({ command: "(exit 3)" });
  const [next, environment, alone] = await runAll([
    { command: "echo $? $LINENO; echo $?", shell },
    { command: `node -p '"?" in process.env'`, shell },
    { command: "echo $?" },
  ]);
  const later = await run({ command: "echo $?", shell: next.shell });
  const printed = [next, environment, alone, later].map(({ stdout }) => stdout);
  expect(printed).toEqual(["3 1\n0\n", "false\n", "0\n", "0\n"]);
});

prints("node and npm take common options", {
  "echo 'console.log(1)' > a.js; node --check a.js; echo 'import \"none\"' > a.mjs; node -c a.mjs; echo $?":
    "0\n",
  "echo 'console.log(1 as number)' > a.ts; node --import tsx a.ts; node --loader ts-node/esm a.ts; node --test --import=tsx a.ts | head -1":
    "1\n1\n1\n",
  'mkdir p; echo \'{"scripts":{"x":"pwd"}}\' > p/package.json; npm -s --prefix p run x; npm run -s x --prefix=p; cd p; npm -s --prefix . run x':
    "/workspace/p\n/workspace/p\n/workspace/p\n",
  'echo \'const t = require("node:test"); t("a", () => {}); t.only("b", () => {})\' > t.js; node --test t.js | grep -c \'pass 1\'':
    "1\n",
});

refuses("node and npm say why an option fails", {
  "printf '1\\nlet = = 2' > a.js; node --check a.js": "a.js:2\nSyntaxError",
  "node --import ./setup.js a.js": "Import the module",
  "node --test --test-only": "bad option",
  "npm --prefix none test": "no package.json in /workspace/none",
});

refuses("a message says what can be done", {
  "echo 1 > /tmp/t.js; node /tmp/t.js": "node: cannot see /tmp/t.js",
  "echo 1 > a; sort < a > ./a": "Write to another file",
  "echo {1..99999999999}": "Use seq",
  "f() { f; }; f": "exceeded. Use a loop",
  "bash -c 'f() { f; }; f'": "exceeded. Use a loop",
  "echo '. ./s' > s; . ./s": "exceeded. Use a loop",
});
