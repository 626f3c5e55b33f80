import type { PyodideAPI } from "pyodide";
import type { PyBuffer, PyProxy, PySequence } from "pyodide/ffi";
import type { Pack } from "../../../base/platform";
import { WORKSPACE_ROOT } from "../../../workspace/paths";
import type { CaptureTask, RestoreTask } from "../../heap-tasks";
import {
  type HostReply,
  MAX_HOST_CALLS_IN_FLIGHT,
  MAX_HOST_INPUT_LENGTH,
  MAX_HOST_NAME_LENGTH,
} from "../../host-calls";
import { MAX_WRITTEN_BYTES } from "../../limits";
import type { Done, FromWorker } from "../messages";
import { type Job, MAX_VARIABLE_BYTES, type ToWorker } from "../protocol";
import { CHUNK_BYTES, Chunks } from "./chunks";
import { Disk } from "./disk";
import { onSmallStack } from "./internals";
import type { Meter } from "./meter";
import { Output } from "./output";
import { picturesAmong } from "./pictures";

export type Post = (message: FromWorker, transfer?: Transferable[]) => void;
type Wheels = Extract<ToWorker, { type: "wheels" }>;

/** What guest/__init__.py gives. */
interface Guest {
  start(link: object): void;
  run_cell(code: string): Promise<number>;
  run_program(json: string): Promise<number>;
  capture(most: number): PySequence;
  hashes_of(runs: PySequence, chunkBytes: number): string;
  restore(json: string, fill: (runs: PySequence) => void): Promise<void>;
}

const TEMPORARY = "/tmp";

/** Carries out the page's jobs in a started Pyodide, one at a time. */
export class Session {
  readonly #guest: Guest;
  readonly #disk: Disk;
  readonly #chunks = new Chunks();
  readonly #calls = new Map<number, (reply: HostReply) => void>();
  #input = new Uint8Array();
  #lastId = 0;
  #writtenBytes = 0;
  #onWheels?: (message: Wheels) => void;
  #current?: { job: Job; output: Output; shown: string[]; problems: string[] };
  /** A limit was passed, and the page is about to end the worker. */
  #hasStopped = false;

