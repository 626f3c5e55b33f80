import crc32 from "crc-32";

const OPAQUE = String.raw`/\*[^]*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|url\([^)"']*\)`;
/** A selector, an at-rule or a declaration, and the mark that ends it. */
const PART = new RegExp(`((?:${OPAQUE}|[^{};])*)([{};]|$)`, "g");
const CLASS = new RegExp(
  String.raw`${OPAQUE}|:global\(((?:\([^()]*\)|[^()])*)\)|\.(-?[\p{L}_][\p{L}\p{N}_-]*)`,
  "gu",
);
const UNSUPPORTED = /^\s*(composes\s*:|@value\s)|:local\b|:global(?!\()/;

/** Makes a CSS module's class names its own. `refuse` makes the error for what is at an index. */
export function scopeClasses(
  source: string,
  path: string,
  refuse: (index: number, problem: string) => Error,
): { css: string; names: Record<string, string> } {
  const ending = (crc32.str(path) >>> 0).toString(36);
  const names = new Map<string, string>();
  const css = source.replace(PART, (part, text: string, mark: string, index: number) => {
    const plain = text.replace(new RegExp(OPAQUE, "g"), "");
    if (UNSUPPORTED.test(plain)) {
      const problem =
        "A preview's CSS modules have no composes, @value or :local, and only :global(…) with brackets. Give the element each class instead.";
      throw refuse(index + text.search(/\S/), problem);
    }
    if (mark !== "{" || /^\s*@(?!scope)/.test(plain)) return part;
    return part.replace(CLASS, (match, global?: string, name?: string) => {
      if (!name) return global ?? match;
      names.set(name, `${name}_${ending}`);
      return `.${names.get(name)}`;
    });
  });
  return { css, names: Object.fromEntries(names) };
}
