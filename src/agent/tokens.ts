// No tokenizer fits every model, so sizes are estimated, and corrected by what the server counts.

const CHARACTERS_PER_TOKEN = 4;

/** A number, and the comma or dash before it, take a token or two however short they are. */
const TOKENS_PER_NUMBER = 1.25;

/** A token for every four bytes of UTF-8, since other scripts take more tokens than English. */
export function tokensIn(text: string): number {
  let bytes = text.length;
  for (const run of text.match(/[\u0080-\uffff]+/g) ?? []) {
    for (let at = 0; at < run.length; at++) bytes += run.charCodeAt(at) < 0x800 ? 1 : 2;
  }
  const numbers = text.match(/\d+/g)?.length ?? 0;
  return Math.ceil(bytes / CHARACTERS_PER_TOKEN + numbers * TOKENS_PER_NUMBER);
}

/** How many characters of this text make that many tokens. */
export const lengthFor = (text: string, tokens: number): number =>
  Math.floor((text.length * tokens) / Math.max(1, tokensIn(text)));

/** Keeps both ends, with `gap` between them. */
export function shortened(text: string, maxLength: number, gap = "[…]"): string {
  if (text.length <= maxLength) return text;
  const half = Math.max(1, Math.floor((maxLength - gap.length - 2) / 2));
  return `${text.slice(0, half)}\n${gap}\n${text.slice(-half)}`.toWellFormed();
}

export const withinTokens = (text: string, tokens: number, gap?: string): string =>
  shortened(text, lengthFor(text, tokens), gap);