  constructor(
    private readonly pyodide: PyodideAPI,
    private readonly meter: Meter,
    private readonly cancelTimers: () => void,
    private readonly post: Post,
  ) {
    this.#disk = new Disk(pyodide);
    const writer = (stream: "stdout" | "stderr") => ({
      write: (bytes: Uint8Array): number => {
        if (!this.#hasStopped) this.#current?.output.write(stream, bytes);
        return bytes.length;
      },
    });
    pyodide.setStdout(writer("stdout"));
    pyodide.setStderr(writer("stderr"));
    pyodide.setStdin({ read: (buffer) => this.#read(buffer) });
    this.#guest = pyodide.pyimport("_fumehood");
    this.#guest.start(this.#link());
  }

  receive(message: ToWorker): void {
    if (message.type === "wheels") this.#onWheels?.(message);
    else if (message.type === "host_reply") this.#calls.get(message.reply.id)?.(message.reply);
  }

  async carryOut(job: Job): Promise<void> {
    const { task, memoryBytes } = job;
    const output = new Output(job.outputBytes, (stream, bytes) =>
      this.post({ type: "output", stream, bytes }, [bytes.buffer]),
    );
    const current = { job, output, shown: [], problems: job.problems };
    this.#current = current;
    this.#disk.follow(WORKSPACE_ROOT, job.changes);
    await this.#install(job.wheels);
    const mostWritten = this.#writtenBytes + MAX_WRITTEN_BYTES;
    this.#disk.countWith((bytes) => {
      this.#writtenBytes += bytes;
      if (this.#writtenBytes > mostWritten) this.#exceed("written");
    });
    // Copying the variables out or in needs room of its own.
    if ("capture" in task || "restore" in task)
      this.meter.begin(memoryBytes + 3 * MAX_VARIABLE_BYTES);
    else this.meter.begin(memoryBytes, () => this.#exceed("memory"));

    const ending = await this.#doTask(task);
    output.flush();
    this.#current = undefined;
    this.#calls.clear();
    this.cancelTimers();
    const [changes = [], temporary = []] = this.#disk.takeChanges([WORKSPACE_ROOT, TEMPORARY]);
    const buffers = [...changes, ...temporary, ["", ending.image?.pack]].flatMap(([, content]) =>
      content instanceof Uint8Array ? [content.buffer] : [],
    );
    const pictures = picturesAmong(changes, current.shown);
    const isWorn = this.meter.total > memoryBytes || this.#writtenBytes > 2 * MAX_WRITTEN_BYTES;
    const unread = this.#input.length;
    this.post({ type: "done", ...ending, changes, temporary, pictures, unread, isWorn }, buffers);
  }

  async #doTask(task: Job["task"]): Promise<Pick<Done, "exitCode" | "image">> {
    if ("code" in task) return { exitCode: await this.#guest.run_cell(task.code) };
    if ("capture" in task) return { exitCode: 0, image: this.#capture(task) };
    if ("restore" in task) return this.#restore(task).then(() => ({ exitCode: 0 }));
    const { stdin, temporary, ...rest } = task.program;
    this.#input = stdin;
    this.#disk.follow(TEMPORARY, temporary);
    return { exitCode: await this.#guest.run_program(JSON.stringify(rest)) };
  }

  #capture(task: CaptureTask): Done["image"] {
    const runs = onSmallStack(this.pyodide, () => this.#guest.capture(MAX_VARIABLE_BYTES));
    const hashes = JSON.parse(this.#guest.hashes_of(runs, CHUNK_BYTES));
    const { views, release } = viewsOf(runs);
    const image = this.#chunks.capture(views, hashes, task);
    release();
    return image;
  }

  async #restore(task: RestoreTask): Promise<void> {
    const runs = await this.#chunks.restore(task);
    const sizes = runs.map((chunks) => chunks.reduce((sum, { length }) => sum + length, 0));
    await this.#guest.restore(JSON.stringify(sizes), (empty) => {
      const { views, release } = viewsOf(empty);
      for (const [at, chunks] of runs.entries()) {
        let end = 0;
        for (const chunk of chunks) {
          views[at]?.set(chunk, end);
          end += chunk.length;
        }
      }
      release();
    });
  }

  /** What guest/link.py calls. Only text and numbers cross. */
  #link(): object {
    return {
      maxCalls: MAX_HOST_CALLS_IN_FLIGHT,
      maxNameLength: MAX_HOST_NAME_LENGTH,
      maxInputLength: MAX_HOST_INPUT_LENGTH,
      hostNames: () => JSON.stringify(this.#current?.job.hostNames ?? []),
      problems: () => this.#current?.problems.join("\n") ?? "",
      isOpenForWriting: () => this.#disk.isOpenForWriting,
      show: (path: string) => void this.#current?.shown.push(path),
      callHost: async (name: string, json: string | undefined) => {
        const id = ++this.#lastId;
        const reply = await new Promise((resolve) => {
          this.#calls.set(id, resolve);
          this.#ask({ type: "host_call", id, name, json });
        });
        this.#calls.delete(id);
        return JSON.stringify(reply);
      },
      need: async (json: string) => {
        const { wheels, problems } = await new Promise<Wheels>((resolve) => {
          this.#onWheels = resolve;
          this.#ask({ type: "need", modules: JSON.parse(json) });
        });
        this.#current?.problems.push(...problems);
        await this.#install(wheels);
      },
    };
  }

  #ask(message: FromWorker): void {
    this.#current?.output.flush();
    this.post(message);
  }

  async #install(wheels: Pack[]): Promise<void> {
    const packs = await Promise.all(wheels.map((pack) => (pack as Blob).arrayBuffer()));
    for (const pack of packs) this.#disk.install(pack);
  }

  #read(buffer: Uint8Array): number {
    const piece = this.#input.subarray(0, buffer.length);
    buffer.set(piece);
    this.#input = this.#input.subarray(piece.length);
    return piece.length;
  }

  /** The page is told at once, because Python may never give control back. */
  #exceed(limit: "memory" | "written"): void {
    if (!this.#hasStopped) this.#ask({ type: "exceeded", limit });
    this.#hasStopped = true;
    // Ending a busy worker takes the browser a moment, in which it must not go on writing.
    if (limit === "written") throw new RangeError("The run wrote too much.");
  }
}

/** Views of Python's own memory, which hold until Python runs again. */
function viewsOf(runs: PySequence): { views: Uint8Array<ArrayBuffer>[]; release(): void } {
  const proxies: PyProxy[] = Array.from({ length: runs.length }, (_, at) => runs.at(at) as PyProxy);
  const buffers = proxies.map((run) => (run as PyBuffer).getBuffer("u8"));
  return {
    views: buffers.map(({ data }) => data as Uint8Array<ArrayBuffer>),
    release() {
      for (const buffer of buffers) buffer.release();
      for (const proxy of [...proxies, runs]) proxy.destroy();
    },
  };
}
