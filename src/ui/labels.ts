import { type Context, createContext, createElement, type ReactNode, use } from "react";

/**
 * Replacements for interface text. Any other key is the English text that it replaces, with
 * `{placeholders}` for what varies, or `tool:NAME` for a tool's title, or `error:CODE` for the
 * message of a failed turn, or `format:date` for a date and time, whose placeholder is `iso`.
 * A function is given the placeholders, of which `count` is a number.
 */
export interface Labels {
  title?: string;
  greeting?: string;
  placeholder?: string;
  launcher?: string;
  [text: string]:
    | string
    | ((values: { count: number } & Record<string, string>) => string | undefined)
    | undefined;
}

/**
 * Give it whole phrases, and never the user's own text alone. With `text`, only the exact `key`
 * counts. Embedders' pages hold these keys, so text that is reworded passes its old wording as `key`.
 */
export type Labeller = (key: string, text?: string) => string;

export const english: Labeller = (key, text = key) => text;

const PLACEHOLDER = /\{(\w+)\}/g;
const NUMBER = "(\\d+(?:,\\d{3})*(?:\\.\\d+)?)";
/** A key with several placeholders would be slow to try on a longer text. */
const MAX_MATCHED_LENGTH = 1000;

interface Pattern {
  key: string;
  names: string[];
  expression: RegExp;
  /** Its fixed characters. Of two keys with as many, the one with a count is narrower. */
  weight: number;
}

function patternOf(key: string): Pattern {
  const parts = key.split(PLACEHOLDER);
  const names = parts.filter((_, at) => at % 2 === 1);
  const source = parts.map((part, at) =>
    at % 2 === 0
      ? part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
      : part === "count"
        ? NUMBER
        : "(.+?)",
  );
  const weight = key.replace(PLACEHOLDER, "").length + (names.includes("count") ? 0.5 : 0);
  return { key, names, weight, expression: new RegExp(`^${source.join("")}$`, "s") };
}

const compiled = new WeakMap<Labels, Pattern[]>();

function patternsOf(labels: Labels): Pattern[] {
  const patterns =
    compiled.get(labels) ??
    Object.keys(labels)
      .map(patternOf)
      .filter(({ names }) => names.length > 0)
      .sort((one, other) => other.weight - one.weight);
  compiled.set(labels, patterns);
  return patterns;
}

export function fill(replacement: Labels[string], found: Map<string, string | undefined>): unknown {
  if (typeof replacement !== "function")
    return replacement?.replace(PLACEHOLDER, (whole, name: string) => found.get(name) ?? whole);
  const values = [...found].map(([name, value]) => [
    name,
    name === "count" ? Number(value?.replaceAll(",", "")) : value,
  ]);
  try {
    return replacement(Object.fromEntries(values));
  } catch {
    return undefined;
  }
}

export function labeller(labels: Labels): Labeller {
  function replace(key: string, isExact: boolean): unknown {
    if (Object.hasOwn(labels, key) && labels[key]) return fill(labels[key], new Map());
    if (isExact || key.length > MAX_MATCHED_LENGTH) return undefined;
    for (const pattern of patternsOf(labels)) {
      const match = labels[pattern.key] && pattern.expression.exec(key);
      if (match)
        return fill(
          labels[pattern.key],
          new Map(pattern.names.map((name, at) => [name, match[at + 1]])),
        );
    }
  }
  return (key, text) => {
    const replaced = key && replace(key, text !== undefined);
    return typeof replaced === "string" && replaced !== "" ? replaced : (text ?? key);
  };
}

export const GivenLabels: Context<Labels> = createContext({});

export const useLabel = (): Labeller => labeller(use(GivenLabels));

type Word = string | number | false | undefined;

const isWord = (node: unknown): node is Word =>
  typeof node === "string" || typeof node === "number" || node === false || node === undefined;

/** Text that an embedder can replace. Its children are joined into one phrase. */
export const Label = ({ children }: { children?: Word | Word[] }): string =>
  useLabel()(
    [children]
      .flat()
      .filter((word) => word !== false)
      .join(""),
  );

/** A component's children, as a `Label` if they are only text. */
export const labelled = (children: ReactNode): ReactNode =>
  [children].flat().every(isWord) ? createElement(Label, null, children) : children;
