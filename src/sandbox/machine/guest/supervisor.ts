// Runs on the machine, in one sandbox's folder. The page's processes have one merged stream and no
// end of input, so this starts each run as a child with pipes and relays what happens.
import { spawn } from "node:child_process";
import { constants } from "node:os";
import { resolve } from "node:path";
import type { HostCall, HostReply } from "../../host-calls";
import {
  CODE_FILE,
  type FromSupervisor,
  MAIL_VARIABLE,
  MESSAGE_PREFIX,
  SETUP_VARIABLE,
  type Setup,
  type ToSupervisor,
} from "../protocol";
import { Inbox, outbox } from "./mail";
import { scan } from "./scan";

/** Output may still be on its way at exit, but a process left in the background holds it open. */
const LATE_OUTPUT_MS = 500;
const BATCH_MS = 15;

/** What a command puts in the background may have let go of its output, and so be unnoticed. */
const LONE_AMPERSAND = /(?<![&>])&(?![&>])/;

const { [SETUP_VARIABLE]: setup = "", ...env } = process.env;
const { shell, hasGroups, unsaved, box }: Setup = JSON.parse(setup);

let running: { reply(reply: HostReply): void; kill(): Promise<void> } | undefined;
let runs = 0;

function send(message: FromSupervisor): void {
  process.stdout.write(
    `\n${MESSAGE_PREFIX}${Buffer.from(JSON.stringify(message)).toString("base64")}\n`,
  );
  // The page often answers at once.
  inbox.watch();
}

function run(command: string | undefined, outputBytes: number): void {
  const runBox = resolve("..", `${box}-run${++runs}`);
  const child = spawn(
    command === undefined ? "node" : shell,
    command === undefined ? [CODE_FILE] : ["-c", command],
    { detached: hasGroups, env: { ...env, [MAIL_VARIABLE]: runBox } },
  );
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
  const calls = new Inbox<HostCall>(`${runBox}-call`, (call) =>
    send({ ...call, type: "host_call" }),
  );
  if (command === undefined) calls.watch();
  function mute(): void {
    calls.stop();
    clearInterval(batches);
    muted = true;
  }
  function finish(exitCode: number, leftBehind = false): void {
    if (muted) return;
    flush();
    calls.look();
    send({ type: "exit", exitCode, leftBehind });
    mute();
  }

  for (const stream of ["stdout", "stderr"] as const) {
    child[stream]?.setEncoding("utf8").on("data", (text: string) => {
      // The page counts too, and stops the run at the first piece that is over the limit.
      if (remainingBytes >= 0 && !muted) waiting[stream] += text;
      remainingBytes -= Buffer.byteLength(text);
    });
  }
  const closed = new Promise<boolean>((settle) => child.on("close", () => settle(true)));
  const exited = new Promise((settle) => child.on("exit", settle));
  const closesSoon = (): Promise<boolean> =>
    Promise.race([
      closed,
      new Promise<boolean>((settle) => setTimeout(settle, LATE_OUTPUT_MS, false)),
    ]);
  child.on("error", (error) => {
    waiting.stderr += `${error.message}\n`;
    finish(127);
  });
  child.on("exit", async (code, signal) => {
    const leftBehind = !(await closesSoon()) || LONE_AMPERSAND.test(command ?? "");
    // Nobody could end a server that was left behind. Those are for jobs.
    if (hasGroups) killGroup(child.pid);
    finish(code ?? 128 + (signal ? constants.signals[signal] : 0), leftBehind && !hasGroups);
  });

  async function kill(): Promise<void> {
    mute();
    // A shell that is killed alone leaves its children, so the page ends the whole tree.
    if (!hasGroups && command !== undefined) return send({ type: "killed", leftBehind: true });
    if (hasGroups) killGroup(child.pid);
    else child.kill("SIGKILL");
    await exited;
    send({ type: "killed", leftBehind: !(await closesSoon()) });
  }
  running = { reply: outbox(`${runBox}-reply`), kill };
}

function killGroup(pid: number | undefined): void {
  try {
    if (pid) process.kill(-pid, "SIGKILL");
  } catch {
    // All of them have ended.
  }
}

function receive(message: ToSupervisor): void {
  if (message.type === "run") run(message.command, message.outputBytes);
  else if (message.type === "host_reply") running?.reply(message.reply);
  else if (message.type === "scan")
    send({ type: "scanned", files: scan(message.touched, unsaved) });
  else if (running) void running.kill();
  else send({ type: "killed" });
}

const inbox = new Inbox(resolve("..", box), receive);
inbox.watch();
send({ type: "ready" });
