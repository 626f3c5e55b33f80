// Records what Bash and the real tools do with each command. It needs Linux, with the GNU tools,
// gawk as awk, jq, ripgrep, tree, column, xxd, hexdump, file and envsubst.
// Usage: node e2e/shell/record.js [SEED] [COMMANDS OF EACH GENERATED KIND]
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { RECORDED, written } from "./cases.js";
import { FILES } from "./files.js";
import { generate } from "./generate.js";

const [seed = 1, count = 200] = process.argv.slice(2).map(Number);

for (const tool of ["bash", "awk", "sed", "grep", "sort", "find", "diff", "jq", "rg", "tree"])
  console.log(`${execFileSync(tool, ["--version"])}`.split("\n")[0]);

function record(kind, command) {
  const cwd = mkdtempSync(join(tmpdir(), "shell-"));
  for (const [path, bytes] of Object.entries(FILES)) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), bytes);
  }
  const env = { PATH: process.env.PATH, HOME: cwd, LANG: "C.UTF-8", TZ: "UTC" };
  const stdio = ["ignore", "pipe", "pipe"];
  // Through cat, as /dev/stdout cannot be opened when it is one of Node's sockets.
  const piped = 'set -o pipefail; { bash -c "$0" | cat; } 2>&1 >&3 | cat >&2';
  const run = spawnSync("bash", ["-c", `exec 3>&1; ${piped}`, command], { cwd, env, stdio });
  rmSync(cwd, { recursive: true });
  const stdout = run.stdout.toString("latin1");
  return { kind, command, stdout, complains: run.stderr.length > 0, exitCode: run.status };
}

const records = [...written(), ...generate(seed, count)].flatMap(([kind, commands]) =>
  commands.map((command) => `${JSON.stringify(record(kind, command))}\n`),
);
writeFileSync(RECORDED, records.join(""));
