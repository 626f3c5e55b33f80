/** Speech cannot be skimmed, so a long reply is only begun. */
const MAX_LENGTH = 600;

/** A reply's prose, without the code, tables, addresses and marks that would be spelled out. */
export function spoken(markdown: string, more: string): string {
  const begun = markdown.slice(0, 4 * MAX_LENGTH);
  const prose = begun.replace(/^ *(```|~~~).*?(?:^ *\1|(?![\s\S]))|^ *\|[^\n]*/gms, "");
  const words = prose
    .replace(/!?\[([^\]]*)\]\([^)]*\)/g, "$1")
    .replace(/https?:\/\/([^\s/?#]+)\S*/g, "$1")
    .replace(/^ *(?:#+|>|[-*+]) /gm, "")
    .replace(/\*\*|~~|`/g, "")
    .replace(/\s+/g, " ")
    .trim();
  if (words.length > MAX_LENGTH)
    return `${words.slice(0, MAX_LENGTH).replace(/ \S*$/, "")}… ${more}`;
  return prose === markdown ? words : `${words} ${more}`.trim();
}
