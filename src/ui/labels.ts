import { type Context, createContext, use } from "react";

/**
 * Replacements for interface text. Any other key is the English text that it replaces, or
 * `tool:NAME` for a tool's title, or `error:CODE` for the message of a failed turn.
 */
export interface Labels {
  title?: string;
  greeting?: string;
  placeholder?: string;
  launcher?: string;
  [text: string]: string | undefined;
}

export const GivenLabels: Context<Labels> = createContext({});

/** Embedders' pages hold these keys, so text that is reworded passes its old wording as `key`. */
export function useLabel(): (key: string, text?: string) => string {
  const labels = use(GivenLabels);
  return (key, text = key) => (Object.hasOwn(labels, key) && labels[key]) || text;
}

/** Text that an embedder can replace. */
export const Label = ({ children }: { children: string }): string => useLabel()(children);
