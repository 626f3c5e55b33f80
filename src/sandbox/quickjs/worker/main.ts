import type { Ending, FromWorker, Job, ToWorker, Wasm } from "../protocol";
import { MountedTree } from "./mounted-tree";
import { Run } from "./run";
import { runCommand } from "./run-command";
import { Variables } from "./variables";

const WORTH_TRANSFERRING_BYTES = 64 * 1024;

let wasm: Wasm;
let tree = new MountedTree();
let variables = new Variables();
let current: Run | undefined;

function post(message: FromWorker, transfer: Transferable[] = []): void {
  self.postMessage(message, { transfer });
}

function doTask(run: Run, task: Job["task"]): Promise<Ending> {
  if ("code" in task) return variables.run(run, task.code);
  if ("capture" in task) return variables.capture(task, wasm.checksum);
  if ("restore" in task) return variables.restore(run, task, wasm.checksum);
  return runCommand(run, task);
}

async function carryOut(job: Job): Promise<void> {
  const run = new Run(job, wasm.module, tree, post);
  current = run;
  const ending = await doTask(run, job.task);
  current = undefined;
  if (run.stopped) return;
  const [returning] = tree.returning.sort();
  if (returning) {
    run.output.write(
      "stderr",
      `Removing ${returning} does not last: node_modules is whatever the lock file names. Use npm uninstall, or npm ci to start afresh.\n`,
    );
    ending.exitCode ||= 1;
  }
  run.output.flush();
  // Copying here and transferring spares the page a copy, and leaves spare capacity behind.
  const changes = tree.takeChanges();
  const buffers: ArrayBuffer[] = [];
  for (const change of changes) {
    if (!(change[1] instanceof Uint8Array)) continue;
    change[1] = change[1].slice();
    if (change[1].length >= WORTH_TRANSFERRING_BYTES) buffers.push(change[1].buffer);
  }
  post(
    { type: "done", ...ending, changes, pictures: run.pictures, heapBytes: variables.bytes },
    buffers,
  );
}

self.onmessage = ({ data }: MessageEvent<ToWorker>) => {
  if (data.type === "load") wasm = data.engine;
  else if (data.type === "forget") [tree, variables] = [new MountedTree(), new Variables()];
  else if (data.type === "host_reply") current?.onHostReply(data.reply);
  else if (data.type !== "run") current?.page.receive(data);
  else {
    tree.follow(data.changes);
    tree.beginRun(data.mounts);
    // The page hears of a worker's errors, but not of its rejections.
    carryOut(data.job).catch(reportError);
  }
};

post({ type: "ready" });
