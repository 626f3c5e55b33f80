// Writes a formula for IronCalc in the forms that it gets right, or says why there is none.
// Given an array, many of its functions take the first value in silence, so here each is mapped.
import { type Area, areaAt, type Book, type Formula, sizeOf } from "./book";
import { argumentsOf } from "./functions";
import {
  GIVE_UP,
  lastDifference,
  mendedCall,
  mendedCode,
  NotCalculable,
  withExcelDigits,
} from "./mends";
import type { Node } from "./parse";
import { MAX_COLUMNS, MAX_ROWS, spelled } from "./tokens";

/** The engine's stack is small. */
const MAX_DEPTH = 100;
/** These count the empty cells of a whole column, or may point to one. */
const NEEDS_WHOLE = /^(COUNTIFS?|COUNTBLANK|ROWS|COLUMNS|INDEX)$/;
const USES_CALENDAR =
  /^(DATE.*|DAY|DAYS360|EDATE|EOMONTH|.*WEEK.*|MONTH|NOW|TEXT|TODAY|.*WORKDAYS?|YEAR.*)$/;

export const sheetName = (sheet: number): string => `Sheet_${sheet}`;

/**
 * What becomes of a range where one value is wanted. An array formula takes each cell in turn, and
 * another takes the cell in its own row or column. Inside SUM and its like, programs disagree.
 */
type Mode = "each" | "own" | "unclear";

interface Piece {
  code: string;
  shape: "one" | "range" | "array";
}

/** Throws `NotCalculable`. */
export function translate(book: Book, root: Node, home: Formula): string {
  let [depth, variables] = [0, 0];
  /** How many empty cells to keep of a whole column, and whether one was calculated with. */
  let [spare, usesWhole] = [0, false];

  function piece(node: Node, mode: Mode, isWhole = false): Piece {
    if (node.type === "unknown") throw new NotCalculable(node.why);
    if (node.type === "value")
      return { code: node.code, shape: node.code[0] === "{" ? "array" : "one" };
    if (node.type === "area") return reference(node.area, isWhole, node.cells);
    if (++depth > MAX_DEPTH) throw new NotCalculable("is too long");
    const mended = mendedCall(book, node);
    const result = mended ? piece(mended, mode) : call(node.name, node.args, mode);
    depth--;
    return result;
  }

  /** The engine would visit each of a column's million cells. */
  function reference(whole: Area, isWhole: boolean, cells?: string): Piece {
    const area = { ...whole };
    if (!isWhole && area.bottom - area.top + 1 === MAX_ROWS) area.bottom = book.height - 1 + spare;
    if (!isWhole && area.right - area.left + 1 === MAX_COLUMNS) area.right = book.width - 1 + spare;
    const shape = sizeOf(whole) === 1 ? "one" : "range";
    const isSame = cells && sizeOf(area) === sizeOf(whole);
    const fixed = () => spelled(area).replace(/[A-Z]+|\d+/g, "$$$&");
    const text = isSame ? cells.toUpperCase() : shape === "one" ? spelled(area) : fixed();
    return { code: `${sheetName(area.sheet)}!${text}`, shape };
  }

  function value(node: Node, mode: Mode): Piece {
    const whole = piece(node, mode);
    usesWhole ||= mode === "each" && node.type === "area" && sizeOf(node.area) >= MAX_COLUMNS;
    if (whole.shape !== "range" || mode === "each") return whole;
    const own = mode === "own" && node.type === "area" && ownCell(node.area, home);
    if (own) return reference(own, false);
    throw new NotCalculable("has a range where one value belongs, and is not an array formula");
  }

  function call(name: string, args: Node[], mode: Mode): Piece {
    const kinds = argumentsOf(name, args.length);
    if (!kinds && kinds !== "")
      throw new NotCalculable(`uses ${name.replace("SHEETS!", "a span of sheets")}`);
    if (book.workbook.calendar === "1904" && USES_CALENDAR.test(name))
      throw new NotCalculable(`uses ${name} with dates that count from 1904`);

    // Outside an array formula, IF takes one value even within SUMPRODUCT.
    const own = mode === "each" && !home.isArray && /^(IF|CHOOSE)/.test(name) ? "unclear" : mode;
    const mapped: [variable: string, code: string][] = [];
    const pieces = args.map((arg, at) =>
      /[VT]/.test(kinds[at] ?? "")
        ? value(arg, own)
        : piece(
            arg,
            kinds[at] === "F" || mode === "each" ? "each" : "unclear",
            NEEDS_WHOLE.test(name),
          ),
    );
    const codes = pieces.map(({ code, shape }, at) => {
      const kind = kinds[at] ?? "";
      const isList = name.endsWith("LOOKUP") && name !== "XLOOKUP" && code[0] === "{";
      if (kind === "R" && shape === "array" && !isList)
        throw new NotCalculable(`gives ${name} an array`);
      const isMapped = /[VT]/.test(kind) && shape !== "one" && !/^[-+*/^=<>]/.test(name);
      const given = isMapped ? `each_${++variables}` : code;
      if (isMapped) mapped.push([given, code]);
      const isText =
        kind === "T" || (/^(CONCAT|TEXTJOIN)$/.test(name) && kind === "A" && shape === "one");
      return isText ? withExcelDigits(given) : given;
    });
    const isLast = depth === 1 && name === "-" && pieces.every(({ shape }) => shape === "one");
    const code = isLast ? lastDifference(codes[0] ?? "", codes[1] ?? "") : mendedCode(name, codes);
    if (mapped.length === 0) return { code, shape: shapeOf(name, args, pieces) };
    if (/^(IF|IFS|CHOOSE|SWITCH)$/.test(name) && pieces[0]?.shape === "one")
      throw new NotCalculable(`uses ${name} to choose a range`);
    if (/^(INDEX|[HVX]LOOKUP)$/.test(name)) throw new NotCalculable(`gives ${name} an array`);
    const [names, arrays] = [mapped.map(([name]) => name), mapped.map(([, code]) => code)];
    return { code: `MAP(${arrays},LAMBDA(${names},${code}))`, shape: "array" };
  }

  const write = (): Piece => value(root, home.isArray ? "each" : "own");
  let { code, shape } = write();
  if (shape !== "one" || sizeOf(home.fills) > 1) throw new NotCalculable("gives several values");
  if (usesWhole) {
    // If one more empty cell changes the result, so would the million that were left out.
    spare = 1;
    code = `LET(w_,${code},IF(w_=${write().code},w_,${GIVE_UP}))`;
  }
  // Without "@", the engine looks for a spill after each formula, which is slow. IF makes a reference a value.
  return `=@IF(TRUE,${code})`;
}

