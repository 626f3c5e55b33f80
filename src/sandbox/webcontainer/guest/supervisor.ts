// Runs in the container, in one sandbox's folder. The client's processes have one merged stream and
// no end of input, so this starts each run as a child with pipes and relays what happens.
import { type ChildProcess, fork, type SpawnOptions, spawn } from "node:child_process";
import { constants } from "node:os";
import { CODE_FILE, type FromSupervisor, MESSAGE_PREFIX, type ToSupervisor } from "../protocol";
import { scan } from "./scan";

/** Output may still be on its way at exit, but a process left in the background holds it open. */
const LATE_OUTPUT_MS = 500;
const BATCH_MS = 15;

let running: { child: ChildProcess; closed: Promise<unknown>; mute(): void } | undefined;

function send(message: FromSupervisor): void {
  process.stdout.write(
    `\n${MESSAGE_PREFIX}${Buffer.from(JSON.stringify(message)).toString("base64")}\n`,
  );
}

function run(command: string | undefined, outputBytes: number): void {
  const options: SpawnOptions = { detached: true, stdio: ["pipe", "pipe", "pipe"] };
  const child =
    command === undefined
      ? fork(CODE_FILE, { ...options, stdio: ["pipe", "pipe", "pipe", "ipc"] })
      : spawn("jsh", ["-c", command], options);
  child.stdin?.on("error", () => {}).end();

  const waiting = { stdout: "", stderr: "" };
  let remainingBytes = outputBytes;
  let muted = false;
  function flush(): void {
    for (const stream of ["stdout", "stderr"] as const) {
      if (waiting[stream] !== "" && !muted) send({ type: "output", stream, text: waiting[stream] });
      waiting[stream] = "";
    }
  }
  const batches = setInterval(flush, BATCH_MS);
  function mute(): void {
    clearInterval(batches);
    muted = true;
  }
  function finish(exitCode: number): void {
    flush();
    if (!muted) send({ type: "exit", exitCode });
    mute();
  }

  for (const stream of ["stdout", "stderr"] as const) {
    child[stream]?.setEncoding("utf8").on("data", (text: string) => {
      // The page counts too, and stops the run at the first piece that is over the limit.
      if (remainingBytes >= 0 && !muted) waiting[stream] += text;
      remainingBytes -= Buffer.byteLength(text);
    });
  }
  const closed = new Promise((resolve) => child.on("close", resolve));
  child.on(
    "message",
    (call) => muted || send({ ...(call as { id: number; name: string }), type: "host_call" }),
  );
  child.on("error", (error) => {
    waiting.stderr += `${error.message}\n`;
    finish(127);
  });
  child.on("exit", async (code, signal) => {
    await Promise.race([closed, new Promise((resolve) => setTimeout(resolve, LATE_OUTPUT_MS))]);
    // Nobody could end a server that was left behind. Those are for jobs.
    killGroup(child);
    finish(code ?? 128 + (signal ? constants.signals[signal] : 0));
  });
  running = { child, closed, mute };
}

/** So that what a shell started goes with it. */
function killGroup(child: ChildProcess): void {
  try {
    if (child.pid) process.kill(-child.pid, "SIGKILL");
  } catch {
    child.kill("SIGKILL");
  }
}

async function kill(): Promise<void> {
  if (!running) return;
  const { child, closed, mute } = running;
  mute();
  killGroup(child);
  await closed;
}

function receive(message: ToSupervisor): void {
  if (message.type === "run") run(message.command, message.outputBytes);
  else if (message.type === "kill") kill().then(() => send({ type: "killed" }));
  else if (message.type === "scan") send({ type: "scanned", files: scan(message.touched) });
  else if (running?.child.connected) running.child.send(message.reply, () => {});
}

let unread = "";
// Otherwise the terminal echoes what the page sends, and cuts long lines.
process.stdin.setRawMode(true);
process.stdin.setEncoding("utf8").on("data", (text: string) => {
  unread += text;
  if (!/[\r\n]/.test(text)) return;
  const lines = unread.split(/[\r\n]/);
  unread = lines.pop() ?? "";
  for (const line of lines.filter(Boolean))
    receive(JSON.parse(Buffer.from(line, "base64").toString()));
});
send({ type: "ready" });
