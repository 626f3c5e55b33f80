// Tells TeX from money, shell variables and escaped brackets. Where in doubt, it is text.

const MAX_LENGTH = 5000;

export interface Formula {
  tex: string;
  isDisplay: boolean;
  /** Where the text goes on. */
  end: number;
}

const CLOSERS: Record<string, string> = { $: "$", $$: "$$", "\\(": "\\)", "\\[": "\\]" };
const COMMAND = /\\[a-z]{2}/i;
const SIGN = /\\[a-z]{2}|[\^=<>]|_[{\d]|\b[a-z]_[a-z]\b/i;
/** Outside the braces of `\text{…}` and the like. */
const hasWords = (tex: string): boolean =>
  /(?<![\\\p{L}])\p{L}{2,}[,.:;]?\s+\p{L}{3,}|\b\d+\s+(?:and|or|to|for|per)\s|[\u3001-\u9fff]/u.test(
    tex.replace(/\{[^{}]*\}/g, ""),
  );

/** The formula that `opener`, which is at `start`, begins. */
export function formulaAt(text: string, start: number, opener: string): Formula | undefined {
  const [from, closer = ""] = [start + opener.length, CLOSERS[opener]];
  const rest = text.slice(from, from + MAX_LENGTH);
  const length = closerIn(rest, closer);
  if (length < 0) return undefined;
  const [inside, end] = [rest.slice(0, length), from + length + closer.length];
  const [before, after] = [text.slice(Math.max(0, start - 80), start), text.slice(end, end + 80)];
  const isBlock = /(^|\n)[ \t>]*$/.test(before) && /^[ \t]*(\r?\n|$)/.test(after);
  const isDisplay = opener === "$$" || opener === "\\[";
  if (inside.trim() === "" || inside.includes("`")) return undefined;
  if (/\n\s*\n/.test(inside) && !(isDisplay && isBlock)) return undefined;
  if (hasWords(inside) && !COMMAND.test(inside) && !(isBlock && SIGN.test(inside)))
    return undefined;

  const checks: Record<string, () => boolean> = {
    $: () => isBetweenDollars(before, inside, after),
    $$: () => isBlock || SIGN.test(inside) || /^[\w(][^\n|]*(?<=[\w)!'])$/.test(inside),
    // Not a group in a pattern for sed, or in a call of find.
    "\\(": () => COMMAND.test(inside) || !/[.\]]\*|^\.+$|\s-[a-z]{4}/.test(inside),
    // Markdown escapes brackets so too, as in \[1\].
    "\\[": () => SIGN.test(inside) || /^\s.*\S.*\s$/s.test(inside),
  };
  const isQuoted = /(^|\n) *>[^\n]*$/.test(before);
  const tex = isQuoted ? inside.replace(/\n[ \t>]*/g, "\n") : inside;
  return checks[opener]?.() ? { tex: tex.trim(), isDisplay, end } : undefined;
}

function closerIn(text: string, closer: string): number {
  for (let at = text.indexOf(closer); at >= 0; at = text.indexOf(closer, at + 1)) {
    let slashes = 0;
    while (text[at - slashes - 1] === "\\") slashes++;
    if (slashes % 2 === 0) return at;
  }
  return -1;
}

function isBetweenDollars(before: string, inside: string, after: string): boolean {
  // Part of a word: CO$_2$, $\mu$m.
  if (/^(?:[_^](?:\{[^{}]+\}|[\d+-]+|[a-z])|\\[a-zA-Z]{2}\S*)$/.test(inside)) return true;
  // US$5, $5–$10, $HOME/$USER, but $n$th.
  if (/[a-z\d]$/i.test(before) || /^(?!(?:st|nd|rd|th|s)\b)[a-z\d{($]|^_\w/i.test(after))
    return false;
  if (inside.includes("\n") && !COMMAND.test(inside)) return false;
  // "$a" "$?", ($) and ($), or the cells of a table.
  if (
    /^[)\]/,;:'"|*]\s|^[)/,*@#?!]|"|[(:/]$|^\{\w+\}$|^_|\*\*|\]\(/.test(inside) &&
    !COMMAND.test(inside)
  )
    return false;
  const [opensTight, closesTight] = [/^\S/.test(inside), /\S$/.test(inside)];
  // $5-$.50, or $5 (US$).
  if (opensTight && closesTight)
    return !/^\d.*(?:(?<![\^_])[-–—/]|\b(?:US|AU|CA|NZ|HK))$/.test(inside);
  if (opensTight) return COMMAND.test(inside) && !hasWords(inside);
  if (closesTight || /\d\s$/.test(before)) return false;
  return SIGN.test(inside) || /^ [a-z] $/i.test(inside);
}
