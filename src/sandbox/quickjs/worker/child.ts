import { messageOf } from "../../../base/failure";
import type { ChildRequest, ChildState } from "../child-calls";
import type { Stream } from "../protocol";

type Bytes = Uint8Array<ArrayBuffer>;

/** What the shell needs to run a child. */
export interface ChildCommand extends Pick<ChildRequest, "words" | "cwd" | "env"> {
  /** On the clock of `performance.now`. */
  deadline?: number;
  signal: AbortSignal;
  /** Gives its input, a piece at a time. Left out if it has none. */
  read?(): Promise<Bytes | undefined>;
  /** Takes back what it fetched and did not read. */
  unread?(bytes: Bytes): void;
  write(stream: Stream, bytes: Bytes): void;
  onStart(): void;
}

/** Gives the exit code, or nothing if there is no such program or folder. */
export type RunChild = (command: ChildCommand, isAwaited: boolean) => Promise<number | undefined>;

/** The standard streams of the process that starts a child. */
export interface Parent {
  read(): Bytes;
  unread(bytes: Bytes): void;
  write(stream: Stream, bytes: Bytes): void;
  /** Told of each change in how many bytes wait in pipes. */
  hold(bytes: number): void;
}

/** A command that code started, and the pipes between the two. */
export class Child {
  readonly state: ChildState = { hasEnded: false };
  readonly ended: Promise<void>;
  readonly #stop = new AbortController();
  readonly #input: Bytes[] = [];
  readonly #output: Record<Stream, Bytes[]> = { stdout: [], stderr: [] };
  #unreadBytes = 0;
  #hasInputEnded = false;
  #onInput?: () => void;
  #news = Promise.withResolvers<void>();

  constructor(
    private readonly request: ChildRequest,
    private readonly parent: Parent,
    run: (command: ChildCommand) => Promise<number | undefined>,
  ) {
    this.ended = this.#run(run);
  }

  async #run(run: (command: ChildCommand) => Promise<number | undefined>): Promise<void> {
    const { request, parent, state } = this;
    const { signal } = this.#stop;
    const deadline = request.timeoutMs > 0 ? performance.now() + request.timeoutMs : undefined;
    const timer = deadline && setTimeout(() => this.kill("ETIMEDOUT"), request.timeoutMs);
    const inherited = async () => [parent.read()].find(({ length }) => length > 0);
    const exitCode = await run({
      ...request,
      deadline,
      signal,
      read: { pipe: () => this.#pull(), inherit: inherited, ignore: undefined }[request.stdio[0]],
      unread: request.stdio[0] === "inherit" ? parent.unread : undefined,
      write: (stream, bytes) => this.#print(stream, bytes),
      onStart: () => this.#news.resolve(),
    }).catch((error) => {
      this.#print("stderr", new TextEncoder().encode(`${messageOf(error)}\n`));
      return 126;
    });
    clearTimeout(timer);
    // A busy command keeps the timer from firing.
    if (exitCode && deadline && performance.now() >= deadline) this.kill("ETIMEDOUT");
    if (exitCode === undefined) state.problem = "ENOENT";
    else if (!signal.aborted) state.exitCode = exitCode;
    state.hasEnded = true;
    this.write(null);
    for (const { length } of this.#input.splice(0)) parent.hold(-length);
    this.#news.resolve();
  }

  write(input: Bytes | null): void {
    if (!input) this.#hasInputEnded = true;
    else if (!this.#hasInputEnded && input.length > 0) {
      this.parent.hold(input.length);
      this.#input.push(input);
    }
    this.#onInput?.();
  }

  read(stream: Stream): Bytes {
    const pieces = this.#output[stream].splice(0);
    const all = new Uint8Array(pieces.reduce((sum, { length }) => sum + length, 0));
    let end = 0;
    for (const piece of pieces) {
      all.set(piece, end);
      end += piece.length;
    }
    this.#unreadBytes -= all.length;
    this.parent.hold(-all.length);
    return all;
  }

  kill(problem?: ChildState["problem"]): void {
    if (this.state.hasEnded || this.#stop.signal.aborted) return;
    this.state.problem = problem;
    this.#stop.abort();
    this.write(null);
  }

  /** Resolves once it has started, printed or ended since the last time. */
  async news(): Promise<void> {
    if (!this.state.hasEnded) await this.#news.promise;
    this.#news = Promise.withResolvers();
  }

  async #pull(): Promise<Bytes | undefined> {
    while (this.#input.length === 0 && !this.#hasInputEnded) {
      const earlier = this.#onInput;
      await new Promise<void>((resolve) => {
        this.#onInput = () => {
          this.#onInput = undefined;
          earlier?.();
          resolve();
        };
      });
    }
    const piece = this.#input.shift();
    this.parent.hold(-(piece?.length ?? 0));
    return piece;
  }

  #print(stream: Stream, bytes: Bytes): void {
    const { stdio, maxBytes } = this.request;
    const target = stdio[stream === "stdout" ? 1 : 2];
    if (this.#stop.signal.aborted || target === "ignore") return;
    if (target === "inherit") {
      this.parent.write(stream, bytes);
      return;
    }
    this.#output[stream].push(bytes);
    this.#unreadBytes += bytes.length;
    if (maxBytes > 0 && this.#unreadBytes > maxBytes) this.kill("ENOBUFS");
    this.parent.hold(bytes.length);
    this.#news.resolve();
  }
}
