import { Buffer } from "buffer/";
import type { ExecResult } from "just-bash/browser";
import type { Stream } from "../protocol";
import type { Data } from "../system-calls";
import type { Run } from "../worker/run";

/** A command's output: printed at once if it is live, or else kept for a pipe or a file. */
export class Transcript {
  readonly #kept: Record<Stream, Data[]> = { stdout: [], stderr: [] };
  #length = 0;

  constructor(
    private readonly run: Run,
    readonly live: boolean,
  ) {}

  readonly write = (stream: Stream, data: Data): void => {
    // Each piece costs memory too, however short.
    this.#length += data.length + 32;
    if (this.live) this.run.print(stream, data);
    else if (this.#length > this.run.job.limits.memoryBytes) this.run.exceed("piped");
    else this.#kept[stream].push(data);
  };

  result(exitCode: number): ExecResult {
    const { stdout } = this.#kept;
    const stderr = join(this.#kept.stderr).toString();
    // With bytes, just-bash would garble the text that `2>&1` adds to them.
    if (stdout.every((data) => typeof data === "string"))
      return { exitCode, stdout: stdout.join(""), stderr };
    return { exitCode, stdout: join(stdout).toString("latin1"), stdoutKind: "bytes", stderr };
  }
}

function join(pieces: Data[]): Buffer {
  return Buffer.concat(pieces.map((data) => (typeof data === "string" ? Buffer.from(data) : data)));
}
