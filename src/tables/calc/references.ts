// Which cells a formula means, also through names, Excel tables and spans of sheets.
import { messageOf } from "../../base/failure";
import type { ExcelTable } from "../xlsx-tables";
import { type Area, type Book, holds, type Place, sizeOf } from "./book";
import { type Node, parse } from "./parse";
import { boundsOf, MAX_COLUMNS, MAX_ROWS, type Token, tokensOf, unquoted } from "./tokens";

/** These reach cells that the formula does not spell out. */
const READS_ANYTHING = /^(:|INDIRECT|OFFSET|GETPIVOTDATA|ANCHORARRAY|TABLE)$/;
/** These ask where their argument is, and not what it holds. */
const READS_NOTHING = /^(ROW|COLUMN)S?$/;
const MAX_NAMES_FOLLOWED = 200;

const unknown = (why: string, readsAnything = true): Node => ({
  type: "unknown",
  why,
  readsAnything,
});

/** Throws a `SyntaxError`, and whatever `onMissing` throws for a sheet, name or column that is not there. */
export function meaningOf(
  book: Book,
  formula: string,
  home: Place,
  onMissing = (what: string): Node => unknown(`refers to ${what}, which is not there`),
): Node {
  const { names, tables } = book.workbook;
  const named = (name: string) => names.filter((each) => same(each.name, name));
  // A name such as Rate does not hide the function RATE.
  const isOwnFunction = (name: string) =>
    named(name).some(({ formula }) => /LAMBDA\(/i.test(formula));
  let followed = 0;

  function reference({ kind, text, sheet: prefix }: Token): Node {
    const given = prefix === undefined ? undefined : unquoted(prefix);
    if (given?.includes("[")) return unknown("refers to another file", false);
    const [first = home.sheet, last = first] =
      given?.split(":").map((name) => book.sheetNamed(name)) ?? [];
    if (first < 0 || last < 0) return onMissing(`the sheet ${prefix}`);
    const bounds = kind === "cells" && boundsOf(text);
    if (!bounds) return (kind === "name" && definedName(text, first)) || partOfTable(text);
    const areas = Array.from({ length: Math.abs(last - first) + 1 }, (_, step): Node => {
      const area = { ...bounds, sheet: Math.min(first, last) + step };
      return { type: "area", area, cells: text };
    });
    return (areas.length === 1 && areas[0]) || { type: "call", name: "SHEETS!", args: areas };
  }

  function definedName(name: string, sheet: number): Node | undefined {
    const all = named(name);
    const found =
      all.find((each) => each.sheet === sheet) ?? all.find((each) => each.sheet === undefined);
    if (!found) return undefined;
    // A name without "$" means other cells from each place.
    const moves = ({ kind, text }: Token) =>
      kind === "cells" && !/^(:?\$([A-Z]+|\d+))+$/i.test(text);
    if (++followed > MAX_NAMES_FOLLOWED || tokensOf(found.formula).some(moves))
      return unknown(`uses the name ${name}`);
    try {
      return parse(found.formula, { reference, call });
    } catch {
      return unknown(`uses the name ${name}`);
    }
  }

  function partOfTable(text: string): Node {
    const [, name = "", inside = ""] = /^([^[]*)(?:\[(.*)\])?$/s.exec(text) ?? [];
    const table = name ? tables.find((each) => same(each.name, name)) : tableAt(book, home);
    const area = table && areaOf(table, inside, home);
    return area ? { type: "area", area } : onMissing(text);
  }

  function call(name: string, given: Node[]): Node {
    const isSpan = (node: Node) => node.type === "call" && node.name === "SHEETS!";
    const takesSpans = /^(SUM|AVERAGE|COUNTA?|MIN|MAX|PRODUCT)$/.test(name);
    const args = given.flatMap((arg) =>
      takesSpans && isSpan(arg) && "args" in arg ? arg.args : arg,
    );
    const [first, , third] = args;
    // The range to add is as large as the range to test, however it is written.
    if (/^(SUM|AVERAGE)IF$/.test(name) && first?.type === "area" && third?.type === "area") {
      const area = moved(first.area, third.area);
      if (area && sizeOf(area) !== sizeOf(third.area)) args[2] = { type: "area", area };
    }
    const fixed = name === "OFFSET" && fixedOffset(args);
    if (fixed) return { type: "area", area: fixed };
    if (READS_ANYTHING.test(name) || isOwnFunction(name))
      return unknown(name === ":" ? "has a range with a calculated end" : `uses ${name}`);
    return { type: "call", name, args };
  }

  return parse(formula, { reference, call });
}

/** For a formula of the file's, which may be in a form that is not known here. */
export function meaningOrUnknown(book: Book, formula: string, home: Place): Node {
  try {
    return meaningOf(book, formula, home);
  } catch (error) {
    return unknown(`could not be read (${messageOf(error)})`);
  }
}

/** Nothing, if it may read any cell. */
export function areasReadBy(root: Node): Area[] | undefined {
  const areas: Area[] = [];
  for (let waiting = [root], node = waiting.pop(); node; node = waiting.pop()) {
    if (node.type === "unknown" && node.readsAnything) return undefined;
    if (node.type === "area") areas.push(node.area);
    if (node.type === "call" && !(READS_NOTHING.test(node.name) && node.args[0]?.type === "area"))
      waiting.push(...node.args);
  }
  return areas;
}

export const tableAt = (book: Book, place: Place): ExcelTable | undefined =>
  book.workbook.tables.find(({ area }) => area.sheet === place.sheet && holds(area, place));

const same = (one: string, other: string): boolean => one.toLowerCase() === other.toLowerCase();

/** An area of one's shape at the other's corner. */
function moved(shape: Area, { sheet, top, left }: Area): Area | undefined {
  const [bottom, right] = [top + shape.bottom - shape.top, left + shape.right - shape.left];
  return bottom < MAX_ROWS && right < MAX_COLUMNS ? { sheet, top, left, bottom, right } : undefined;
}

/** The cells that OFFSET gives, if all its steps are plain numbers. */
function fixedOffset([from, ...rest]: Node[]): Area | undefined {
  const numbers = rest.map((node) =>
    node.type === "value" && node.code ? Number(node.code) : NaN,
  );
  if (from?.type !== "area" || numbers.length < 2 || !numbers.every(Number.isInteger))
    return undefined;
  const { sheet, top, left, bottom, right } = from.area;
  const [down = 0, across = 0, height = bottom - top + 1, width = right - left + 1] = numbers;
  if (Math.min(top + down, left + across, height - 1, width - 1) < 0) return undefined;
  const shape = { sheet, top: 1, left: 1, bottom: height, right: width };
  return moved(shape, { ...from.area, top: top + down, left: left + across });
}

/** `inside` is such as `Qty`, `@Qty` or `[#This Row],[Qty]:[Price]`. */
function areaOf(table: ExcelTable, inside: string, home: Place): Area | undefined {
  const { sheet, top, left, bottom, right } = table.area;
  const body = [top + table.headerRows, bottom - table.totalRows];
  const parts: Record<string, number[] | undefined> = {
    "#all": [top, bottom],
    "#data": body,
    "#headers": table.headerRows ? [top] : undefined,
    "#totals": table.totalRows ? [bottom] : undefined,
    "#this row": home.r >= (body[0] ?? 0) && home.r <= (body[1] ?? 0) ? [home.r] : undefined,
  };
  const items = itemsOf(inside);
  const rows = items
    .filter((item) => item[0] === "#")
    .flatMap((item) => parts[item.toLowerCase()] ?? -1);
  const columns = items
    .filter((item) => item[0] !== "#")
    .map((item) => table.columns.findIndex((name) => same(name, item.replace(/'(.)/g, "$1"))));
  if (rows.includes(-1) || columns.includes(-1)) return undefined;
  if (rows.length === 0) rows.push(...body);
  if (columns.length === 0) columns.push(0, right - left);
  return {
    sheet,
    top: Math.min(...rows),
    bottom: Math.max(...rows),
    left: left + Math.min(...columns),
    right: left + Math.max(...columns),
  };
}

function itemsOf(inside: string): string[] {
  if (inside[0] === "@") return ["#This Row", ...itemsOf(inside.slice(1))];
  if (!/^\s*\[/.test(inside)) return inside ? [inside] : [];
  return Array.from(inside.matchAll(/\[((?:'.|[^\]'])*)\]/gs), ([, item = ""]) => item);
}

/** The cells that a chart or a pivot table draws on. Nothing, if they are not known. */
export function areasOf(book: Book, reference: string): Area[] | undefined {
  // A chart writes several as (A1,A3), and a name of the workbook's as [0]!Name.
  const formula = `LIST(${reference.replace(/^\((.*)\)$/s, "$1").replaceAll("[0]!", "")})`;
  return areasReadBy(meaningOrUnknown(book, formula, { sheet: 0, r: 0, c: 0 }));
}