function ownCell({ sheet, top, left, bottom, right }: Area, { r, c }: Formula): Area | undefined {
  if (left === right && r >= top && r <= bottom) return areaAt({ sheet, r, c: left });
  if (top === bottom && c >= left && c <= right) return areaAt({ sheet, r: top, c });
  return undefined;
}

function shapeOf(name: string, args: Node[], pieces: Piece[]): Piece["shape"] {
  if (/^\W/.test(name)) return pieces.every(({ shape }) => shape === "one") ? "one" : "array";
  const isBlock = (node?: Node) =>
    node?.type === "area" && node.area.top < node.area.bottom && node.area.left < node.area.right;
  if (name === "XLOOKUP") return isBlock(args[2]) ? "range" : "one";
  if (name !== "INDEX") return "one";
  const [from, ...indexes] = pieces;
  const isAll = indexes.map(({ code }) => /^0?$/.test(code));
  const isMany = isBlock(args[0]) ? isAll.includes(true) || isAll.length < 2 : isAll[0];
  return isMany && from ? from.shape : "one";
}

/** Whether a new formula means what it says only as an array formula, as SUM(B2:B9*C2:C9) does. */
export function needsArray(node: Node, isForced = false): boolean {
  if (node.type !== "call") return false;
  const kinds = argumentsOf(node.name, node.args.length) || "";
  const isEach = isForced && !/^(IF|CHOOSE)/.test(node.name);
  return node.args.some((arg, at) => {
    const isRange = arg.type === "area" && sizeOf(arg.area) > 1;
    if (isRange) return !isEach && /[VT]/.test(kinds[at] ?? "");
    return needsArray(arg, isEach || kinds[at] === "F");
  });
}
