// Requests to the one server that the user chose. None needs a preflight, or carries a cookie.

import { countDown } from "../base/countdown";
import { Failure } from "../base/failure";
import { safariRemedy } from "../base/loopback";
import { formatSize, MEGABYTE } from "../workspace/files";
import type { PackageSources } from "./api";
import { withSlash } from "./names";

const AT_ONCE = 12;
const SILENT_MS = 60_000;
const MAX_BYTES = 200 * MEGABYTE;

const PLAIN = { credentials: "omit", referrerPolicy: "no-referrer" } as const;

export class Downloads {
  /** It ends in a slash. */
  readonly address: string;
  readonly #waiting: (() => void)[] = [];
  #running = 0;
  #consent?: Promise<boolean>;
  #isThere?: Promise<boolean>;

  constructor(
    address: string,
    private readonly ask: PackageSources["ask"],
    private readonly signal: AbortSignal,
  ) {
    this.address = withSlash(address);
  }

  get host(): string {
    return new URL(this.address).host;
  }

  /** `what` names it in an error, whose code is "no_package" or "offline" where that is the cause. */
  async get(path: string, what: string, accept = "*/*"): Promise<Uint8Array<ArrayBuffer>> {
    this.#consent ??= this.ask?.(this.address, this.signal) ?? Promise.resolve(true);
    if (!(await this.#consent))
      throw new Failure("denied", `The user did not agree to contact ${this.host}.`);
    if (this.#running >= AT_ONCE) await new Promise<void>((next) => this.#waiting.push(next));
    else this.#running++;
    try {
      return await this.#fetch(this.address + path, what, accept);
    } catch (error) {
      this.signal.throwIfAborted();
      throw error instanceof Failure ? error : await this.#explain(what);
    } finally {
      const next = this.#waiting.shift();
      if (next) next();
      else this.#running--;
    }
  }

  async #fetch(url: string, what: string, accept: string): Promise<Uint8Array<ArrayBuffer>> {
    const silence = new AbortController();
    const listen = (): (() => void) =>
      countDown(SILENT_MS, () =>
        silence.abort(new Failure("offline", `${this.host} stopped answering about ${what}.`)),
      );
    let stopListening = listen();
    try {
      const signal = AbortSignal.any([this.signal, silence.signal]);
      const options = { ...PLAIN, redirect: "manual", headers: { accept }, signal } as const;
      const response = await fetch(url, options);
      if (!response.ok || !response.body) throw this.#refusal(response, what);
      let size = 0;
      const chunks: Uint8Array<ArrayBuffer>[] = [];
      function write(chunk: Uint8Array<ArrayBuffer>): void {
        size += chunk.length;
        if (size > MAX_BYTES)
          throw new Failure("install_too_large", `${what} is over ${formatSize(MAX_BYTES)}.`);
        stopListening();
        stopListening = listen();
        chunks.push(chunk);
      }
      await response.body.pipeTo(new WritableStream({ write }));
      return new Uint8Array(await new Blob(chunks).arrayBuffer());
    } finally {
      stopListening();
      silence.abort();
    }
  }

  #refusal({ status }: Response, what: string): Failure {
    if (status === 404) return new Failure("no_package", `${this.host} does not have ${what}.`);
    // A page is not told a redirect's status.
    const how = status < 400 ? "a redirect, which is not followed" : `HTTP ${status}`;
    const advice = status === 401 || status === 403 ? " Fumehood cannot sign in to it." : "";
    return new Failure("registry", `${this.host} answered ${how} for ${what}.${advice}`);
  }

  /** A page cannot tell a dead server from an answer without CORS headers, as a 404 often is. */
  async #explain(what: string): Promise<Failure> {
    const signal = AbortSignal.any([this.signal, AbortSignal.timeout(SILENT_MS / 10)]);
    this.#isThere ??= fetch(`${this.address}-/ping`, { ...PLAIN, mode: "no-cors", signal }).then(
      () => true,
      () => false,
    );
    const barred = safariRemedy(new URL(this.address));
    return (await this.#isThere)
      ? new Failure(
          "no_package",
          `${this.host} gave no readable answer for ${what}. Check the name. If it is right, the connection broke or that server does not allow CORS.`,
        )
      : new Failure(
          "offline",
          `${this.host} cannot be reached, and the cache lacks ${what}.${barred ? ` ${barred}` : ""}`,
        );
  }
}
