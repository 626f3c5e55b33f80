// IronCalc orders text by its bytes, which puts "é" after "z", and reads fewer kinds of text as numbers
// than Excel. What a formula is given is known only once its cells are calculated, so this comes afterwards.
import { type Area, type Book, type Place, placesIn } from "./book";
import type { Result } from "./engine";
import { isExactSearch, startOf } from "./mends";
import type { Node } from "./parse";

/** What a value may hold, as bits. A TEST is such as ">=", and WORDS are more than a number. */
const [TEXT, ODD, TEST, WORDS, UNEQUAL, AMOUNT, UNREAD] = [1, 2, 4, 8, 16, 32, 64];
/** Excel takes both for numbers. The engine takes neither in a test, and the second nowhere. */
const AS_AMOUNT = /^(?=.*[\s$€£%,])\s*-?[$€£]?[\d,.]+\s*%?\s*$/;
const AS_UNREAD =
  /^[\d\s/-]*\d:\d\d[\d:.\sapm]*$|^\([$€£]?[\d,.]+\)$|^(?=.*\d)[\d\s-]*(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[\d\s,-]*$/i;
const WANTS_NUMBER =
  /^([-+*/^]|DATE.*|DAYS?|EDATE|EOMONTH|HOUR|MINUTE|MONTH|SECOND|TEXT|VALUE|WEEK.*|YEAR)$/;
/** Such text has the same order in Excel. */
const PLAIN = /^([a-z\d !"#$%&()*,./]*|\d{4}-\d\d(-\d\d([T ]\d\d:\d\d(:\d\d)?)?)?)$/i;
const MAKES_TEXT =
  /^(&|CONCAT.*|LEFT|LOWER|MID|PROPER|REPLACE|REPT|RIGHT|SUBSTITUTE|TEXTJOIN|TRIM|UPPER)$/;
const GIVES_AN_ARGUMENT = /^(CHOOSE|HYPERLINK|IF|IFERROR|IFNA|IFS|INDEX|SWITCH|[HVX]?LOOKUP)$/;

function traitsOf(value: Result | undefined): number {
  if (typeof value !== "string") return 0;
  const rest = value.replace(/^(<(?!>)|>)=?/, "");
  return (
    TEXT |
    (rest === value ? 0 : TEST) |
    (PLAIN.test(rest) ? 0 : ODD) |
    (/\p{L}/u.test(rest) ? WORDS : 0) |
    (value.startsWith("<>") ? UNEQUAL : 0) |
    (AS_AMOUNT.test(rest) ? AMOUNT : 0) |
    (AS_UNREAD.test(rest) ? UNREAD : 0)
  );
}

/** Gives a check that says why a formula's result is not to be believed, if it is not. */
export function textCheck(book: Book, valueAt: (place: Place) => Result | undefined) {
  const known = new Map<string, number>();
  const valuesIn = (area: Area) => Array.from(placesIn(book.used(area)), valueAt);
  const all = (each: number[]) => each.reduce((one, other) => one | other, 0);

  function traits(node: Node | undefined): number {
    if (!node || node.type === "unknown") return 0;
    if (node.type === "value")
      return all(Array.from(node.code.matchAll(/"(.*?)"/gs), ([, text]) => traitsOf(text)));
    if (node.type === "area") {
      const { sheet, top, left, bottom, right } = node.area;
      const key = [sheet, top, left, bottom, right].join();
      if (!known.has(key)) known.set(key, all(valuesIn(node.area).map(traitsOf)));
      return known.get(key) ?? 0;
    }
    const { name, args } = node;
    if (name === "CHAR") return TEXT | ODD | WORDS;
    if (name === "TEXT") return TEXT | traits(args[0]);
    if (MAKES_TEXT.test(name)) return TEXT | all(args.map(traits));
    if (!GIVES_AN_ARGUMENT.test(name)) return 0;
    return all(args.slice(/LOOKUP$/.test(name) ? 1 : 0).map(traits));
  }

  function clash(one: Node | undefined, other: Node | undefined): boolean {
    const first = traits(one);
    return (first & TEXT) > 0 && (traits(other) & TEXT) > 0 && ((first | traits(other)) & ODD) > 0;
  }

  function ordersOddText(name: string, args: Node[]): boolean {
    const [first, second] = args;
    if (/^[<>]=?$/.test(name)) return clash(first, second);
    if (!/^(MATCH|[HVX]?LOOKUP)$/.test(name) || isExactSearch(name, args)) return false;
    if (second?.type !== "area" || !/^[HV]/.test(name)) return clash(first, second);
    const { area } = second;
    const keys = name === "VLOOKUP" ? { right: area.left } : { bottom: area.top };
    return clash(first, { type: "area", area: { ...area, ...keys } });
  }

  /** Of SUMIFS and its like. */
  function hasOddTest(name: string, args: Node[]): boolean {
    if (!/.IFS?$/.test(name)) return false;
    const first = /^(?!COUNT).*S$/.test(name) ? 2 : 1;
    return args.some((test, at) => {
      if (at < first || (at - first) % 2 > 0) return false;
      const has = (bits: number) => (traits(test) & bits) > 0;
      if (has(UNEQUAL) && !startOf(book, test).startsWith("<>")) return true;
      return has(TEST) && (has(AMOUNT | UNREAD) || (has(WORDS) && clash(test, args[at - 1])));
    });
  }

  /** The engine gives #VALUE!, which IFERROR would hide. */
  function readsOddNumber(name: string, args: Node[]): boolean {
    if (name === "DATEVALUE") return (traits(args[0]) & (UNREAD | WORDS)) > 0;
    return (
      WANTS_NUMBER.test(name) && args.some((arg) => arg.type !== "call" && traits(arg) & UNREAD)
    );
  }

  /** Excel and the engine end their searches at different places in such a list. */
  function searchesRisingList(name: string, [, list, mode]: Node[]): boolean {
    if (name !== "MATCH" || mode?.type !== "value" || !(Number(mode.code) < 0)) return false;
    const values = list?.type === "area" ? valuesIn(list.area) : [];
    const numbers = values.filter((value) => typeof value === "number");
    return numbers.some((number, at) => number > (numbers[at - 1] ?? number));
  }

  return function check(node: Node | undefined): string | undefined {
    if (node?.type !== "call") return undefined;
    if (ordersOddText(node.name, node.args)) return "puts text with accents or signs in order";
    if (hasOddTest(node.name, node.args)) return `gives ${node.name} an unusual test`;
    if (readsOddNumber(node.name, node.args)) return "takes unusual text for a number";
    if (searchesRisingList(node.name, node.args))
      return "uses MATCH on a list that is out of order";
    return node.args.map(check).find(Boolean);
  };
}
