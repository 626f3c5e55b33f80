import {
  INTL_KINDS,
  type IntlCalls,
  MAX_INTL_TEXT_LENGTH,
  MAX_RANKED_LENGTH,
  MAX_RANKED_TEXTS,
} from "../../service-calls";
import type { Handlers } from "../../system-calls";
import { asText } from "../guest-error";
import { asList, asOneOf, asShortText } from "./arguments";

const MAX_RECIPE_LENGTH = 2000;
const PLAIN_COLLATOR = JSON.stringify(["Collator", [], {}]);
const MAX_LIST_LENGTH = 100_000;
/** Each holds native memory that the garbage collector is slow to notice. */
const MAX_FORMATTERS = 2000;

const METHODS = [
  "compare",
  "format",
  "formatRange",
  "formatRangeToParts",
  "formatToParts",
  "maximize",
  "minimize",
  "of",
  "resolvedOptions",
  "select",
  "selectRange",
] as const;

const LOCALE_FIELDS =
  "baseName language script region calendar caseFirst collation hourCycle numberingSystem numeric";

type Formatter = Record<(typeof METHODS)[number], (...args: unknown[]) => unknown>;

export function intlCalls(): Handlers<IntlCalls> {
  const formatters = new Map<unknown, unknown>();

  function formatter<Type>(recipe: unknown): Type {
    if (!formatters.has(recipe)) {
      if (formatters.size === MAX_FORMATTERS) {
        throw new RangeError(`A run may use at most ${MAX_FORMATTERS} different Intl formats.`);
      }
      const [kind, ...args] = asList(JSON.parse(asShortText(recipe, MAX_RECIPE_LENGTH)), 3);
      formatters.set(recipe, Reflect.construct(Intl[asOneOf(kind, INTL_KINDS)], args));
    }
    return formatters.get(recipe) as Type;
  }

  return {
    intl(recipe, method, args) {
      const values = asList(args, 2).map(fromArgument);
      const target = formatter<Formatter>(recipe);
      if (target instanceof Intl.Locale && method === "resolvedOptions") return fieldsOf(target);
      const result = target[asOneOf(method, METHODS)](...values);
      return result instanceof Intl.Locale ? String(result) : result;
    },

    rank(recipe, value, direction) {
      const texts = asTexts(value, MAX_RANKED_TEXTS, MAX_RANKED_LENGTH);
      const { compare } = formatter<Intl.Collator>(recipe);
      // Chromium's `localeCompare` is quicker than a collator, but only with no options.
      const byText =
        recipe === PLAIN_COLLATOR
          ? (a: number, b: number) => (texts[a] as string).localeCompare(texts[b] as string)
          : (a: number, b: number) => compare(texts[a] as string, texts[b] as string);
      const order = [...texts.keys()].sort(byText);
      if (direction === -1) order.reverse();
      const ranks = new Int32Array(texts.length);
      let rank = 0;
      order.forEach((index, place) => {
        if (byText(order[rank] as number, index) !== 0) rank = place;
        ranks[index] = rank;
      });
      return new Uint8Array(ranks.buffer);
    },

    segment(recipe, text) {
      const starts: number[] = [];
      const words: boolean[] = [];
      const segments = formatter<Intl.Segmenter>(recipe).segment(asIntlText(text));
      for (const { index, isWordLike } of segments) {
        starts.push(index);
        if (isWordLike !== undefined) words.push(isWordLike);
      }
      return { starts, words };
    },

    intlList(name, argument) {
      if (name === "supportedValuesOf") return Intl.supportedValuesOf(argument as "currency");
      const locales = asLocales(argument);
      if (name === "getCanonicalLocales") return Intl.getCanonicalLocales(locales);
      return Intl.DateTimeFormat.supportedLocalesOf(locales);
    },

    changeCase: (text, locales, upper) =>
      asIntlText(text)[upper ? "toLocaleUpperCase" : "toLocaleLowerCase"](asLocales(locales)),
  };
}

const asIntlText = (value: unknown) => asShortText(value, MAX_INTL_TEXT_LENGTH);
const asLocales = (value: unknown) => asTexts(value, 1000);

function asTexts(value: unknown, maxCount: number, maxLength = MAX_INTL_TEXT_LENGTH): string[] {
  const texts = asList(value, maxCount).map(asText);
  asShortText(texts.join(""), maxLength);
  return texts;
}

function fromArgument(value: unknown): unknown {
  if (typeof value === "string") return asIntlText(value);
  if (Array.isArray(value)) return asTexts(value, MAX_LIST_LENGTH);
  return Number((value as { number: unknown }).number);
}

function fieldsOf(locale: Intl.Locale): object {
  const fields = LOCALE_FIELDS.split(" ").map((name) => [name, Reflect.get(locale, name)]);
  return { tag: String(locale), ...Object.fromEntries(fields) };
}
