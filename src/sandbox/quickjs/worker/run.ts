import { WORKSPACE_ROOT } from "../../../workspace/paths";
import type { FileTree } from "../file-tree";
import type { Excess, FromWorker, Job, Stream } from "../protocol";
import type { Data, FileCalls, Handlers } from "../system-calls";
import { fileCalls } from "./file-calls";
import type { HostCalls } from "./host-calls";
import { Output } from "./output";

/** What the processes of one run share: the files, the output and the limits on both. */
export class Run {
  readonly output: Output;
  readonly files: Handlers<FileCalls>;
  // Processes take turns, and these two belong to the one that is running.
  cwd = WORKSPACE_ROOT;
  hostCalls: HostCalls | undefined;
  readonly #decoders = { stdout: new TextDecoder(), stderr: new TextDecoder() };
  #stopped = false;

  constructor(
    readonly job: Job,
    readonly wasm: WebAssembly.Module,
    readonly tree: FileTree,
    readonly post: (message: FromWorker) => void,
  ) {
    this.output = new Output(job.limits.outputBytes, (batch) => post({ type: "output", batch }));
    this.files = fileCalls(
      tree,
      () => this.exceed("written"),
      () => this.cwd,
    );
  }

  /** True once a limit was passed. The page then ends the worker. */
  get stopped(): boolean {
    return this.#stopped;
  }

  /** The page is told at once, because the guest may never give control back. */
  exceed(limit: Excess): void {
    if (this.#stopped) return;
    this.#stopped = true;
    this.output.flush();
    this.post({ type: "exceeded", limit });
  }

  print(stream: Stream, data: Data): void {
    // A character may be split between two writes.
    const text =
      typeof data === "string" ? data : this.#decoders[stream].decode(data, { stream: true });
    if (!this.#stopped && !this.output.write(stream, text)) this.exceed("printed");
  }
}
