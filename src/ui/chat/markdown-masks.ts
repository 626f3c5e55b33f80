// Models write two things that Markdown would break: TeX, and links to files with spaces in their
// names. `masked` hides them from the parser, and `unmask` puts them back in the tree that it makes.
import { formulaAt } from "./find-maths";

/** Unicode keeps these for a program's own use. */
const [OPEN, CLOSE, SPACE] = ["\uFDD0", "\uFDD1", "\uFDD2"];
const MASK = /\uFDD0([\da-f]+)\uFDD1/;

/** A looping model can write more than a page could set. The rest stay as they were written. */
const MAX_FORMULAS = 1000;

const NOTABLE = new RegExp(
  [
    // Code and web addresses are passed over.
    /^[ \t>]*(?:[-+*] +|\d+[.)] +)?(?<fence>`{3,}(?=[^`\n]*$)|~{3,})[\s\S]*?(?:^[ \t>]*\k<fence>[`~]*[ \t]*$|(?![\s\S]))/,
    /(?<!`)(?<ticks>`+)(?!`)(?:[^\n]|\n(?!\s*\n)){1,2000}?(?<!`)\k<ticks>(?!`)/,
    /https?:\/\/[^\s<>)]+/,
    // A name that ends as a file's does, so that `list[i](a, b)` is no link.
    /\]\((?<path>(?!https?:)(?:[^\n()<>"]|\([^\n()<>]{0,99}\)){1,300}?\.[a-zA-Z][a-zA-Z\d]{0,7})(?=(?:#[\w=%-]+)?(?: "[^"\n]*")?\))/,
    /(?<opener>\\[([]|\$+)|\\./,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gm",
);

const toHex = (text: string): string =>
  Array.from(new TextEncoder().encode(text), (byte) => byte.toString(16).padStart(2, "0")).join("");

const fromHex = (hex: string): string =>
  new TextDecoder().decode(Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16)));

interface Hidden {
  source: string;
  tex: string;
  isDisplay: boolean;
}

/** A mask holds all that it hides, so the text can still be parsed in pieces. */
export function masked(markdown: string): string {
  const text = markdown.replace(/[\uFDD0-\uFDD2]/g, "\uFFFD");
  const notable = new RegExp(NOTABLE);
  let [result, done, count] = ["", 0, 0];
  for (let found = notable.exec(text); found; found = notable.exec(text)) {
    const { path, opener = "" } = found.groups ?? {};
    const formula =
      count < MAX_FORMULAS && /^(\$\$?|\\.)$/.test(opener) && formulaAt(text, found.index, opener);
    // A bracket that never closes costs a search too.
    if (formula || opener.startsWith("\\")) count++;
    if (!path && !formula) continue;
    result += text.slice(done, found.index);
    if (formula) {
      const { end, ...rest } = formula;
      const hidden: Hidden = { ...rest, source: text.slice(found.index, end) };
      result += OPEN + toHex(JSON.stringify(hidden)) + CLOSE;
      notable.lastIndex = end;
    } else result += found[0].replace(/(?<!^\]\( *) /g, SPACE);
    done = notable.lastIndex;
  }
  return result + text.slice(done);
}

const hiddenIn = (hex: string): Hidden => JSON.parse(fromHex(hex));

export const unmasked = (text: string): string =>
  text.replace(new RegExp(MASK, "g"), (_, hex) => hiddenIn(hex).source).replaceAll(SPACE, " ");

/** The parts of a Markdown tree that are used here. */
interface Node extends Partial<Record<(typeof TEXTS)[number], string | null>> {
  type: string;
  children?: Node[];
  data?: object;
}

const TEXTS = ["value", "url", "title", "alt", "label"] as const;

/** A remark plugin. A formula becomes a `math` element, with its source inside. */
export const unmask = () => restore;

function restore(node: Node): void {
  for (const key of TEXTS) if (node[key]) node[key] = unmasked(node[key]);
  if (!node.children) return;
  node.children = node.children.flatMap((child) => {
    if (child.type === "text") return (child.value ?? "").split(MASK).map(nodeFor);
    restore(child);
    return child;
  });
}

function nodeFor(part: string, index: number): Node {
  if (index % 2 === 0) return { type: "text", value: unmasked(part) };
  const { source, tex, isDisplay } = hiddenIn(part);
  const hProperties = { alttext: tex, display: isDisplay ? "block" : "inline" };
  return { type: "text", value: source, data: { hName: "math", hProperties } };
}
