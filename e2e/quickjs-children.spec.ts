// `node-scripts/child-process.mjs` compares the calls that do not wait with Node's.
import { spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { lacking } from "../scripts/extras.js";
import { expect, test, testInNode } from "./support/sandbox";

const WAITING = `
  const { execFileSync, execSync, spawnSync } = require("node:child_process");
  const show = ({ pid, error, ...rest }) => console.log(error?.code, JSON.stringify(rest));
  const attempt = (act) => { try { act() } catch (e) { console.log(e.message, e.status, e.signal, String(e.stdout)) } };
  setTimeout(() => console.log("timer", execSync("echo a").length), 1);
  Promise.resolve().then(() => console.log("job", execSync("echo ab").length));
  fs.writeFileSync("child.cjs", "console.log(require('child_process').execSync('wc -c < child.cjs') > 9)");
  console.log([2, 1].map((n) => execSync("sleep 0.01; seq " + n + " | tee n", { encoding: "utf8" })), fs.readFileSync("n"));
  console.log(execFileSync("node", ["child.cjs"]).toString(), execSync("tr a b", { input: "aa" }));
  console.log(execSync("echo shared", { stdio: "inherit" }));
  attempt(() => execSync("echo out; echo err >&2; exit 3"));
  attempt(() => execFileSync("sleep", ["20"], { timeout: 30 }));
  attempt(() => execFileSync("node", ["-e", "for (;;);"], { timeout: 200 }));
  show(spawnSync("node", ["-e", "console.error(1); process.exit(2)"], { encoding: "utf8" }));
  show(spawnSync("no-such-program"));
  console.log(spawnSync("yes").error.code);`;

test("execSync and spawnSync: the same as Node", async ({ runAll }, { outputDir }) => {
  test.skip(...lacking("POSIX"));
  mkdirSync(outputDir, { recursive: true });
  const options = { cwd: outputDir, env: { PATH: process.env.PATH }, encoding: "utf8" };
  const { stdout, stderr } = spawnSync(process.execPath, ["-e", WAITING], options);
  const [code, command, deep, after] = await runAll([
    WAITING,
    { files: { "main.js": WAITING }, command: "node main.js" },
    `const down = (n) => n ? down(n - 1) + "" : child_process.execSync("echo a"); down(2000)`,
    `down(50) + child_process.execSync("node -e 'host.echo(7).then(console.log)' | jq .+1")`,
  ]);
  expect(code).toMatchObject({ stdout, stderr });
  expect(command).toMatchObject({ stdout, stderr });
  expect(deep.stderr).toMatch(/execSync cannot wait inside hundreds of nested calls. Use await/);
  expect(after.stdout).toBe("a\n8\n\n");
});

testInNode("where nothing can be suspended, execSync runs nothing", async ({ run }) => {
  const { stderr, files } = await run(`child_process.execSync("touch a")`);
  if ("Suspending" in WebAssembly) expect(files).toEqual([["a", ""]]);
  else {
    expect(stderr).toMatch(
      /execSync cannot wait in .* Use await util.promisify\(child_process.exec\)/,
    );
    expect(files).toEqual([]);
  }
});

testInNode("a child keeps to the limits, and ends with its parent", async ({ runAll }) => {
  const inherits = `child_process.spawn("head", ["-n1"], { stdio: "inherit" })
    .on("close", () => console.log("rest", fs.readFileSync(0, "utf8")))`;
  const [orphan, endless, shared, late, flood] = await runAll(
    [
      `child_process.exec("sleep 0.2; touch late"); setTimeout(process.exit, 20)`,
      {
        files: { "a.js": `child_process.spawn("node", ["a.js"], { stdio: "inherit" })` },
        command: "node a.js; sleep 0.3; ls",
      },
      { files: { "b.js": inherits }, command: "seq 2 | node b.js" },
      `const child = child_process.spawn("sleep", ["1"]); setTimeout(() => child.stdin.write("a"), 20)`,
      `child_process.spawn("node", ["-e", "for (;;) console.log('y'.repeat(1e6))"])`,
    ],
    { memoryBytes: 32 * 2 ** 20 },
  );
  expect(orphan).toMatchObject({ exitCode: 0, files: [] });
  expect(endless.stdout).toBe("a.js\n");
  expect(endless.stderr).toContain("nested too deep");
  expect(shared.stdout).toBe("1\nrest 2\n\n");
  expect(late.stderr).toContain("right after starting the child");
  expect(flood.stoppedBy).toBe("output");
});

testInNode("children, files and zlib go on under fake timers", async ({ run }) => {
  const script = `const { promisify } = require("util");
    test("all", async () => {
      jest.useFakeTimers();
      expect((await promisify(require("child_process").exec)("echo a")).stdout).toBe("a\\n");
      await promisify(require("zlib").gzip)(await promisify(require("fs").readFile)(__filename));
      expect(jest.getTimerCount()).toBe(0);
    });`;
  const files = { "package.json": "{}", "a.test.js": script };
  const { exitCode, stdout } = await run({ command: "jest", files });
  expect(exitCode, stdout).toBe(0);
});
