import type { Wheel } from "../../packages/python/api";
import { openFrame } from "./frame";
import { type FromWorker, readMessage } from "./messages";
import type { RuntimeFiles, ToWorker } from "./protocol";
import workerSource from "./worker/main.ts?classic";

/** A process that dies tells nobody. Counted in beats, so that a sleeping computer is not taken for one. */
const BEAT_MS = 1000;
const MISSED_BEATS = 4;
/** For a frame that has not answered yet, whose process may still be starting. */
const FIRST_BEATS = 10;

const POLICY_ADVICE =
  "Its frame did not answer. If the page has a Content-Security-Policy, that needs script-src data: 'wasm-unsafe-eval' and worker-src blob:.";

export const BROKE_RULES = "It sent a message that it may not send.";

/** One Python in its own frame and worker, as the page sees it. */
export class Interpreter {
  /** The packages that it has been given, by name. */
  readonly wheels = new Map<string, Wheel>();
  readonly #frame = openFrame(workerSource);
  readonly #ending = new AbortController();
  readonly #heart = setInterval(() => this.#beat(), BEAT_MS);
  readonly #missed = { frame: MISSED_BEATS - FIRST_BEATS, worker: 0 };
  #hasAnswered = false;
  #pings = 0;
  #listener?: (message: FromWorker) => void;

  constructor() {
    const { port, workerPort } = this.#frame;
    port.onmessage = ({ data }) => {
      this.#hasAnswered = true;
      this.#missed.frame = 0;
      if (data !== null) this.end(String(data).slice(0, 1000));
    };
    workerPort.onmessageerror = () => this.end(BROKE_RULES);
    workerPort.onmessage = ({ data }) => this.#receive(readMessage(data));
  }

  /** Its reason is text that says why. */
  get ended(): AbortSignal {
    return this.#ending.signal;
  }

  /** If `files` has no memory, this gives one, and the interpreter is of no further use. */
  boot(files: RuntimeFiles): Promise<Blob | undefined> {
    return new Promise((resolve, reject) => {
      this.ended.addEventListener("abort", () => reject(new Error(this.ended.reason)));
      this.listen((message) => {
        this.listen(undefined);
        if (message.type === "ready") resolve(message.memory);
        else this.end(BROKE_RULES);
      });
      this.send({ type: "boot", files });
    });
  }

  send(message: ToWorker, transfer: Transferable[] = []): void {
    this.#frame.workerPort.postMessage(message, transfer);
  }

  /** With no listener it has no job, and must be silent and idle. */
  listen(listener: ((message: FromWorker) => void) | undefined): void {
    this.#listener = listener;
    this.#missed.worker = 0;
  }

  end(reason = "It was ended."): void {
    clearInterval(this.#heart);
    this.#frame.remove();
    this.#ending.abort(reason);
  }

  #receive(message: FromWorker | undefined): void {
    if (this.ended.aborted) return;
    if (message?.type === "crashed") this.end(message.reason);
    else if (message?.type === "pong" && this.#pings-- > 0) this.#missed.worker = 0;
    else if (message && message.type !== "pong" && this.#listener) this.#listener(message);
    else this.end(BROKE_RULES);
  }

  #beat(): void {
    // Chromium keeps previews in the same process, and frees a stuck one only with its last frame.
    if (++this.#missed.frame > MISSED_BEATS || this.#missed.worker > MISSED_BEATS) {
      const silence = "Its process stopped responding, which it does when memory runs out.";
      this.end(this.#hasAnswered ? silence : POLICY_ADVICE);
      return;
    }
    this.#frame.port.postMessage(null);
    if (this.#listener) return;
    this.#missed.worker++;
    this.#pings++;
    this.send({ type: "ping" });
  }
}
