// The code that an embedder copies, written from the choices on the Embed page.
export interface Choices {
  baseURL: string;
  model: string;
  storageKey: string;
  instructions: string;
  title: string;
  greeting: string;
  /** One a line. */
  starters: string;
  theme: "system" | "light" | "dark";
  accent?: string;
  launcher: boolean;
  workbench: boolean;
  /** All, if left out. */
  allowedTools?: string[];
}

export interface Embedding {
  attributes: Record<string, string | true>;
  style: Record<string, string>;
  properties: Record<string, unknown>;
}

const LOOKS_LIKE_KEY = /\b(?:sk-|gsk_|xai-|hf_|AIza)[\w-]{16,}/g;

const given = <Value>(entries: Record<string, Value | "" | false | undefined>) =>
  Object.fromEntries(Object.entries(entries).filter(([, value]) => value)) as Record<string, Value>;

export const withoutKey = (text: string, keys: readonly string[]): string =>
  keys
    // A few letters are a placeholder for a local server, and would be found in ordinary words.
    .filter(({ length }) => length >= 8)
    .flatMap((key) => [key, encodeURIComponent(key)])
    .reduce((rest, key) => rest.replaceAll(key, ""), text)
    .replace(LOOKS_LIKE_KEY, "");

/** A key in an address can have any name and any form. */
export const bareAddress = (address: string): string =>
  address.replace(/[?#].*/s, "").replace(/\/\/[^/]*@/, "//");

/** Whoever visits a page can read it, so `keys`, and whatever looks like one, are left out. */
export function withoutKeys(choices: Choices, keys: readonly string[]): Choices {
  const baseURL = bareAddress(choices.baseURL);
  const texts = Object.entries({ ...choices, baseURL }).flatMap(([name, value]) =>
    typeof value === "string" ? [[name, withoutKey(value, keys)]] : [],
  );
  return { ...choices, ...Object.fromEntries(texts) };
}

export function embeddingOf(choices: Choices): Embedding {
  const { theme, accent, allowedTools } = choices;
  const starters = choices.starters.split("\n").flatMap((line) => line.trim() || []);
  const labels = given({ title: choices.title.trim(), greeting: choices.greeting.trim() });
  return {
    attributes: given<string | true>({
      "base-url": choices.baseURL.trim(),
      model: choices.model.trim(),
      "storage-key": choices.storageKey.trim(),
      instructions: choices.instructions.trim(),
      theme: theme !== "system" && theme,
      launcher: choices.launcher,
      workbench: choices.workbench,
    }),
    style: given({ "--fumehood-accent": accent }),
    properties: given<unknown>({
      labels: Object.keys(labels).length > 0 && labels,
      starters: starters.length > 0 && starters,
      options: allowedTools && { allowedTools },
    }),
  };
}

export function htmlSnippet({ attributes, style, properties }: Embedding, script: URL): string {
  const css = Object.entries(style).map(([name, value]) => `${name}: ${value}`);
  const written = Object.entries({ ...attributes, ...given({ style: css.join("; ") }) }).map(
    ([name, value]) => (value === true ? name : `${name}="${inAttribute(value)}"`),
  );
  const lines = [
    `<script type="module" src="${inAttribute(script.href)}"></script>`,
    `${tag("fumehood-agent", written)}></fumehood-agent>`,
  ];
  const assignments = Object.entries(properties).map(
    ([name, value]) => `  agent.${name} = ${inScript(value)};`,
  );
  if (assignments.length === 0) return lines.join("\n");
  const find = '  const agent = document.querySelector("fumehood-agent");';
  return [...lines, '<script type="module">', find, ...assignments, "</script>"].join("\n");
}

export function reactSnippet({ attributes, style, properties }: Embedding): string {
  const { "base-url": baseURL, "storage-key": storageKey, ...rest } = attributes;
  const props = given<unknown>({
    baseURL,
    storageKey,
    ...rest,
    ...properties,
    style: Object.keys(style).length > 0 && style,
  });
  const written = Object.entries(props).map(([name, value]) => {
    if (value === true) return name;
    const isPlain = typeof value === "string" && !/["&\\\n]/.test(value);
    return isPlain ? `${name}="${value}"` : `${name}={${inScript(value)}}`;
  });
  const element = `${tag("FumehoodAgent", written)} />`.replace(/\n \/>$/, "\n/>");
  return `import { FumehoodAgent } from "fumehood/react";\n\n${element};`;
}

function tag(name: string, attributes: string[]): string {
  const line = `<${[name, ...attributes].join(" ")}`;
  return line.length <= 80 ? line : `<${[name, ...attributes].join("\n  ")}\n`;
}

const inAttribute = (text: string): string =>
  text.replaceAll("&", "&amp;").replaceAll('"', "&quot;").replaceAll("<", "&lt;");

const inScript = (value: unknown): string => JSON.stringify(value).replaceAll("<", "\\u003c");
