import { EventEmitter } from "node:events";
import type { Readable, Writable } from "node:stream";
import type { ChildState } from "../../child-calls";
import { call } from "../bridge";
import { abortError, absentError } from "../errors";
import type { onReply as OnReply } from "../host";
import { type Command, requestOf, signalName, systemError } from "./request";

// Streams are slow to load, and `execSync` needs none.
declare const require: ((name: "node:stream") => typeof import("node:stream")) &
  ((name: "node:internal/replies") => typeof OnReply);

const ENDING_SIGNALS = /^SIG(TERM|KILL|INT|HUP|QUIT|ABRT)$/;
const TOO_LATE =
  "The child's input was closed, as nothing was written to it. To keep it open, call child.stdin.write('') right after starting the child.";

export class ChildProcess extends EventEmitter {
  readonly pid: number;
  readonly spawnfile: string;
  readonly spawnargs: string[];
  readonly stdout: Readable | null;
  readonly stderr: Readable | null;
  readonly connected = false;
  exitCode: number | null = null;
  signalCode: string | null = null;
  killed = false;
  readonly #takesInput: boolean;
  #stdin: Writable | undefined;
  #isInputUsed = false;
  #isInputClosed = false;
  #hasSpawned = false;
  #hasEnded = false;
  #signal: string;

  constructor(command: Command) {
    super();
    const { Readable } = require("node:stream");
    const request = requestOf(command);
    const { signal, killSignal } = command.options;
    const output = (mode: string) => (mode === "pipe" ? new Readable({ read() {} }) : null);
    this.pid = call("startChild", request);
    this.spawnfile = request.words[0] ?? "";
    this.spawnargs = request.words;
    this.stdout = output(request.stdio[1]);
    this.stderr = output(request.stdio[2]);
    this.#takesInput = request.stdio[0] === "pipe";
    this.#signal = signalName(killSignal);
    this.#watch();

    // `node` starts only once its input is complete, and most callers never end it.
    setImmediate(() => {
      this.#isInputClosed = !this.#isInputUsed;
      if (this.#isInputClosed) call("writeChild", this.pid, null);
    });
    if (!signal) return;
    const abort = () => this.kill(killSignal) && this.emit("error", abortError(signal));
    if (signal.aborted) setImmediate(abort);
    else signal.addEventListener("abort", abort, { once: true });
  }

  get stdin(): Writable | null {
    if (!this.#takesInput) return null;
    this.#stdin ??= new (require("node:stream").Writable)({
      write: (chunk: Uint8Array, _encoding, done) => {
        this.#isInputUsed = true;
        call("writeChild", this.pid, chunk);
        done(this.#isInputClosed ? new Error(TOO_LATE) : null);
      },
      destroy: (error, done) => {
        call("writeChild", this.pid, null);
        done(error);
      },
    }).on("pipe", () => {
      this.#isInputUsed = true;
    });
    return this.#stdin;
  }

  get stdio() {
    return [this.stdin, this.stdout, this.stderr];
  }

  kill(signal?: string | number): boolean {
    if (this.#hasEnded || signal === 0) return !this.#hasEnded;
    if (!ENDING_SIGNALS.test(signalName(signal))) throw absentError(`The signal ${signal}`);
    this.#signal = signalName(signal);
    this.killed = true;
    call("killChild", this.pid);
    return true;
  }

  ref(): void {}

  /** Its parent waits for it all the same. */
  unref(): void {}

  #watch(): void {
    require("node:internal/replies")(call("watchChild", this.pid), () => {
      const printed = (["stdout", "stderr"] as const).map(
        (name) => [this[name], call("readChild", this.pid, name)] as const,
      );
      const state = call("childState", this.pid);
      if (!state.hasEnded) this.#watch();
      if (!this.#hasSpawned && state.problem !== "ENOENT") {
        this.#hasSpawned = true;
        this.emit("spawn");
      }
      for (const [stream, bytes] of printed) if (bytes.length > 0) stream?.push(bytes);
      if (state.hasEnded) setImmediate(() => this.#end(state));
    });
  }

  #end({ exitCode, problem }: ChildState): void {
    this.#hasEnded = true;
    this.killed ||= problem === "ETIMEDOUT";
    this.exitCode = problem === "ENOENT" ? -2 : (exitCode ?? null);
    this.signalCode = this.exitCode === null ? this.#signal : null;
    this.#stdin?.destroy();

    const streams = [this.stdout, this.stderr].flatMap((stream) => stream ?? []);
    const open = new Set<unknown>([this, ...streams.filter(({ closed }) => !closed)]);
    const close = (part: unknown) =>
      open.delete(part) && open.size === 0 && this.emit("close", this.exitCode, this.signalCode);
    for (const stream of streams) stream.once("close", () => close(stream)).push(null);
    if (problem === "ENOENT") this.emit("error", systemError("spawn", problem, this.spawnargs));
    else this.emit("exit", this.exitCode, this.signalCode);
    // As in Node, output that nothing reads is dropped.
    setImmediate(() => {
      for (const stream of streams) if (stream.listenerCount("readable") === 0) stream.resume();
      close(this);
    });
  }
}
