// A formula as a person types it, checked and made into what a file stores. Excel takes a
// workbook with one malformed formula for damaged.
import { type Book, type Place, sheetPrefix, sizeOf } from "../calc/book";
import { argumentsOf, GIVES_ARRAY, storedName } from "../calc/functions";
import { functionName, type Node } from "../calc/parse";
import { meaningOf, tableAt } from "../calc/references";
import { joined, type Token, tokensOf, unquoted } from "../calc/tokens";
import { needsArray } from "../calc/translate";
import { cellText } from "../sheet-xml";
import { quoted } from "../table";
import { refuse } from "../write-grid";

const MAX_LENGTH = 8192;
const MAX_TEXT_LENGTH = 255;
const ERROR = /^#(NULL!|DIV\/0!|VALUE!|REF!|NAME\?|NUM!|N\/A)$/i;
/** Where these take a range, Excel takes no array. */
const NEEDS_CELLS = /.IFS?$|^(COUNTBLANK|RANK.*|SUBTOTAL)$/;
const GIVES_CELLS = /^(CHOOSE|IFS?|INDEX|SWITCH|XLOOKUP)$/;

/** The `<f>` of the cell at `home`, which is written as `place`. */
export function formulaXml(book: Book, typed: string, home: Place, place: string): string {
  function fail(why: string): never {
    throw refuse(
      `Nothing was changed. The formula ${quoted(typed, 80)} for ${book.address(home)} ${why}.`,
    );
  }
  const tokens = tokensOf(typed.trim().replace(/^=/, ""));
  if (typed.length > MAX_LENGTH) fail(`is over ${MAX_LENGTH} characters`);
  const calls = tokens.filter(({ kind }) => kind === "call").map(({ text }) => functionName(text));
  if (calls.includes("LET") || calls.includes("LAMBDA") || tokens.some(({ text }) => text === "@"))
    fail("has LET, LAMBDA or @, which cannot be written. Spell it out, or use more cells");
  for (const { kind, text, sheet = "" } of tokens) {
    if (kind === "text" && text.replaceAll('""', '"').length - 2 > MAX_TEXT_LENGTH)
      fail(`has text of over ${MAX_TEXT_LENGTH} characters. Join shorter ones with &`);
    if ((kind === "error" && !ERROR.test(text)) || (kind === "number" && Number(text) === Infinity))
      fail(`has ${text}, which a spreadsheet does not know`);
    const file = /\[(.*?)\]/.exec(sheet)?.[1];
    if (file && !book.workbook.parts?.files.has(`xl/externalLinks/externalLink${file}.xml`))
      fail("refers to another file. Copy its values into this one");
  }

  const own = tableAt(book, home)?.name;
  const code = joined(tokens.map((token) => stored(withQuotes(token), own)));
  let root: Node;
  try {
    root = meaningOf(book, code, home, (what) => fail(`refers to ${what}, which is not there`));
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    fail(
      `cannot be read: ${error.message}. Write it in English, with commas, and quote a sheet as in 'Q1 sales'!B2`,
    );
  }
  for (const node of nodesOf(root)) {
    if (node.type !== "call") continue;
    const kinds = argumentsOf(node.name, node.args.length);
    if (kinds === false) fail(`gives ${node.name} the wrong number of arguments`);
    const isCalculated = (arg: Node, at: number) =>
      kinds?.[at] === "R" &&
      (arg.type === "call" ? !GIVES_CELLS.test(arg.name) : arg.type === "value" && arg.code);
    if (NEEDS_CELLS.test(node.name) && node.args.some(isCalculated))
      fail(`gives ${node.name} a calculation where it takes only cells. Use SUMPRODUCT`);
  }
  if (spills(root)) fail("would spill into other cells. Give each cell a formula or a value");
  const isArray = needsArray(root) || calls.some((name) => GIVES_ARRAY.test(name));
  return `<f${isArray ? ` t="array" ref="${place}"` : ""}>${cellText(code)}</f>`;
}

/** As Q1!B2 and 2026!B2 need. */
const withQuotes = ({ sheet, ...token }: Token): Token => ({
  ...token,
  sheet: sheet && !/[:[]/.test(sheet) ? sheetPrefix(unquoted(sheet)) : sheet,
});

function stored(token: Token, ownTable = ""): Token {
  const { kind, text } = token;
  if (kind === "cells") return { ...token, text: text.toUpperCase() };
  if (kind === "call" && !text.startsWith("_"))
    return { ...token, text: `${storedName(functionName(text))}(` };
  if (kind !== "table") return token;
  const whole = text.replace(/\[@(.*)\]$/s, (_, columns: string) =>
    columns ? `[[#This Row],${columns[0] === "[" ? columns : `[${columns}]`}]` : "[#This Row]",
  );
  return { ...token, text: whole[0] === "[" ? ownTable + whole : whole };
}

const nodesOf = (node: Node): Node[] => [
  node,
  ...(node.type === "call" ? node.args.flatMap(nodesOf) : []),
];

function spills(node: Node): boolean {
  if (node.type === "area") return sizeOf(node.area) > 1;
  if (node.type !== "call") return node.type === "value" && node.code[0] === "{";
  const kinds = argumentsOf(node.name, node.args.length) || "";
  return (
    GIVES_ARRAY.test(node.name) ||
    node.args.some((arg, at) => /[VT]/.test(kinds[at] ?? "") && spills(arg))
  );
}
