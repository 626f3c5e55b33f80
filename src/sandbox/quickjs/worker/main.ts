import { WORKSPACE_ROOT } from "../../../workspace/paths";
import { FileTree } from "../file-tree";
import type { FromWorker, Job, ToWorker } from "../protocol";
import type { Engine } from "./engine";
import { execute } from "./execute";
import { Run } from "./run";
import { runCommand } from "./run-command";

const WORTH_TRANSFERRING_BYTES = 64 * 1024;

let wasm: WebAssembly.Module;
let tree = new FileTree();
/** The instance that holds the variables of the sandbox's code. */
let engine: Engine | undefined;
let current: Run | undefined;

function post(message: FromWorker, transfer: Transferable[] = []): void {
  self.postMessage(message, { transfer });
}

async function runCode(run: Run, code: string): Promise<{ exitCode: number }> {
  const argv = [`${WORKSPACE_ROOT}/[code]`];
  const exit = await execute(
    run,
    { code, echo: "if_silent", argv, env: {}, cwd: WORKSPACE_ROOT },
    engine,
  );
  engine = exit.engine;
  return { exitCode: exit.exitCode };
}

async function carryOut(job: Job): Promise<void> {
  const { task } = job;
  const run = new Run(job, wasm, tree, post);
  current = run;
  const ending = await ("code" in task ? runCode(run, task.code) : runCommand(run, task));
  current = undefined;
  if (run.stopped) return;
  run.output.flush();
  // Copying here and transferring spares the page a copy, and leaves spare capacity behind.
  const changes = tree.takeChanges();
  const buffers: ArrayBuffer[] = [];
  for (const change of changes) {
    if (!(change[1] instanceof Uint8Array)) continue;
    change[1] = change[1].slice();
    if (change[1].length >= WORTH_TRANSFERRING_BYTES) buffers.push(change[1].buffer);
  }
  post({ type: "done", ...ending, changes, heapBytes: engine?.heapBytes ?? 0 }, buffers);
}

self.onmessage = ({ data }: MessageEvent<ToWorker>) => {
  if (data.type === "load") wasm = data.engine;
  else if (data.type === "forget") [tree, engine] = [new FileTree(), undefined];
  else if (data.type === "host_reply") current?.hostCalls?.receive(data.reply);
  else {
    tree.follow(data.changes);
    // The page hears of a worker's errors, but not of its rejections.
    carryOut(data.job).catch(reportError);
  }
};

post({ type: "ready" });
