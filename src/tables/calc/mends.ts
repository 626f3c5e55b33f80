// Where IronCalc 0.8 and Excel differ, and the same can be said in another way.
import { type Area, type Book, cornerOf, placesIn, sizeOf } from "./book";
import type { Node } from "./parse";

/** Its message follows a cell's address, as in "B2 uses INDIRECT". */
export class NotCalculable extends Error {}

type Call = Extract<Node, { type: "call" }>;

const SUBTOTALS = "AVERAGE COUNT COUNTA MAX MIN PRODUCT STDEV STDEVP SUM VAR VARP".split(" ");

const call = (name: string, ...args: Node[]): Node => ({ type: "call", name, args });
const value = (code: string | number): Node => ({ type: "value", code: String(code) });

/** It gives #VALUE!, so the formula counts as not calculated. */
export const GIVE_UP = 'VALUE("?")';

/** As text, 1.1*3 is 3.3 and not 3.3000000000000003. The engine cannot write 1E+21. */
export const withExcelDigits = (code: string): string =>
  /^"|^\(.*&"[^"]*"\)$/.test(code) || code === ""
    ? code
    : `LET(n_,${code},IF(ISNUMBER(n_),IF(n_=0,0,IF(ABS(LOG10(ABS(n_))-5)>=15,${GIVE_UP},ROUND(n_,14-INT(LOG10(ABS(n_)))))),n_))`;

export function mendedCode(name: string, args: string[]): string {
  const [first = "", second = ""] = args;
  if (/^\W/.test(name)) return `(${first}${name}${second})`;
  if (/^(ROUND|TRUNC)/.test(name)) return rounded(name, first, second || "0");
  if (name === "TEXT") return asText(first, second);
  // It would give the cell, and not its value.
  if (name === "CHOOSE") return `CHOOSE(${args.map((arg) => `IF(TRUE,${arg})`)})`;
  if (name === "UPPER") return `SUBSTITUTE(UPPER(SUBSTITUTE(${first},"ß","\uE000")),"\uE000","ß")`;
  if (name === "DATE") return `LET(y_,${first}+0,DATE(IF(y_<1900,y_+1900,y_),${args.slice(1)}))`;
  if (name === "INT") return `INT(${withExcelDigits(first)})`;
  if (name === "QUOTIENT") return quotient(first, second);
  // Programs disagree on the anniversary of 29 February.
  if (name === "DATEDIF")
    return `IF(AND(${args[2]}="yd",MONTH(${first})=2,DAY(${first})=29),${GIVE_UP},DATEDIF(${args}))`;
  if (/^(HOUR|MINUTE|SECOND)$/.test(name)) return `${name}(${toSecond(first)})`;
  // An empty cell is day 0 of January 1900.
  const atZero = { YEAR: 1900, MONTH: 1, DAY: 0, WEEKDAY: second ? undefined : 7 }[name];
  if (atZero !== undefined) return `LET(d_,${first},IF(d_=0,${atZero},${name}(d_)))`;
  return `${name}(${args})`;
}

/** Excel takes a formula's last difference for 0 if it nearly is, as 1-0.9-0.1 is. */
export const lastDifference = (first: string, second: string): string =>
  `LET(a_,${first}+0,r_,a_-${second},IF(ABS(r_)*1E15<ABS(a_),0,r_))`;

/** 1.005 and 0.29 are stored as a little less. The engine allows for that only at whole numbers. */
const rounded = (name: string, number: string, digits: string): string =>
  `LET(d_,TRUNC(${digits}),ROUND(${name === "TRUNC" ? "ROUNDDOWN" : name}(${number}*10^d_,0)/10^d_,d_))`;

/** Programs disagree where it is whole but for rounding, as 0.3/0.1 is. */
const quotient = (first: string, second: string): string =>
  `LET(q_,${first}/${second},e_,ABS(q_-ROUND(q_,0))*1E15,IF(AND(e_>0.001,e_<ABS(q_)),${GIVE_UP},QUOTIENT(${first},${second})))`;

/** The engine cuts a time off, so that 7:00 may become 6:59:59. */
const toSecond = (time: string): string => `ROUND(${time}*86400,0)/86400+1E-9`;

