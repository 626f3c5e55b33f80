// Brace expansion, which works on a word's text before anything else does.

const MAX_WORDS = 1_000_000;
/** Quotes, escapes and expansions pass whole. */
const TOKEN =
  /\\.|'[^']*'|"(?:\\.|[^"\\])*"|`[^`]*`|\$\{[^}]*\}|\$\([^)]*\)|[{},]|[^\\'"`${},]+|./gs;

export const expandBraces = (text: string): string[] => expand(text.match(TOKEN) ?? []);

function expand(tokens: string[]): string[] {
  for (let open = tokens.indexOf("{"); open >= 0; open = tokens.indexOf("{", open + 1)) {
    const { choices, end } = readChoices(tokens, open);
    const [only = []] = choices;
    const middles = choices.length > 1 ? choices.flatMap(expand) : range(only.join(""));
    if (!middles) continue;
    const [head, tails] = [tokens.slice(0, open).join(""), expand(tokens.slice(end))];
    checkCount(middles.length * tails.length);
    return middles.flatMap((middle) => tails.map((tail) => head + middle + tail));
  }
  return [tokens.join("")];
}

function readChoices(tokens: string[], open: number): { choices: string[][]; end: number } {
  const choices: string[][] = [[]];
  let depth = 0;
  for (const [index, token] of tokens.slice(open + 1).entries()) {
    if (token === "}" && depth === 0) return { choices, end: open + index + 2 };
    depth += Number(token === "{") - Number(token === "}");
    if (token === "," && depth === 0) choices.push([]);
    else choices.at(-1)?.push(token);
  }
  return { choices: [], end: tokens.length };
}

function range(text: string): string[] | undefined {
  const numbers = /^(-?\d+)\.\.(-?\d+)(?:\.\.[-+]?(\d+))?$/.exec(text);
  const [, from, to, by] = numbers ?? /^([a-z])\.\.([a-z])(?:\.\.[-+]?(\d+))?$/i.exec(text) ?? [];
  if (!from || !to) return undefined;
  const worth = (bound: string) => BigInt(numbers ? bound : bound.charCodeAt(0));
  const [first, last] = [worth(from), worth(to)];
  const step = (BigInt(by ?? 1) || 1n) * (last < first ? -1n : 1n);
  const width = /(^|\.)-?0\d/.test(`${from}.${to}`) ? Math.max(from.length, to.length) : 0;
  const length = Number((last - first) / step) + 1;
  checkCount(length);
  return Array.from({ length }, (_, index) => {
    const value = first + BigInt(index) * step;
    if (!numbers) return `\\${String.fromCharCode(Number(value))}`;
    return value < 0n
      ? `-${`${-value}`.padStart(width - 1, "0")}`
      : `${value}`.padStart(width, "0");
  });
}

function checkCount(words: number): void {
  if (words > MAX_WORDS) throw new Error("too many words in braces. Use seq, or for ((…)).");
}
