import { SOURCE_PREFIX } from "../app";
import { isNews } from "../entries";
import type { Entry } from "../messages";
import { launch, tell } from "./owner";

const MAX_LENGTH = 1000;
const PLACE = new RegExp(`${SOURCE_PREFIX}(\\S+?):(\\d+)`);
const MODULE_URL = /data:text\/javascript[^']*/g;

const ADVICE: [RegExp, string][] = [
  [/^Script error/, "The browser gives no details. Put try and catch around each top-level await."],
  [/\b(require|module|exports) is not defined/, "Use import and export in a module script."],
  [/\buse[A-Z]\w+ is not defined/, "Import it."],
  [
    /\b(process|Buffer|__dirname) is not defined/,
    "This code needs Node, and a preview is a browser.",
  ],
  [/'(cookie|serviceWorker|caches)'|IDBFactory/, "A preview can store only in localStorage."],
];

const sent: Entry[] = [];

function placeIn(stack = ""): string | undefined {
  const [, path, line] = PLACE.exec(stack) ?? [];
  return path && `${decodeURIComponent(path)}:${line}`;
}

export function report(kind: Entry["kind"], text: string, stack = new Error().stack): void {
  const entry = { kind, text: text.slice(0, MAX_LENGTH), place: placeIn(stack) };
  if (!isNews(sent, entry)) return;
  sent.push(entry);
  tell({ type: "entry", entry });
}

function show(value: unknown): string {
  if (value instanceof Element) return `<${value.localName}${value.id && ` id="${value.id}"`}>`;
  if (typeof value !== "object" || value === null || value instanceof Error) return String(value);
  try {
    return JSON.stringify(value, (_, part) =>
      part instanceof Map || part instanceof Set ? [...part] : part,
    );
  } catch {
    return Object.prototype.toString.call(value);
  }
}

/** React's warnings use `%s`. */
function format([first = "", ...rest]: unknown[]): string {
  const start = show(first).replace(/%[sdifoOc]/g, (mark) => {
    if (rest.length === 0) return mark;
    const value = rest.shift();
    return mark === "%c" ? "" : show(value);
  });
  return [start, ...rest.map(show)].join(" ").trim();
}

/** Firefox calls a module by its address, which is all of its code. */
const nameOf = (url: string): string =>
  Object.entries(launch.app.modules).find(([, each]) => each === url)?.[0] ?? "a package";

export function reportUncaught(error: unknown, fallbackStack = ""): void {
  const stack = error instanceof Error ? (error.stack ?? "") : "";
  const text = show(error).replace(MODULE_URL, nameOf).replaceAll("'workspace/", "'");
  const advice = ADVICE.find(([pattern]) => pattern.test(text))?.[1];
  // With no call in its stack, it comes from linking or declaring, before any of the script ran.
  const kind = error instanceof SyntaxError && !stack.includes("\n") ? "unloaded" : "uncaught";
  report(kind, advice ? `${text} (${advice})` : text, `${stack}\n${fallbackStack}`);
}

export function watchConsole(): void {
  if (!launch.frame) return;
  // The app's own line may lie under many of React's.
  Object.assign(Error, { stackTraceLimit: 50 });
  const kinds = {
    log: "log",
    info: "log",
    debug: "log",
    table: "log",
    warn: "warning",
    error: "error",
  } as const;
  for (const [method, kind] of Object.entries(kinds)) {
    const write = (...values: unknown[]): void => {
      const error = values.find((value) => value instanceof Error);
      const component = Reflect.get(window, "React")?.captureOwnerStack?.();
      report(kind, format(values), [error?.stack, new Error().stack, component].join("\n"));
    };
    Object.assign(console, { [method]: write });
  }
  console.assert = (holds, ...values) => holds || console.error("Assertion failed", ...values);

  addEventListener("error", (event) => {
    reportUncaught(event.error ?? event.message, `${event.filename}:${event.lineno}`);
    event.preventDefault();
  });
  addEventListener("unhandledrejection", (event) => {
    reportUncaught(event.reason);
    event.preventDefault();
  });
  addEventListener("securitypolicyviolation", ({ blockedURI, effectiveDirective }) => {
    // A relative address starts as the owner's does, and has been given its file by now.
    const isRelative = URL.parse(blockedURI)?.origin === URL.parse(document.baseURI)?.origin;
    if (/^(frame|object)-src/.test(effectiveDirective)) {
      report(
        "error",
        "A preview cannot hold <iframe src>, <object> or <embed>. Use a link or <img>.",
      );
    } else if (/^(data|blob)/.test(blockedURI)) {
      report("error", `This site's own content policy needs data: in ${effectiveDirective}.`);
    } else if (/^(http|ws)/.test(blockedURI) && !isRelative) report("blocked", blockedURI);
  });
}