/** The engine shows 0.999 as 0.00, so it is given a number that needs no rounding. */
function asText(given: string, code: string): string {
  const value = `LET(v_,${given},IF(ISTEXT(v_),IFERROR(VALUE(v_),v_),v_))`;
  const format = /^"(.*)"$/.exec(code)?.[1] ?? "";
  if (/^([ymdhs\s,./:-]|\[h\]|AM\/PM)+$/i.test(format)) {
    const lower = code.toLowerCase().replace("am/pm", "AM/PM");
    return `LET(t_,${value},TEXT(IF(ISNUMBER(t_),${toSecond("t_")},t_),${lower}))`;
  }
  const places = format.split(";").map((part) => {
    const [found, decimals = "", percent] =
      /^[-+($€£ ]*[#,0]*0(?:\.(0+))?(%?)[)€ ]*$/.exec(part) ?? [];
    return found ? decimals.length + (percent ? 2 : 0) : -1;
  });
  if (places.includes(-1) || new Set(places).size > 1)
    throw new NotCalculable("uses TEXT with an unusual format");
  return `LET(t_,${value},TEXT(IF(ISNUMBER(t_),${rounded("ROUND", "t_", String(places[0]))},t_),${code}))`;
}

/** Nothing, if the call is right as it is. */
export function mendedCall(book: Book, { name, args }: Call): Node | undefined {
  if (name === "HYPERLINK") return args.at(-1);
  if (name === "SUBTOTAL") return subtotal(book, args);
  if (name === "ROW" || name === "COLUMN") return position(book, name, args[0]);
  if (/.IFS?$/.test(name)) return withoutUnequal(book, name, args);
  if (/^(MATCH|[HV]?LOOKUP)$/.test(name)) return inSortedPart(book, name, args);
  return undefined;
}

/** It passes over other subtotals, which the engine may have been given as plain numbers. */
function subtotal(book: Book, [kind, ...ranges]: Node[]): Node {
  const name = kind?.type === "value" && SUBTOTALS[(Number(kind.code) % 100) - 1];
  const parts = ranges.flatMap((node): Area[] => {
    if (!name || node.type !== "area") throw new NotCalculable("uses SUBTOTAL in an unusual way");
    const area = book.used(node.area);
    if (book.sheets[area.sheet]?.hidden.some((r) => r >= area.top && r <= area.bottom))
      throw new NotCalculable("uses SUBTOTAL on hidden rows");
    const inner = [...placesIn(area)].filter((at) => /SUBTOTAL\(/i.test(book.cell(at)?.f ?? ""));
    if (inner.length === 0) return [node.area];
    if (area.left < area.right) throw new NotCalculable("uses SUBTOTAL in an unusual way");
    const edges = [area.top - 1, ...inner.map(({ r }) => r), area.bottom + 1];
    return edges.slice(1).map((r, at) => ({ ...area, top: (edges[at] ?? 0) + 1, bottom: r - 1 }));
  });
  const areas = parts.filter(sizeOf).map((area): Node => ({ type: "area", area }));
  return call(name || "SUBTOTAL", ...areas);
}

/** The engine gives only the first of a range's row numbers. */
function position(book: Book, name: string, node: Node | undefined): Node | undefined {
  if (!node) return undefined;
  if (node.type !== "area") throw new NotCalculable(`gives ${name} a calculated range`);
  const { top, left, bottom, right } = node.area;
  const [first, last] = name === "ROW" ? [top, bottom] : [left, right];
  if (first === last) return undefined;
  if (last > 10 * Math.max(book.height, 1000))
    throw new NotCalculable(`gives ${name} a long range`);
  const all = Array.from({ length: last - first + 1 }, (_, step) => first + step + 1);
  return value(`{${all.join(name === "ROW" ? ";" : ",")}}`);
}

export function isExactSearch(name: string, args: Node[]): boolean {
  const isOff = (mode?: Node) =>
    mode?.type === "value"
      ? /^(0|FALSE|)$/i.test(mode.code)
      : mode?.type === "call" && mode.name === "FALSE";
  if (name === "XLOOKUP") return (!args[4] || isOff(args[4])) && !args[5];
  return isOff(args[name === "MATCH" ? 2 : 3]);
}

/** A search for the nearest value goes astray on a header, or on the empty cells below a list. */
function inSortedPart(book: Book, name: string, args: Node[]): Node | undefined {
  const [, list, third] = args;
  if (list?.type !== "area" || isExactSearch(name, args)) return undefined;
  const { area } = list;
  const [height, width] = [area.bottom - area.top + 1, area.right - area.left + 1];
  const isDown = name === "VLOOKUP" || (name !== "HLOOKUP" && height >= width);
  const keys = book.used(isDown ? { ...area, right: area.left } : { ...area, bottom: area.top });
  // A formula with no result yet may be of any kind.
  const kinds = [...placesIn(keys)].map((at) =>
    book.cell(at)?.t === "z" && book.cell(at)?.f ? "?" : (book.cell(at)?.t ?? "z"),
  );
  const last = kinds.findLastIndex((kind) => kind !== "z");
  const fits = (kind: string) =>
    kind === "?" || kind === kinds[last] || (kinds[last] === "?" && kind === "n");
  const first = kinds.findIndex(fits);
  if (last < 0 || !kinds.slice(first, last).every(fits))
    throw new NotCalculable(`uses ${name} on a list with gaps, or with both text and numbers`);
  if (first === 0 && last + 1 === (isDown ? height : width)) return undefined;

  const part = (node: Node): Node => {
    if (node.type !== "area") throw new NotCalculable(`gives ${name} an array`);
    const { top, left, bottom, right } = node.area;
    const isTall = node === list ? isDown : bottom - top >= right - left;
    const ends = isTall
      ? { top: top + first, bottom: top + last }
      : { left: left + first, right: left + last };
    return { type: "area", area: { ...node.area, ...ends } };
  };
  const found = call(
    name,
    ...args.map((arg) => (arg === list || (name === "LOOKUP" && arg === third) ? part(arg) : arg)),
  );
  return name === "MATCH" ? call("+", found, value(first)) : found;
}

/** The engine's "<>x" misses empty cells and numbers. So this takes all, less those that are x. */
function withoutUnequal(book: Book, name: string, args: Node[]): Node | undefined {
  const isCount = name.startsWith("COUNT");
  const hasTarget = !isCount && name.endsWith("S");
  const tests = hasTarget ? args.slice(1) : isCount ? args : args.slice(0, 2);
  const at = tests.findIndex(
    (node, at) => at % 2 === 1 && /^<>|^\{.*"<>/.test(startOf(book, node)),
  );
  const [range, test] = [tests[at - 1], tests[at]];
  if (!range || !test || (test.type === "value" && test.code === '"<>"')) return undefined;
  if (!isCount && !name.startsWith("SUM")) throw new NotCalculable(`uses "<>" in ${name}`);
  if (startOf(book, test)[0] === "{") throw new NotCalculable(`uses a list with "<>" in ${name}`);

  const target = (hasTarget ? args[0] : args[2]) ?? range;
  const some = (tests: Node[]) =>
    isCount ? call("COUNTIFS", ...tests) : call("SUMIFS", target, ...tests);
  const all = isCount
    ? call("*", call("ROWS", range), call("COLUMNS", range))
    : call("SUM", target);
  const others = tests.toSpliced(at - 1, 2);
  const equal = call("&", value('"="'), call("MID", test, value(3), value(255)));
  return call("-", others.length > 0 ? some(others) : all, some([...others, range, equal]));
}

/** How an argument's text begins, as far as that is known before it is calculated. */
export function startOf(book: Book, node: Node | undefined): string {
  if (node?.type === "value") return node.code.replace(/^"/, "");
  const cell = node?.type === "area" && sizeOf(node.area) === 1 && book.cell(cornerOf(node.area));
  if (cell) return cell.f ? "" : String(cell.v);
  if (node?.type !== "call" || node.name !== "&") return "";
  const left = startOf(book, node.args[0]);
  return /^<"?$/.test(left) ? `<${startOf(book, node.args[1])}` : left;
}
