import { byteAsText, encode, joinBytes } from "../system/bytes";

export const CONTROLS: Record<string, string> = {
  a: "\x07",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
};

const SHARED = String.raw`[abeEfnrtv\\]|x[\da-fA-F]{1,2}|u[\da-fA-F]{1,4}|U[\da-fA-F]{1,8}`;
const DIALECTS = {
  echo: `${SHARED}|0[0-7]{0,3}`,
  "%b": `${SHARED}|0?[0-7]{1,3}`,
  printf: `${SHARED}|[0-7]{1,3}|["'?]`,
  "$''": `${SHARED}|[0-7]{1,3}|["'?]|c.`,
  awk: String.raw`x[\da-fA-F]{1,2}|[0-7]{1,3}|[^]`,
};

/** Replaces the backslash escapes that a dialect knows. */
export function unescaped(text: string, dialect: keyof typeof DIALECTS): string {
  if (!text.includes("\\")) return text;
  const replaced = text.replace(new RegExp(`\\\\(${DIALECTS[dialect]})`, "g"), (_, body) => {
    const [kind, rest] = [body[0], body.slice(1)];
    if (/\d/.test(kind)) return byteAsText(Number.parseInt(body, 8) & 255);
    if (kind === "c" && rest) return byteAsText(rest.charCodeAt(0) & 31);
    if (kind === "x" && rest) return byteAsText(Number.parseInt(rest, 16));
    if (rest) return String.fromCodePoint(Number.parseInt(rest, 16));
    if (dialect === "awk") return CONTROLS[kind] ?? (kind === "\n" ? "" : kind);
    return /e/i.test(kind) ? "\x1b" : (CONTROLS[kind] ?? kind);
  });
  return joinBytes(replaced);
}

/** A character as C would spell it, such as \t or \303\251. */
export function escaped(character: string): string {
  const letter = Object.keys(CONTROLS).find((key) => CONTROLS[key] === character);
  if (letter) return `\\${letter}`;
  return Array.from(encode(character), (byte) => `\\${byte.toString(8).padStart(3, "0")}`).join("");
}

const UNPRINTABLE = /[\p{Cc}\p{Cs}]/gu;

/** As one word of the shell: in quotes, or with backslashes as `printf %q` does. */
export function quote(text: string, style: "quotes" | "backslashes" = "quotes"): string {
  if (text.search(UNPRINTABLE) >= 0)
    return `$'${text.replace(/['\\]/g, "\\$&").replace(UNPRINTABLE, escaped)}'`;
  if (style === "quotes" || text === "") return `'${text.replaceAll("'", "'\\''")}'`;
  return text.replace(/[ !"$&'()*,;<>?[\\\]^`{|}]|^[#~]/g, "\\$&");
}

export const quoteIfNeeded = (text: string): string =>
  /^[\w@%+=:,./-]+$/.test(text) ? text : quote(text);
