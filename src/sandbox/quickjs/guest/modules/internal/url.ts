import type { inspect as Inspect, InspectOptions } from "node:util";
import { URL_PARTS, type UrlParts } from "../../../service-calls";
import { withCode } from "../../errors";
import { service } from "../../service";

type Pair = [name: string, value: string];

const INSPECT = Symbol.for("nodejs.util.inspect.custom");

// Not private fields, which `assert.deepStrictEqual` cannot see: all URLs would be equal.
const PAIRS = Symbol("pairs");
const PARTS = Symbol("parts");

const toText = (value: unknown) => String(value).toWellFormed();
const encode = (text: string) =>
  encodeURIComponent(text).replace(/%20|[!'()~]/g, (match) =>
    match === "%20" ? "+" : `%${match.charCodeAt(0).toString(16).toUpperCase()}`,
  );

/** Makes `params` show a URL's query, and report changes to it. */
let attach: (params: URLSearchParams, query: string, onChange: () => void) => void;

class URLSearchParams {
  [PAIRS]: Pair[];
  #onChange?: () => void;

  static {
    attach = (params, query, onChange) => {
      params[PAIRS] = service("parseQuery", query);
      params.#onChange = onChange;
    };
  }

  constructor(init: unknown = "") {
    if (typeof init !== "object") this[PAIRS] = service("parseQuery", String(init));
    else {
      const source = init ?? {};
      const pairs = Symbol.iterator in source ? [...(source as Pair[])] : Object.entries(source);
      this[PAIRS] = pairs.map(([name, value]) => [toText(name), toText(value)]);
    }
  }

  get size(): number {
    return this[PAIRS].length;
  }

  get(name: unknown): string | null {
    return this[PAIRS].find(matching(name))?.[1] ?? null;
  }

  getAll(name: unknown): string[] {
    return this[PAIRS].filter(matching(name)).map(([, value]) => value);
  }

  has(name: unknown, value?: unknown): boolean {
    return this[PAIRS].some(matching(name, value));
  }

  append(name: unknown, value: unknown): void {
    this[PAIRS].push([toText(name), toText(value)]);
    this.#onChange?.();
  }

  set(name: unknown, value: unknown): void {
    const index = this[PAIRS].findIndex(matching(name));
    this.delete(name);
    this[PAIRS].splice(index < 0 ? this.size : index, 0, [toText(name), toText(value)]);
    this.#onChange?.();
  }

  delete(name: unknown, value?: unknown): void {
    const matches = matching(name, value);
    this[PAIRS] = this[PAIRS].filter((pair) => !matches(pair));
    this.#onChange?.();
  }

  sort(): void {
    this[PAIRS].sort(([a], [b]) => Number(a > b) - Number(a < b));
    this.#onChange?.();
  }

  forEach(visit: (value: string, name: string, params: this) => void, self?: unknown): void {
    for (const [name, value] of this[PAIRS]) visit.call(self, value, name, this);
  }

  keys(): Iterator<string> {
    return this[PAIRS].map(([name]) => name).values();
  }

  values(): Iterator<string> {
    return this[PAIRS].map(([, value]) => value).values();
  }

  entries(): Iterator<Pair> {
    return this[PAIRS].map((pair): Pair => [...pair]).values();
  }

  [Symbol.iterator](): Iterator<Pair> {
    return this.entries();
  }

  toString(): string {
    return this[PAIRS].map((pair) => pair.map(encode).join("=")).join("&");
  }

  get [Symbol.toStringTag](): string {
    return "URLSearchParams";
  }

  [INSPECT](_depth: number, _options: InspectOptions, inspect: typeof Inspect): string {
    const pairs = this[PAIRS].map(([name, value]) => `${inspect(name)} => ${inspect(value)}`);
    return `URLSearchParams {${pairs.length > 0 ? ` ${pairs.join(", ")} ` : ""}}`;
  }
}

function matching(name: unknown, value?: unknown): (pair: Pair) => boolean {
  const text = toText(name);
  return (pair) => pair[0] === text && (value === undefined || pair[1] === toText(value));
}

const parse = (input: unknown, base: unknown) =>
  service("parseUrl", String(input), base === undefined ? null : String(base));

class URL {
  [PARTS]: UrlParts;
  #params?: URLSearchParams;

  static {
    for (const part of URL_PARTS) {
      Object.defineProperty(URL.prototype, part, {
        enumerable: true,
        get(this: URL) {
          return this[PARTS][part];
        },
        set(this: URL, value: unknown) {
          this.#change(part, value);
          if (this.#params) this.#attach(this.#params);
        },
      });
    }
  }

  constructor(input: unknown, base?: unknown) {
    const parts = parse(input, base);
    if (!parts) {
      const error = withCode(new TypeError("Invalid URL"), "ERR_INVALID_URL");
      throw Object.assign(error, { input: String(input) });
    }
    this[PARTS] = parts;
  }

  static canParse(input: unknown, base?: unknown): boolean {
    return parse(input, base) !== undefined;
  }

  static parse(input: unknown, base?: unknown): URL | null {
    return URL.canParse(input, base) ? new URL(input, base) : null;
  }

  get searchParams(): URLSearchParams {
    this.#params ??= this.#attach(new URLSearchParams());
    return this.#params;
  }

  toString(): string {
    return this[PARTS].href;
  }

  toJSON(): string {
    return this[PARTS].href;
  }

  get [Symbol.toStringTag](): string {
    return "URL";
  }

  [INSPECT](_depth: number, options: InspectOptions, inspect: typeof Inspect): string {
    const { hash, ...rest } = this[PARTS];
    return `URL ${inspect({ ...rest, searchParams: this.searchParams, hash }, options)}`;
  }

  #change(part: keyof UrlParts, value: unknown): void {
    this[PARTS] = service("changeUrl", this[PARTS].href, part, String(value));
  }

  #attach(params: URLSearchParams): URLSearchParams {
    attach(params, this[PARTS].search, () => this.#change("search", params));
    return params;
  }
}

export default { URL, URLSearchParams };
