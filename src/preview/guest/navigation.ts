// A frame has no address of its own, so links, forms and `location` are carried out here.
import { addressOf, locate, pagesAt } from "../addresses";
import { report } from "./console";
import { offerDownload } from "./downloads";
import { launch, tell } from "./owner";
import { awaited, sleep } from "./settle";

let address = new URL(addressOf(launch.page) + launch.suffix);

const current = (): URL => Object.assign(address, { hash: location.hash });
const withHash = (hash: string): string => location.href.replace(/#.*|$/, () => hash);
const moved = (): void => tell({ type: "moved", suffix: current().search + location.hash });

function go(reference: string): void {
  const target = locate(reference || addressOf(launch.page) + address.search, launch.page);
  if (reference.startsWith("#")) location.assign(withHash(reference));
  else if (target.type === "file") goToPage(pagesAt(target.paths), target.search, target.hash);
  else if (!launch.frame) location.assign(reference);
  else if (target.type === "web") report("blocked", target.url);
  else report("warning", `A preview does not open ${reference.slice(0, 80)}.`);
}

function goToPage(paths: string[], search: string, hash: string): void {
  if (hash && paths[0] === launch.page && search === address.search) go(hash);
  else if (launch.frame) {
    // After what the page stores in this same step.
    void awaited(paths[0] ?? "", sleep(0)).then(() =>
      tell({ type: "go", paths, suffix: search + hash }),
    );
  } else {
    const page = paths.find((path) => Object.hasOwn(launch.app.pages, path));
    if (page) location.assign(`?${new URLSearchParams({ page, query: search })}${hash}`);
  }
}

const standIn = {
  get href() {
    return current().href;
  },
  set href(reference) {
    go(String(reference));
  },
  get origin() {
    return address.origin;
  },
  get pathname() {
    return address.pathname;
  },
  set pathname(path) {
    go(path);
  },
  get search() {
    return address.search;
  },
  set search(query) {
    go(query.replace(/^\??/, "?"));
  },
  // Only for a script that takes several members at once.
  get hash() {
    return location.hash;
  },
  host: address.host,
  hostname: address.hostname,
  port: address.port,
  protocol: address.protocol,
  assign: (reference: unknown) => go(String(reference)),
  replace: (reference: unknown) => go(String(reference)),
};

/** Compiled code passes anything named `location` through this. */
export const located = (value: unknown): unknown => (value === location ? standIn : value);

const atRoot: object = Object.create(standIn, {
  pathname: {
    get: () =>
      address.origin + address.pathname === addressOf(launch.page) ? "/" : address.pathname,
    set: go,
  },
});

/** The same for packages. A router expects its app to start at "/", as a dev server has it. */
export const locatedAtRoot = (value: unknown): unknown => (value === location ? atRoot : value);

function followLink(event: Event, link: Element): void {
  const reference = link.getAttribute("href")?.trim() ?? "";
  if (event.defaultPrevented || /^javascript:/i.test(reference)) return;
  const target = locate(reference, launch.page);
  if (link.hasAttribute("download")) {
    if (launch.frame) {
      event.preventDefault();
      void offerDownload(reference, link.getAttribute("download") ?? "");
    } else if (target.type === "file") {
      const url = target.paths.map((path) => launch.app.files[path]).find(Boolean);
      if (url) link.setAttribute("href", url);
    }
  } else if (launch.frame || target.type === "file") {
    event.preventDefault();
    go(reference);
  }
}

function submit(form: HTMLFormElement, submitter?: HTMLElement | null): void {
  const action = form.getAttribute("action") ?? "";
  if (action === "" || action === "#") {
    const advice = "Call event.preventDefault() in its submit handler.";
    report("warning", `A form was submitted, which would reload the page. ${advice}`);
    return;
  }
  const fields = [...new FormData(form, submitter)].map(([name, value]) => [name, String(value)]);
  const isPost = form.getAttribute("method")?.toLowerCase() === "post";
  go(isPost ? action : `${action.replace(/[?#].*/, "")}?${new URLSearchParams(fields)}`);
}

/** Runs after the app's own listeners, even if one of them stops the event on its way. */
function byDefault<Type extends "click" | "submit">(
  type: Type,
  handle: (event: WindowEventMap[Type]) => void,
): void {
  const arrange = (event: WindowEventMap[Type]): void => {
    const done = new AbortController();
    const finish = (passing: Event): void => {
      if (passing !== event || !(event.cancelBubble || event.currentTarget === window)) return;
      done.abort();
      handle(event);
    };
    for (const node of event.composedPath()) node.addEventListener(type, finish, done);
  };
  addEventListener(type, arrange, true);
}

export function provideNavigation(): void {
  if (launch.frame && address.hash) history.replaceState(null, "", withHash(address.hash));
  addEventListener("hashchange", moved);

  byDefault("click", (event) => {
    const link = event
      .composedPath()
      .find((node) => node instanceof Element && node.matches("a[href]"));
    if (link instanceof Element) followLink(event, link);
  });
  // A link that is in no document still leads somewhere, and its click reaches no listener above.
  for (const method of ["click", "dispatchEvent"] as const) {
    const send = HTMLElement.prototype[method];
    function sendAndFollow(this: HTMLAnchorElement, ...given: unknown[]): unknown {
      const follow = (event: Event): void => followLink(event, this);
      if (!this.isConnected) this.addEventListener("click", follow);
      const result = Reflect.apply(send, this, given);
      this.removeEventListener("click", follow);
      return result;
    }
    Object.assign(HTMLAnchorElement.prototype, { [method]: sendAndFollow });
  }
  byDefault("submit", (event) => {
    const form = event.target as HTMLFormElement;
    const method = event.submitter?.getAttribute("formmethod") ?? form.getAttribute("method");
    if (event.defaultPrevented || method === "dialog") return;
    event.preventDefault();
    submit(form, event.submitter);
  });
  HTMLFormElement.prototype.submit = function () {
    submit(this);
  };
  window.open = (reference = "") => {
    if (reference) go(String(reference));
    return null;
  };

  // The browser keeps each entry's state, but would refuse its address.
  const addresses = new Map<string, string>();
  const key = (): string => JSON.stringify([history.state, location.hash]);
  for (const method of ["pushState", "replaceState"] as const) {
    const change = history[method].bind(history);
    history[method] = (state, title, reference) => {
      addresses.set(key(), current().href);
      address = new URL(reference ?? "", current());
      change(state, title, withHash(address.hash));
      addresses.set(key(), address.href);
      moved();
    };
  }
  addEventListener("popstate", () => {
    address = new URL(addresses.get(key()) ?? address);
  });
}
