import { FileTree } from "../file-tree";
import type { FromWorker, Job, ToWorker } from "../protocol";
import { execute } from "./execute";
import { HostCalls } from "./host-calls";

const WORTH_TRANSFERRING_BYTES = 64 * 1024;

let engine: WebAssembly.Module;
let tree = new FileTree();
let hostCalls: HostCalls | undefined;

function post(message: FromWorker, transfer: Transferable[] = []): void {
  self.postMessage(message, { transfer });
}

async function run(job: Job): Promise<void> {
  hostCalls = new HostCalls(post);
  const exitCode = await execute(job, { engine, tree, hostCalls, post });
  hostCalls = undefined;
  if (exitCode === undefined) return;
  // Copying here and transferring spares the page a copy, and leaves spare capacity behind.
  const changes = tree.takeChanges();
  const buffers: ArrayBuffer[] = [];
  for (const change of changes) {
    if (!(change[1] instanceof Uint8Array)) continue;
    change[1] = change[1].slice();
    if (change[1].length >= WORTH_TRANSFERRING_BYTES) buffers.push(change[1].buffer);
  }
  post({ type: "done", exitCode, changes }, buffers);
}

self.onmessage = ({ data }: MessageEvent<ToWorker>) => {
  if (data.type === "load") engine = data.engine;
  else if (data.type === "forget_files") tree = new FileTree();
  else if (data.type === "host_reply") hostCalls?.receive(data.reply);
  else {
    tree.follow(data.changes);
    // The page hears of a worker's errors, but not of its rejections.
    run(data.job).catch(reportError);
  }
};

post({ type: "ready" });
