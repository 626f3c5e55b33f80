import { countDown } from "../base/countdown";
import { Failure } from "../base/failure";
import type { Command, ToFrame } from "./app";
import { type FromFrame, fromFrame } from "./messages";
import { FILL } from "./outer-frame";

const BEAT_MS = 500;

/** Well past the limit on loops, whose error says more. */
const SILENT_MS = 6000;

/** A frame can answer every ping and still never reply. */
const REPLY_MS = 20_000;

/** Chromium runs all the sandboxed frames of a page in one process, and ends it with the last. */
const mounted = new Set<Frame>();

export interface FrameEvents {
  onMessage(message: FromFrame): void;
  /** The page began to load again. */
  onReload(): void;
  /** The frame has been removed. */
  onFailure(failure: Failure): void;
}

/** A document in a sandboxed frame. */
export class Frame {
  readonly #waiting = new Map<number, (value: unknown) => void>();
  readonly #started = Promise.withResolvers<void>();
  readonly #heart = setInterval(() => this.#beat(), BEAT_MS);
  #port?: MessagePort;
  #lastId = 0;
  /** Counted in beats, so that a sleeping computer is not taken for a stuck page. */
  #silentMs = 0;
  #inDialog = false;

  constructor(
    private readonly outer: HTMLIFrameElement,
    html: string,
    visible: boolean,
    private readonly events: FrameEvents,
  ) {
    const { title } = outer;
    const inner = Object.assign(document.createElement("iframe"), { title, srcdoc: html });
    // Without `allow-forms`, no form fires `submit`.
    inner.sandbox = `allow-scripts allow-forms${visible ? " allow-modals allow-pointer-lock" : ""}`;
    inner.style.cssText = `${FILL};position:fixed;inset:0`;

    outer.contentWindow?.addEventListener("message", ({ source, ports: [port] }) => {
      if (source !== inner.contentWindow || !port) return;
      if (this.#port) this.events.onReload();
      else this.#connect(port);
    });
    outer.contentDocument?.addEventListener("securitypolicyviolation", ({ blockedURI }) => {
      const message = `The page tried to leave for ${blockedURI.slice(0, 200) || "another address"}, which is blocked. To change pages, use a link or set location.href to a workspace file.`;
      this.#fail(new Failure("preview_left", message));
    });
    // Moving it in the page empties it.
    const first = outer.contentDocument;
    outer.addEventListener("load", () => outer.contentDocument !== first && this.events.onReload());
    first?.body.append(inner);
    mounted.add(this);
  }

  /** Gives undefined if the frame is removed first. */
  async ask(command: Command): Promise<unknown> {
    const id = ++this.#lastId;
    const reply = new Promise((resolve) => this.#waiting.set(id, resolve));
    const cancel = countDown(REPLY_MS, () => {
      this.#fail(new Failure("preview_silent", "The page did not answer, so it was closed."));
    });
    void this.#started.promise.then(() => this.send({ type: "command", id, command }));
    return reply.finally(cancel);
  }

  send(message: ToFrame): void {
    this.#port?.postMessage(message);
  }

  remove(): void {
    mounted.delete(this);
    clearInterval(this.#heart);
    this.#port?.close();
    this.outer.remove();
    for (const resolve of this.#waiting.values()) resolve(undefined);
  }

  #connect(port: MessagePort): void {
    this.#port = port;
    this.#started.resolve();
    port.onmessage = ({ data }) => {
      const message = fromFrame.safeParse(data).data;
      if (message?.type === "alive") this.#silentMs = 0;
      if (message?.type === "alive" || message?.type === "dialog") {
        this.#inDialog = message.type === "dialog";
      } else if (message?.type === "reply") this.#waiting.get(message.id)?.(message.value);
      else if (message) this.events.onMessage(message);
    };
  }

  #beat(): void {
    this.send({ type: "ping" });
    // A dialog holds up the whole process, for as long as the user likes.
    if ([...mounted].some((frame) => frame.#inDialog)) return;
    this.#silentMs += BEAT_MS;
    if (this.#silentMs < SILENT_MS) return;
    const stuck = [...mounted].filter((frame) => frame.#silentMs >= SILENT_MS / 2 || !frame.#port);
    for (const frame of stuck) frame.#fail(frame.#silence(stuck.length > 1));
  }

  #silence(withOthers: boolean): Failure {
    if (withOthers) {
      const message = "This page or another preview stopped responding, so both were closed.";
      return new Failure("preview_held_up", message);
    }
    return this.#port
      ? new Failure(
          "preview_stuck",
          `The page did not respond for ${SILENT_MS / 1000} s, so it was closed. Look for endless recursion, an endless chain of promises or a slow regular expression.`,
        )
      : new Failure(
          "preview_held_up",
          "The page did not respond from the start. It or another frame may be stuck, or this site's content policy may forbid scripts from data: URLs.",
        );
  }

  #fail(failure: Failure): void {
    if (!mounted.has(this)) return;
    this.remove();
    this.events.onFailure(failure);
  }
}
