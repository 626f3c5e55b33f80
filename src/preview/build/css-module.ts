import crc32 from "crc-32";

const OPAQUE = String.raw`/\*[^]*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|url\([^)"']*\)`;
/** A selector, an at-rule or a declaration, and the mark that ends it. */
const PART = new RegExp(`((?:${OPAQUE}|[^{};])*)([{};]|$)`, "g");
const CLASS_OR_ID = new RegExp(
  String.raw`${OPAQUE}|:global\(((?:\([^()]*\)|[^()])*)\)|[.#](-?[\p{L}_][\p{L}\p{N}_-]*)`,
  "gu",
);
const KEYFRAMES = /(?<=@(?:-webkit-)?keyframes\s+)[\p{L}\p{N}_-]+/gu;
const ANIMATION = /^\s*(-webkit-)?animation(-name)?\s*:/;
const UNSUPPORTED = /^\s*(composes\s*:|@value\s)|:local\b|:global(?!\()/;

/** Makes a CSS module's classes, ids and animations its own. `refuse` makes the error for what is at an index. */
export function scopeNames(
  source: string,
  path: string,
  refuse: (index: number, problem: string) => Error,
): { css: string; names: Record<string, string> } {
  const ending = (crc32.str(path) >>> 0).toString(36);
  const names = new Map<string, string>();
  function scoped(name: string): string {
    names.set(name, `${name}_${ending}`);
    return `${name}_${ending}`;
  }
  const animations = new Set(source.match(KEYFRAMES));
  const css = source.replace(PART, (part, text: string, mark: string, index: number) => {
    const plain = text.replace(new RegExp(OPAQUE, "g"), "");
    if (UNSUPPORTED.test(plain)) {
      const problem =
        "A preview's CSS modules have no composes, @value or :local, and only :global(…) with brackets. Give the element each class instead.";
      throw refuse(index + text.search(/\S/), problem);
    }
    if (mark !== "{" && ANIMATION.test(plain)) {
      return part.replace(/[\p{L}\p{N}_-]+(?![^:]*:)/gu, (word) =>
        animations.has(word) ? scoped(word) : word,
      );
    }
    if (mark !== "{") return part;
    if (/^\s*@(?!scope)/.test(plain)) return part.replace(KEYFRAMES, scoped);
    return part.replace(CLASS_OR_ID, (match, global?: string, name?: string) =>
      name ? match[0] + scoped(name) : (global ?? match),
    );
  });
  return { css, names: Object.fromEntries(names) };
}
