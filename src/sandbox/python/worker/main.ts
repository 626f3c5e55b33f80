// A classic script, since a worker with an opaque origin cannot be a module.
import { messageOf } from "../../../base/failure";
import type { RuntimeFiles, ToWorker } from "../protocol";
import { boot } from "./boot";
import { internalsOf } from "./internals";
import { Meter } from "./meter";
import { narrowScope } from "./scope";
import { type Post, Session } from "./session";

const TOO_DEEP =
  "Calls or data were nested more deeply than a browser allows. Use a loop, or a flat list.";

/** Emscripten throws objects that are no errors. */
function reasonOf(error: unknown): string {
  const { name, message, errno } = Object(error);
  if (name === "ErrnoError") return `Its file system failed with error ${errno}.`;
  return typeof message === "string" ? message : messageOf(error);
}

function serve(port: MessagePort): void {
  const send = port.postMessage.bind(port);
  const post: Post = (message, transfer = []) => send(message, { transfer });
  const crash = (error: unknown): void =>
    post({ type: "crashed", reason: reasonOf(error).slice(-1000) });
  const cancelTimers = narrowScope();
  let session: Session | undefined;

  async function start(files: RuntimeFiles): Promise<void> {
    const meter = new Meter();
    const pyodide = await boot(files, (imports) => meter.watch(imports));
    const internals = internalsOf(pyodide);
    if (!files.memory) {
      post({ type: "ready", memory: new Blob([internals.makeMemorySnapshot()]) });
      return;
    }
    internals._api.fatal_error = (error) => {
      const isDeep = /call stack|recursion/.test(messageOf(error));
      crash(isDeep ? TOO_DEEP : error);
      throw error;
    };
    meter.baseBytes = internals._module.HEAPU8.length;
    session = new Session(pyodide, meter, cancelTimers, post);
    post({ type: "ready" });
  }

  port.onmessage = ({ data }: MessageEvent<ToWorker>) => {
    if (data.type === "ping") post({ type: "pong" });
    else if (data.type === "boot") start(data.files).catch(crash);
    else if (data.type === "job") session?.carryOut(data.job).catch(crash);
    else session?.receive(data);
  };
  // What code throws in a callback of its own is no failure of the worker.
  self.onerror = () => true;
  self.onunhandledrejection = (event) => event.preventDefault();
}

self.onmessage = ({ ports: [port] }: MessageEvent) => {
  self.onmessage = null;
  if (port) serve(port);
};
