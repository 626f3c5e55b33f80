// Gives workspace files to whatever a running script asks to load.
import { addressOf, FILE_ATTRIBUTES, locate, replaceCssReferences } from "../addresses";
import { report } from "./console";
import { launch, listen, tell } from "./owner";
import { awaited } from "./settle";

const { files } = launch.app;
const waiting: ((url?: string) => void)[] = [];
const NOTHING = "data:,";

/** An address that loads, or undefined if the file is missing. Most are known at once. */
function urlFor(reference: string): string | Promise<string | undefined> {
  const target = locate(reference, launch.page);
  if (target.type === "web") report("blocked", target.url);
  if (target.type !== "file") return reference;
  const { paths, hash } = target;
  const known = paths.find((path) => Object.hasOwn(files, path));
  if (known) return files[known] + hash;

  const { stack } = new Error();
  const answer = new Promise<string | undefined>((resolve) => {
    if (launch.frame) tell({ type: "file", id: waiting.push(resolve) - 1, paths });
    else resolve(undefined);
  });
  return awaited(answer).then((url) => {
    if (url) files[paths[0]] = url;
    else report("missing", paths[0], stack);
    return url && url + hash;
  });
}

export function provideFiles(): void {
  listen((message) => message.type === "file" && waiting[message.id]?.(message.url));
  provideRequests();
  provideElements();
}

function provideRequests(): void {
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
    const { stack } = new Error();
    const url = await urlFor(reference);
    if (!url) return new Response("Not found", { status: 404, statusText: "Not Found" });
    return awaited(fetch(url, { signal: options?.signal })).catch((error: Error) => {
      throw error instanceof TypeError ? Object.assign(error, { stack }) : error;
    });
  };

  window.XMLHttpRequest = class extends XMLHttpRequest {
    #opened?: Promise<void>;

    override open(method: string, reference: string | URL, async = true): void {
      const url = urlFor(String(reference));
      super.open(method, typeof url === "string" ? url : NOTHING, async);
      if (typeof url === "string") return;
      this.#opened = url.then((found) => super.open(method, found ?? "about:invalid"));
    }

    override send(): void {
      if (this.#opened) void this.#opened.then(() => super.send());
      else super.send();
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

function provideElements(): void {
  const { setAttribute } = Element.prototype;
  const latest = new WeakMap<Element, Record<string, string>>();

  function point(element: Element, name: string, reference: string): void {
    latest.set(element, { ...latest.get(element), [name]: reference });
    const url = urlFor(reference);
    if (typeof url === "string") setAttribute.call(element, name, url);
    else {
      void url.then((found = NOTHING) => {
        if (latest.get(element)?.[name] === reference) setAttribute.call(element, name, found);
      });
    }
  }

  Element.prototype.setAttribute = function (name, value) {
    if (FILE_ATTRIBUTES[this.localName]?.includes(name)) point(this, name, String(value));
    else setAttribute.call(this, name, value);
  };
  for (const [{ prototype }, name] of [
    [HTMLImageElement, "src"],
    [HTMLMediaElement, "src"],
    [HTMLSourceElement, "src"],
    [HTMLScriptElement, "src"],
    [HTMLLinkElement, "href"],
  ] as const) {
    Object.defineProperty(prototype, name, {
      set(value) {
        point(this, name, String(value));
      },
    });
  }
  window.Audio = new Proxy(Audio, {
    construct: (Audio, [src]) => Object.assign(new Audio(), src === undefined ? {} : { src }),
  });

  async function restyle(holder: Node): Promise<void> {
    const css = holder.textContent ?? "";
    if (!css.includes("url(")) return;
    const changed = await replaceCssReferences(css, async (reference) => {
      const url = (await urlFor(reference)) ?? NOTHING;
      return url === reference ? undefined : url;
    });
    if (changed !== css && holder.textContent === css) holder.textContent = changed;
  }

  function repair(element: Element): void {
    const style = element.localName === "style" ? element : element.getAttributeNode("style");
    if (style) void restyle(style);
    for (const name of FILE_ATTRIBUTES[element.localName] ?? []) {
      const reference = element.getAttribute(name) ?? "";
      if (reference.startsWith("data:")) continue;
      if (locate(reference, launch.page).type === "file") point(element, name, reference);
    }
  }

  // What `innerHTML` and styles name passes through none of the above.
  new MutationObserver((changes) => {
    for (const { target, addedNodes } of changes) {
      if (target instanceof Element) repair(target);
      for (const node of addedNodes) {
        if (node instanceof Element) [node, ...node.querySelectorAll("*")].forEach(repair);
      }
    }
  }).observe(document, { subtree: true, childList: true, attributeFilter: ["style"] });
}
