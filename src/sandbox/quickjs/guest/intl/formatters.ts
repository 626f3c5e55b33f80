import type { IntlKind } from "../../service-calls";
import { service } from "../service";
import { comparerFor } from "./collation";
import { invoke, type Locales, recipeFor, toLocaleList } from "./recipe";

type Members = Record<string, unknown>;

/** A class of `Intl`. Its methods are bound, as code passes `format` and `compare` around. */
function defineClass(kind: IntlKind, membersFor: (recipe: string) => Members) {
  // Not a class: `Intl.DateTimeFormat()` may be called without `new`.
  function Formatter(this: unknown, locales?: Locales, options?: object): object {
    const recipe = recipeFor(kind, locales, options);
    // Asked at once, so that bad options fail here.
    const resolved = invoke(recipe, "resolvedOptions") as object;
    const members = { ...membersFor(recipe), resolvedOptions: () => ({ ...resolved }) };
    const self = this instanceof Formatter ? this : Object.create(Formatter.prototype);
    for (const [name, value] of Object.entries(members)) {
      Object.defineProperty(self, name, { value, writable: true, configurable: true });
    }
    return self;
  }
  Object.defineProperty(Formatter, "name", { value: kind });
  Object.defineProperty(Formatter.prototype, Symbol.toStringTag, { value: `Intl.${kind}` });
  return Object.assign(Formatter, { supportedLocalesOf: localeLister("supportedLocalesOf") });
}

const localeLister = (name: string) => (locales: Locales) =>
  service("intlList", name, toLocaleList(locales));

/** `arities` says how many arguments each method takes: `map(format)` passes more. */
function forwarding(arities: Record<string, number>, convert = (value: unknown) => value) {
  return (recipe: string): Members =>
    Object.fromEntries(
      Object.entries(arities).map(([method, length]) => [
        method,
        (...args: unknown[]) =>
          invoke(recipe, method, ...Array.from({ length }, (_, index) => convert(args[index]))),
      ]),
    );
}

function segment(recipe: string, input: string) {
  const { starts, words } = service("segment", recipe, input);
  const at = (position: number) => ({
    segment: input.slice(starts[position], starts[position + 1]),
    index: starts[position],
    input,
    ...(words.length > 0 && { isWordLike: words[position] }),
  });
  return {
    containing: (index = 0) =>
      index in Object(input) ? at(starts.findLastIndex((start) => start <= index)) : undefined,
    *[Symbol.iterator]() {
      for (const position of starts.keys()) yield at(position);
    },
  };
}

class Locale {
  readonly #recipe: string;
  readonly #tag: string;

  constructor(locale: unknown, options: object = {}) {
    this.#recipe = JSON.stringify(["Locale", String(locale), options]);
    const { tag, ...fields } = invoke(this.#recipe, "resolvedOptions") as { tag: string };
    this.#tag = tag;
    Object.assign(this, fields);
  }

  maximize(): Locale {
    return new Locale(invoke(this.#recipe, "maximize"));
  }

  minimize(): Locale {
    return new Locale(invoke(this.#recipe, "minimize"));
  }

  toString(): string {
    return this.#tag;
  }
}

const FORMATS = { format: 1, formatToParts: 1 };
const RANGES = { ...FORMATS, formatRange: 2, formatRangeToParts: 2 };

export const intl = {
  Collator: defineClass("Collator", (recipe) => ({ compare: comparerFor(recipe).compare })),
  DateTimeFormat: defineClass(
    "DateTimeFormat",
    forwarding(RANGES, (date = Date.now()) => date),
  ),
  DisplayNames: defineClass("DisplayNames", forwarding({ of: 1 })),
  ListFormat: defineClass(
    "ListFormat",
    forwarding(FORMATS, (list = []) => list),
  ),
  Locale,
  NumberFormat: defineClass(
    "NumberFormat",
    forwarding(RANGES, (value) => (Array.isArray(value) ? String(value) : value)),
  ),
  PluralRules: defineClass("PluralRules", forwarding({ select: 1, selectRange: 2 })),
  RelativeTimeFormat: defineClass(
    "RelativeTimeFormat",
    forwarding({ format: 2, formatToParts: 2 }),
  ),
  Segmenter: defineClass("Segmenter", (recipe) => ({
    segment: (text: unknown) => segment(recipe, String(text)),
  })),
  getCanonicalLocales: localeLister("getCanonicalLocales"),
  supportedValuesOf: (key: string) => service("intlList", "supportedValuesOf", String(key)),
};
