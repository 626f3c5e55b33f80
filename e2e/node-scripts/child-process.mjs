import { exec, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";

const [shell, program] = [promisify(exec), promisify(execFile)];
const failure = ({ name, message, code, killed, signal, cmd, stdout, stderr }) =>
  console.log(name, { message, code, killed, signal, cmd, stdout, stderr });
const withPath = (env) => ({ PATH: process.env.PATH, ...env });

fs.mkdirSync("in", { recursive: true });
fs.writeFileSync("in/a.txt", "b\né\na\n");
console.log(
  await shell('grep -c . a.txt | tee n; echo "$X" >&2', { cwd: "in", env: withPath({ X: 1 }) }),
);
console.log(fs.readFileSync("in/n", "utf8"), await program("printf", ["%s|", "a b", "$X"]));
console.log(await shell("printf '\\377'", { encoding: "buffer" }));
await shell("echo out; echo err >&2; exit 3").catch(failure);
await program("no-such-program", ["a"]).catch(failure);
await program("ls", { cwd: "none" }).catch(failure);
await program("sleep", ["20"], { timeout: 50 }).catch(failure);
await shell("while :; do :; done", { timeout: 50 }).catch(failure);
await program("yes", { maxBuffer: 5 }).catch(failure);
await program("sleep", ["20"], { signal: AbortSignal.timeout(20) }).catch(({ name }) =>
  console.log(name),
);

// Each `node` has a folder of its own, and can have children too.
fs.writeFileSync(
  "in/child.cjs",
  `process.chdir(".."); require("child_process").exec("ls in/n", (_, out) => console.log(process.argv[2], out));`,
);
const many = [1, 2, 3].map((n) => program(process.execPath, ["child.cjs", n], { cwd: "in" }));
console.log(await Promise.all(many), fs.existsSync("in/n"));

const cat = spawn("cat");
for (const event of ["spawn", "exit", "close"])
  cat.on(event, (...args) => console.log(event, args));
cat.stdin.write("first");
console.log(`${await once(cat.stdout, "data")}`);
cat.stdin.end();
await once(cat, "close");

const [count, sum] = [spawn("seq", ["50000"]), spawn("node", ["-p", "fs.readFileSync(0).length"])];
count.stdout.pipe(sum.stdin);
console.log(await text(sum.stdout));

const lingering = spawn("node", ["-e", "console.log(1); setInterval(() => {}, 9000)"]);
await once(lingering.stdout, "data");
console.log(lingering.kill("SIGKILL"), await once(lingering, "close"), lingering.kill());
console.log(await once(spawn("echo shared", { shell: true, stdio: "inherit" }), "close"));
