export const tags = (xml: string, name: string): string[] =>
  xml.match(new RegExp(`<(?:\\w+:)?${name}\\s(?:[^<>"]|"[^"]*")*>`, "g")) ?? [];

export const attribute = (tag: string, name: string): string | undefined =>
  new RegExp(`\\s${name}=(["'])(.*?)\\1`).exec(tag)?.[2];

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

const MARKS: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

/** Also undoes Excel's own escape, as in _x000a_. */
export const unescaped = (xml: string): string =>
  xml.replace(/&(\w+);|&#(x?\w+);|_(x[\da-f]{4})_/gi, (all, name, number, code) =>
    name ? (MARKS[name] ?? all) : String.fromCodePoint(Number(`0${number ?? code}`)),
  );

/** With no value, the tag loses the attribute. */
export function withAttribute(tag: string, name: string, value?: string | number): string {
  const pair = value === undefined ? "" : ` ${name}="${value}"`;
  const old = new RegExp(`\\s${name}=(["']).*?\\1`);
  return old.test(tag) ? tag.replace(old, () => pair) : tag.replace(/\s*\/?>/, (end) => pair + end);
}

export const escaped = (text: string): string =>
  text.replace(/[&<>"]/g, (mark) => ENTITIES[mark] ?? mark);
