// Mermaid needs a document to measure text in, and a diagram is untrusted. So it is drawn in a
// sandboxed frame that can load nothing and be thrown away, and shown as an image.
import { countDown } from "../../base/countdown";
import { loadFailure } from "../../base/failure";
import { Queue } from "../../base/queue";
import { scriptUrl } from "../../preview/data-url";
import { policyTag } from "../../preview/policy";
import guest from "./diagram-guest.ts?preview";
import { type Drawing, FORBIDDEN, type Message, type Request, STARTED } from "./diagram-messages";

/** Some browsers run the frame on the page's thread, where no timer could end it. */
const MAX = { length: 10_000, lines: 250, svg: 2_000_000, side: 20_000 };
const TIME_LIMIT_MS = 15_000;
/** A frame that has loaded and says nothing for this long was not allowed its script. */
const START_MS = 2000;
/** Chromium ends a stuck preview's process only with its last frame, so this one does not stay. */
const IDLE_MS = 1000;
const MAX_KEPT = 50;

const drawn = new Map<string, Drawing>();
const queue = new Queue();
let frame: HTMLIFrameElement | undefined;
let idle: ReturnType<typeof setTimeout> | undefined;

export async function drawDiagram(request: Request, signal: AbortSignal): Promise<Drawing> {
  const { source } = request;
  if (source.length > MAX.length || source.split("\n").length > MAX.lines)
    throw new Error("It is too large.");
  const key = JSON.stringify(request);
  const draw = async (): Promise<Drawing> => {
    signal.throwIfAborted();
    const drawing = drawn.get(key) ?? checked(await askFrame(request));
    drawn.set(key, drawing);
    for (const old of [...drawn.keys()].slice(0, -MAX_KEPT)) drawn.delete(old);
    return drawing;
  };
  return drawn.get(key) ?? queue.run(draw);
}

async function askFrame(request: Request): Promise<unknown> {
  clearTimeout(idle);
  const [html, library] = frame ? [] : await Promise.all([frameHtml(), loadMermaid()]);
  const { port1, port2 } = new MessageChannel();
  const { promise, resolve, reject } = Promise.withResolvers<unknown>();
  const giveUp = (ms: number, reason: string): (() => void) =>
    countDown(ms, () => {
      closeFrame();
      reject(new Error(reason));
    });
  const cancel = giveUp(TIME_LIMIT_MS, "It took too long.");
  let onStart: (() => void) | undefined;
  port1.onmessage = ({ data }) => (data === STARTED ? onStart?.() : resolve(data));
  const send = (): void =>
    frame?.contentWindow?.postMessage({ ...request, library } satisfies Message, "*", [port2]);
  if (!html) send();
  else
    frame = openFrame(html, () => {
      send();
      onStart = giveUp(START_MS, FORBIDDEN);
    });
  return promise.finally(() => {
    cancel();
    onStart?.();
    port1.close();
    idle = setTimeout(closeFrame, IDLE_MS);
  });
}

const loadMermaid = (): Promise<string> =>
  import("@mermaid-js/tiny/dist/mermaid.tiny.js?raw").then(
    (module) => module.default,
    (cause: unknown) => {
      throw loadFailure(cause);
    },
  );

async function frameHtml(): Promise<string> {
  const nonce = crypto.getRandomValues(new Uint32Array(4)).join("");
  const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src 'unsafe-inline'; base-uri 'none'`;
  const script = `<script nonce="${nonce}" src="${await scriptUrl(guest)}"></script>`;
  return `<!doctype html><meta charset="utf-8">${policyTag(policy)}<body>${script}`;
}

function openFrame(srcdoc: string, onload: () => void): HTMLIFrameElement {
  const made = Object.assign(document.createElement("iframe"), { inert: true, onload });
  made.sandbox = "allow-scripts";
  made.srcdoc = srcdoc;
  made.style.cssText = "position:fixed;top:0;left:0;width:720px;visibility:hidden";
  return document.documentElement.appendChild(made);
}

function closeFrame(): void {
  frame?.remove();
  frame = undefined;
}

function checked(answer: unknown): Drawing {
  const { svg, width, height, description, error } = Object(answer);
  if (typeof svg !== "string") throw new Error(String(error).slice(0, 200));
  if (![width, height].every((side) => Number.isFinite(side) && side > 0))
    throw new Error("It is empty.");
  if (svg.length > MAX.svg || Math.max(width, height) > MAX.side)
    throw new Error("It is too large.");
  return { svg, width, height, description: String(description).slice(0, MAX.length) };
}
