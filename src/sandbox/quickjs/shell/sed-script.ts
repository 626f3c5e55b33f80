// Rewrites the GNU forms that just-bash's sed misreads, or refuses them.

const BRACKETS = String.raw`\[\^?\]?(?:\[:\w+:\]|[^\]\n])*\]`;
const patternUpTo = (end: string) => String.raw`(?:\\.|${BRACKETS}|(?!${end})[^\\[\n])*`;
const END = String.raw`\k<end>`;

/** Every part of a script that holds free text, so that no letter in one is taken for a command. */
const PART = new RegExp(
  [
    `/(?<address>${patternUpTo("/")})/`,
    String.raw`s(?<end>.)(?<pattern>${patternUpTo(END)})${END}(?<replacement>(?:\\.|(?!${END})[^\\\n])*)${END}(?<flags>[gipI\d]*)`,
    String.raw`(?<verb>[aic])[ \t]*(?<opening>\\\n?)?(?<text>(?:\\.|[^\\\n])*)`,
    String.raw`y(?<stop>.)(?:(?:\\.|(?!\k<stop>)[^\\])*\k<stop>){2}`,
    String.raw`[:btTrRwWe][^;\n]*|#[^\n]*`,
  ].join("|"),
  "gs",
);
const ENDS_RANGE = new RegExp(String.raw`,\s*(?:\+?\d+|\$|/${patternUpTo("/")}/)\s*$`);
const ESCAPE = /\\./gs;
const ESCAPE_OR_BRACKETS = new RegExp(String.raw`\\.|${BRACKETS}`, "gs");

const WORD_CHARACTER = String.raw`(?:(?<!\\)\w|\\w|\[(?:\w-\w|\w|\[:(?:alpha|alnum|digit|upper|lower):\])+\])`;
const STARTS_WORD = new RegExp(String.raw`^(?:\\?\()*${WORD_CHARACTER}(?!\*|\\?[?{])`);
const ENDS_WORD = new RegExp(String.raw`${WORD_CHARACTER}(?:\\?[+)])*$`);

export function mendScript(script: string): string {
  return script.replace(PART, (part, ...rest) => {
    const groups: Partial<Record<string, string>> = rest.at(-1);
    const { address, end, pattern = "", replacement = "", flags, verb, opening, text } = groups;
    if (address) return `/${mendPattern(address)}/`;
    if (end) return ["s", mendPattern(pattern), mendReplacement(replacement), flags].join(end);
    if (!verb) return part;
    if (verb === "c" && ENDS_RANGE.test(script.slice(0, rest.at(-3))))
      throw new Error("this sed's c would repeat for each line of a range. Use i, then d.");
    if (!text && !opening?.endsWith("\n"))
      throw new Error(`${verb} needs text. To add an empty line, use G.`);
    return `${verb}\\\n${mendText(text ?? "")}`;
  });
}

/** It has only `\b`, which means the same as `\<` or `\>` when the word's side is certain. */
function mendPattern(pattern: string): string {
  return pattern.replace(ESCAPE_OR_BRACKETS, (found, at: number) => {
    if (found !== "\\<" && found !== "\\>") return found;
    const isCertain =
      found === "\\<"
        ? STARTS_WORD.test(pattern.slice(at + 2))
        : ENDS_WORD.test(pattern.slice(0, at));
    if (!isCertain) throw new Error(`${found} works here only next to a letter or digit. Use \\b.`);
    return "\\b";
  });
}

function mendReplacement(replacement: string): string {
  return replacement.replace(ESCAPE, (found) => {
    if (/[ULEul]/.test(found))
      throw new Error(
        `this sed has no ${found}. Change case with tr, or awk's toupper and tolower.`,
      );
    // It unescapes a backslash twice.
    return found === "\\\\" ? found + found : found;
  });
}

/** It keeps every backslash, except before white space and its letters. */
function mendText(text: string): string {
  const isUnescaped = /^(?:[ntr\s]|$)/;
  return text.replace(ESCAPE, (found, at: number) => {
    if (found === "\\\\" && isUnescaped.test(text.slice(at + 2)))
      throw new Error("this sed cannot add a backslash there. Put the text in a file, and use r.");
    return isUnescaped.test(found.slice(1)) ? found : found.slice(1);
  });
}
