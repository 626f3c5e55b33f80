// Names that need no quotes, which a small model gets wrong inside JSON.
import type { Journals } from "./sqlite/journals";

export interface SqlFile {
  /** In SQL. */
  name: string;
  path: string;
  bytes: Uint8Array;
  journals: Journals;
}

/** The words that SQLite does not take as a name. */
const KEYWORD =
  /^(add|all|alter|and|as|autoincrement|between|case|cast|check|collate|commit|constraint|create|current_(date|time|timestamp)|default|deferrable|delete|distinct|drop|else|escape|except|exists|false|foreign|from|group|having|if|in|index|insert|intersect|into|is|isnull|join|limit|not|nothing|notnull|null|on|or|order|primary|raise|references|returning|select|set|table|then|to|transaction|true|union|unique|update|using|values|when|where)$/i;

/** One for each, and no two alike. */
export function sqlNames(names: readonly string[]): string[] {
  const taken = new Set<string>();
  return names.map((name) => {
    const plain = name.replace(/[^\p{L}\p{M}\p{N}]+/gu, "_").replace(/^_|_$/g, "");
    const valid = /^(\d|$|sqlite_)/i.test(plain) || KEYWORD.test(plain) ? `_${plain}` : plain;
    let free = valid;
    for (let n = 2; taken.has(free.toLowerCase()); n++) free = `${valid}_${n}`;
    taken.add(free.toLowerCase());
    return free;
  });
}

export const stemOf = (path: string): string => path.replace(/^.*\/|\.\w+$/g, "");

/** The words and quoted names of some SQL, in lower case. One after a dot starts with it. */
export const wordsIn = (sql: string): string[] =>
  Array.from(
    sql.toLowerCase().matchAll(/'[^']*'|(\.?)\s*(?:["`[]([^"`\]]*)["`\]]|([\p{L}\p{M}\p{N}_]+))/gu),
    ([, dot = "", inQuotes, plain]) => dot + (inQuotes ?? plain ?? ""),
  );
