import { WORKSPACE_ROOT } from "../../../workspace/paths";
import { MAX_WRITTEN_BYTES } from "../../limits";
import type { Excess, HostReply, Job, Stream } from "../protocol";
import type { Data, FileCalls, Handlers } from "../system-calls";
import { fileCalls } from "./file-calls";
import { GuestError } from "./guest-error";
import type { HostCalls } from "./host-calls";
import type { MountedTree } from "./mounted-tree";
import { Output } from "./output";
import { Page, type Post } from "./page";

/** What the processes of one run share: the files, the output and the limits on both. */
export class Run {
  readonly output: Output;
  readonly page: Page;
  readonly files: Handlers<FileCalls>;
  /** That of the process that made the last system call. */
  cwd = WORKSPACE_ROOT;
  /** Those of each process that is running. */
  readonly hostCalls = new Set<HostCalls>();
  readonly pictures: string[] = [];
  readonly #decoders = { stdout: new TextDecoder(), stderr: new TextDecoder() };
  #stopped = false;
  #writtenBytes = 0;

  constructor(
    readonly job: Job,
    readonly wasm: WebAssembly.Module,
    readonly tree: MountedTree,
    readonly post: Post,
  ) {
    this.output = new Output(job.limits.outputBytes, (batch) => post({ type: "output", batch }));
    this.page = new Page((message, transfer) => {
      // What was printed comes before the errand's progress.
      this.output.flush();
      post(message, transfer);
    });
    this.files = fileCalls(
      tree,
      (bytes) => this.countWritten(bytes),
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

  countWritten(bytes: number): void {
    this.#writtenBytes += bytes;
    if (this.#writtenBytes <= MAX_WRITTEN_BYTES) return;
    this.exceed("written");
    throw new GuestError("The run wrote too much.");
  }

  onHostReply(reply: HostReply): void {
    for (const calls of this.hostCalls) calls.receive(reply);
  }

  print(stream: Stream, data: Data): void {
    // A character may be split between two writes.
    const text =
      typeof data === "string" ? data : this.#decoders[stream].decode(data, { stream: true });
    if (!this.#stopped && !this.output.write(stream, text)) this.exceed("printed");
  }
}
