import { MessagePort, type TransferListItem, Worker } from "node:worker_threads";
import { messageOf } from "../failure";

type OnMessage = ((event: { data: unknown }) => void) | null;

/** The build of thread.ts. */
const THREAD = "./node-thread.js";

/**
 * As much of a page's `Worker` as Fumehood uses. It keeps the process alive only while it has an
 * `onmessage`, so an idle one in a pool does not.
 */
export class ThreadWorker {
  onerror: ((event: { message: string; preventDefault(): void }) => void) | null = null;
  #onmessage: OnMessage = null;
  #isEnded = false;
  readonly #thread: Worker;

  constructor(script: URL, name: string) {
    this.#thread = new Worker(new URL(THREAD, import.meta.url), {
      name,
      workerData: script.href,
      // Keys stay out of the thread, and some of the process's flags would stop it from starting.
      env: {},
      execArgv: [],
    });
    this.#thread.on("message", (data) => this.#isEnded || this.#onmessage?.({ data }));
    this.#thread.on("error", (error) => {
      if (!this.#isEnded) this.onerror?.({ message: messageOf(error), preventDefault() {} });
    });
    this.#thread.unref();
  }

  set onmessage(listener: OnMessage) {
    this.#onmessage = listener;
    if (listener) this.#thread.ref();
    else this.#thread.unref();
  }

  postMessage(data: unknown, transfer: TransferListItem[] = []): void {
    const ports = transfer.filter((item) => item instanceof MessagePort);
    this.#thread.postMessage({ data, ports }, transfer);
  }

  terminate(): void {
    this.#isEnded = true;
    void this.#thread.terminate();
  }
}
