// Starts nats-server with nats.conf, and makes its passwords the first time.
import { spawn, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const OLDEST = "2.10.23";
const DOWNLOAD = "https://github.com/nats-io/nats-server/releases";
const FLAGS = {
  port: { type: "string", default: "4223" },
  data: { type: "string", default: fileURLToPath(new URL("data", import.meta.url)) },
  "max-bytes": { type: "string", default: "10GB" },
  program: { type: "string" },
  "try-old-version": { type: "boolean" },
};

function fail(message) {
  console.error(message);
  process.exit(1);
}

function readFlags() {
  try {
    const { values } = parseArgs({ options: FLAGS });
    if (!/^[1-9]\d*$/.test(values.port) || values.port > 65535)
      throw new Error("--port takes a number from 1 to 65535.");
    if (!/^[1-9]\d*[KMGT]B$/.test(values["max-bytes"]))
      throw new Error("--max-bytes takes a size such as 500MB or 10GB.");
    return values;
  } catch (error) {
    fail(`${error.message}\nThe flags are --${Object.keys(FLAGS).join(", --")}.`);
  }
}

/** Debian puts it in /usr/sbin, which is not on every PATH. */
function findServer(named) {
  for (const program of named ? [named] : ["nats-server", "/usr/sbin/nats-server"]) {
    const { stdout } = spawnSync(program, ["--version"], { encoding: "utf8" });
    const version = stdout?.match(/^nats-server.*?(\d+\.\d+\.\d+)/)?.[1];
    if (version) return { program, version };
  }
  fail(
    `nats-server was not found. Get ${OLDEST} or later from ${DOWNLOAD}, and put it on the PATH or name it with --program.`,
  );
}

function passwordsIn(file) {
  const random = () => randomBytes(24).toString("hex");
  if (!existsSync(file))
    writeFileSync(file, JSON.stringify({ writer: random(), reader: random() }), { mode: 0o600 });
  try {
    const { writer, reader } = JSON.parse(readFileSync(file, "utf8"));
    if ([writer, reader].every((each) => typeof each === "string" && each))
      return { writer, reader };
  } catch {}
  fail(`${file} does not hold the two passwords. Delete it to get new ones.`);
}

const flags = readFlags();
const { program, version } = findServer(flags.program);
const isOld = version.localeCompare(OLDEST, "en", { numeric: true }) < 0;
const risk = `nats-server ${version} is older than ${OLDEST}, so a crash or a power cut can lose what it has acknowledged.`;
if (isOld && !flags["try-old-version"])
  fail(`${risk}\nGet a newer one from ${DOWNLOAD}, or add --try-old-version to try it out.`);
if (isOld) console.error(`${risk} Keep nothing on it that matters.`);

const folder = resolve(flags.data);
mkdirSync(folder, { recursive: true, mode: 0o700 });
const passwords = passwordsIn(join(folder, "passwords.json"));
let config = fileURLToPath(new URL("nats.conf", import.meta.url));
if (isOld) {
  const text = readFileSync(config, "utf8").replace("sync_interval: always", "");
  config = join(folder, "old-version.conf");
  writeFileSync(config, text);
}

const server = spawn(program, ["--config", config], {
  stdio: ["ignore", "inherit", "pipe"],
  // The server parses each value, so text needs its quotes.
  env: {
    ...process.env,
    // Any free port. Fumehood uses only the WebSocket.
    NATS_PORT: "-1",
    WEBSOCKET_PORT: flags.port,
    MAX_BYTES: flags["max-bytes"],
    STORE: JSON.stringify(folder),
    WRITER_PASSWORD: JSON.stringify(passwords.writer),
    READER_PASSWORD: JSON.stringify(passwords.reader),
  },
});
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => server.kill(signal));
server.on("close", (code) => (process.exitCode = code ?? 1));
server.stderr.pipe(process.stderr);

let log = "";
server.stderr.on("data", function greet(text) {
  log += text;
  if (!log.includes("Server is ready")) return;
  server.stderr.off("data", greet);
  console.log(`
Address:   ws://127.0.0.1:${flags.port}
To write:  user writer, password ${passwords.writer}
To read:   user reader, password ${passwords.reader}
Data:      ${folder}`);
});
