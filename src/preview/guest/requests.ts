// Gives workspace files to `fetch` and its relatives.
import { addressOf, locate, NOTHING } from "../addresses";
import { report } from "./console";
import { urlFor } from "./files";
import { launch } from "./owner";
import { awaited } from "./settle";

export function provideRequests(): void {
  const { fetch, Request, Worker, XMLHttpRequest } = window;
  const absolute = (input: RequestInfo | URL): RequestInfo | URL => {
    const url = typeof input === "string" && URL.parse(input, addressOf(launch.page));
    return url && !input.startsWith("/") ? url : input;
  };

  window.Request = class extends Request {
    constructor(input: RequestInfo | URL, options?: RequestInit) {
      super(absolute(input), options);
    }
  };

  window.fetch = async (input, options) => {
    const reference = input instanceof Request ? input.url : String(input);
    const method = options?.method ?? (input instanceof Request ? input.method : "GET");
    if (locate(reference, launch.page).type === "file" && !/^(get|head)$/i.test(method)) {
      report(
        "error",
        `Nothing answers ${method} ${reference}: there is no server. Keep data in localStorage.`,
      );
      return new Response("Method not allowed", { status: 405 });
    }
    // An error made after a wait would not know the line that called.
    const failure = new TypeError("Failed to fetch");
    const url = await urlFor(reference);
    if (!url) return new Response("Not found", { status: 404, statusText: "Not Found" });
    const loading = fetch(url, { signal: options?.signal });
    const response = await awaited(reference, loading).catch((error: Error) => {
      throw error instanceof TypeError ? failure : error;
    });
    return new Response(response.body && awaitedBody(reference, response.body), response);
  };

  Response.prototype.json = async function () {
    const failure = new SyntaxError();
    const text = await this.text();
    try {
      return JSON.parse(text);
    } catch (error) {
      failure.message = `The response is not JSON: ${(error as Error).message}`;
      throw failure;
    }
  };

  window.XMLHttpRequest = class extends XMLHttpRequest {
    #reference = "";
    #opened?: Promise<void>;

    override open(method: string, reference: string | URL, async = true): void {
      this.#reference = String(reference);
      this.#opened = undefined;
      const url = urlFor(this.#reference);
      if (typeof url !== "string" && !async) {
        throw new Error(
          `A synchronous request cannot load ${reference}. Name its file in one whole string, or use fetch.`,
        );
      }
      super.open(method, typeof url === "string" ? url : NOTHING, async);
      if (typeof url === "string") return;
      this.#opened = url.then((found) => super.open(method, found ?? "about:invalid"));
    }

    override send(): void {
      if (this.#opened) void this.#opened.then(() => this.#send());
      else this.#send();
    }

    #send(): void {
      super.send();
      if (this.readyState === this.DONE) return;
      const ended = new Promise((end) => this.addEventListener("loadend", end, { once: true }));
      void awaited(this.#reference, ended);
    }
  };

  window.Worker = class extends Worker {
    constructor(reference: string | URL, options?: WorkerOptions) {
      const url = urlFor(String(reference));
      if (typeof url !== "string") {
        throw new Error(
          `The worker ${reference} was not found. Name its file in one whole string.`,
        );
      }
      super(url, options);
      this.addEventListener("error", ({ message }) => {
        const advice = "A worker must be one plain JavaScript file, with no imports.";
        report(
          "error",
          `The worker ${String(reference).slice(0, 100)} failed: ${message ?? advice}`,
        );
      });
    }
  };
}

/** However the page reads the body, it is waited for. One that is never read holds nothing up. */
function awaitedBody(name: string, body: ReadableStream<Uint8Array>): ReadableStream<Uint8Array> {
  const reader = body.getReader();
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await awaited(name, reader.read());
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: (reason) => reader.cancel(reason),
  });
}
