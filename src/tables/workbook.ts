// Opens a workbook of any kind with SheetJS, as scripts/sheetjs-fixes.ts has mended it.
import {
  type CellObject,
  CFB,
  parse_zip,
  read,
  set_shift,
  type WorkBook,
  type WorkSheet,
} from "@e965/xlsx";
import { messageOf } from "../base/failure";
import { kindOfBytes } from "../workspace/file-kinds";
import { MEGABYTE } from "../workspace/files";
import { zipEntries } from "../workspace/transfer/read-zip";
import { shifted } from "./calc/tokens";
import { badTable, TableFailure } from "./table";
import { BOOK, DOUBTS_MARK, EXACT_TYPES_MARK, Parts } from "./xlsx-parts";
import { markIfEmptied, type Pivot, pivotsIn } from "./xlsx-pivots";
import { type ExcelTable, tablesIn } from "./xlsx-tables";

declare module "@e965/xlsx" {
  /** Reads parts that are already unpacked. */
  export function parse_zip(zip: unknown, options: ParsingOptions): WorkBook;
  /** Gives it the function that copies a shared formula to its other cells. */
  export function set_shift(shift: typeof shifted): void;
}

set_shift(shifted);

const MAX_UNPACKED_MEGABYTES = 500;
const HOLDS_CELLS = /\.(xml|rels|bin)$/i;

/** It claims to be two versions of Excel at once. */
const EXCELJS = /rupBuild="9303".*calcId="171027"/s;

/** It stores 0 for each formula whose result it was not given. */
const XLSXWRITER = "124519";

const READING = {
  dense: true,
  cellNF: true,
  cellText: false,
  cellHTML: false,
  // A formula with no result is a stub.
  sheetStubs: true,
  // Writers get a sheet's stated size wrong.
  nodim: true,
  // The cells of a web page are typed as a CSV's are.
  raw: true,
};

/** The code pages that are not named windows-N. */
const CODE_PAGES: Record<number, string> = {
  367: "windows-1252",
  866: "ibm866",
  932: "shift_jis",
  936: "gbk",
  949: "euc-kr",
  950: "big5",
  10000: "macintosh",
  32768: "macintosh",
  32769: "windows-1252",
};

export type Cell = CellObject;

export interface Workbook {
  /** In the order of the tabs. */
  sheets: { name: string; isHidden: boolean }[];
  /** Defined names, and the cells that each stands for. */
  names: { name: string; formula: string; sheet?: number }[];
  tables: ExcelTable[];
  pivots: Pivot[];
  /** What a day's number counts from. */
  calendar: "excel" | "1904" | "ods";
  /** Excel's "precision as displayed". */
  roundsAsShown: boolean;
  /** Its writer is a library that changes cells, and leaves the results of formulas as they were. */
  keepsOldResults: boolean;
  /** See `DOUBTS_MARK`. Each is the `keyOf` a place. */
  doubted: Set<number>;
  /** An .xlsx has them. */
  parts?: Parts;
  /** Throws if the sheet is damaged. Rows and cells may be missing. A formula with no result has the type "z". */
  read(index: number): { rows: Cell[][]; merged?: WorkSheet["!merges"]; hidden: number[] };
  /** Whether `writeTable` made the sheet. */
  isExact(index: number): boolean;
}

/** Text is a web page with tables, or Excel's old XML. */
export async function openWorkbook(file: Uint8Array | string): Promise<Workbook> {
  const isText = typeof file === "string";
  if (!isText && kindOfBytes(file) === "zip") return openParts(await unpack(file, HOLDS_CELLS));
  return workbookOf(
    parsed(() =>
      read(isText ? file.trim() : file, { ...READING, type: isText ? "string" : "array" }),
    ),
    () => false,
  );
}

export function openParts(parts: Parts): Workbook {
  function only(sheets: number[]): WorkBook {
    const zip = CFB.utils.cfb_new();
    // SheetJS keeps its place on the array, so each parse gets a new view of it.
    for (const [path, bytes] of parts.files)
      CFB.utils.cfb_add(zip, path, bytes.subarray(), { unsafe: true });
    return parsed(() => parse_zip(zip, { ...READING, sheets }));
  }
  const isExact = (index: number) =>
    [BOOK, parts.sheetPaths()[index]].some((path) => parts.endsWith(path, EXACT_TYPES_MARK));
  const workbook = workbookOf(only([]), isExact, (index) => only([index]));
  if (!parts.files.has(BOOK)) return workbook;
  const xml = parts.text(BOOK);
  const pivots = pivotsIn(parts);
  return {
    ...workbook,
    read(index) {
      const sheet = workbook.read(index);
      for (const pivot of pivots) if (pivot.area.sheet === index) markIfEmptied(sheet.rows, pivot);
      return sheet;
    },
    parts,
    pivots,
    tables: tablesIn(parts),
    roundsAsShown: /\sfullPrecision="(0|false)"/.test(xml),
    keepsOldResults: EXCELJS.test(xml) || parts.text("docProps/app.xml").includes(">SheetJS<"),
    doubted: new Set(DOUBTS_MARK.exec(xml)?.[1]?.split(" ").map(Number)),
  };
}

/** SheetJS does not look at checksums, and unpacks without a limit. */
export async function unpack(bytes: Uint8Array, wanted = /./): Promise<Parts> {
  const files = new Map<string, Uint8Array>();
  try {
    const entries = await zipEntries(bytes, {}, (_, size) => {
      if (size <= MAX_UNPACKED_MEGABYTES * MEGABYTE) return;
      throw badTable(`It unpacks to over ${MAX_UNPACKED_MEGABYTES} MB. Save the sheet as CSV.`);
    });
    for (const { path, problem, read } of entries.filter(({ path }) => wanted.test(path))) {
      if (problem) throw new Error(problem);
      files.set(path.replaceAll("\\", "/"), await read());
    }
  } catch (error) {
    if (error instanceof TableFailure) throw error;
    throw unreadable(Object(error).cause ?? error);
  }
  return new Parts(files);
}

function parsed(parse: () => WorkBook): WorkBook {
  try {
    return parse();
  } catch (error) {
    throw unreadable(error);
  }
}

const unreadable = (error: unknown): TableFailure =>
  badTable(
    /password|encrypt/i.test(messageOf(error))
      ? "It is encrypted with a password. Save a copy without one."
      : `It is damaged, cut short or not a workbook (${messageOf(error)}). Save it again as .xlsx.`,
  );

/** What SheetJS gives beyond its declared types. */
interface Book extends WorkBook {
  Workbook?: WorkBook["Workbook"] & { CalcPr?: { fullCalcOnLoad?: string; calcId?: string } };
  opts?: { biff?: number; codepage?: number };
}

/** A zip's sheets are parsed one at a time, by `load`. */
function workbookOf(
  book: Book,
  isExact: Workbook["isExact"],
  load = (_: number) => book,
): Workbook {
  const { Sheets = [], Names = [], WBProps, CalcPr } = book.Workbook ?? {};
  const decode = decoderFor(book);
  if (book.SheetNames.some((name) => String(name).includes("\0")))
    throw unreadable("its list of sheets is garbled");
  return {
    sheets: book.SheetNames.map((name, index) => ({
      name: decode?.(String(name)) ?? String(name),
      isHidden: Boolean(Sheets[index]?.Hidden),
    })),
    names: Names.map(({ Name, Ref, Sheet }) => ({
      name: String(Name),
      formula: String(Ref),
      sheet: Sheet,
    })),
    tables: [],
    pivots: [],
    calendar: WBProps?.date1904 ? "1904" : book.bookType === "ods" ? "ods" : "excel",
    roundsAsShown: false,
    keepsOldResults: false,
    doubted: new Set(),
    isExact,
    read(index) {
      const name = book.SheetNames[index] ?? "";
      const { Sheets } = Object.hasOwn(book.Sheets, name) ? book : load(index);
      const sheet = Sheets[name];
      if (!sheet || sheet["!error"]) throw sheet?.["!error"] ?? new Error("its cells are missing");
      // A chart's sheet has a copy of the figures that it draws.
      const rows: Cell[][] = (sheet["!type"] !== "chart" && sheet["!data"]) || [];
      if (decode)
        for (const cell of rows.flat()) if (cell.t === "s") cell.v = decode(String(cell.v));
      if (/1|true/.test(CalcPr?.fullCalcOnLoad ?? "")) clearZeros(rows, CalcPr?.calcId);
      const hidden = sheet["!rows"]?.flatMap((row, r) => (row?.hidden ? r : [])) ?? [];
      return { rows, merged: sheet["!merges"], hidden };
    },
  };
}

/** Some writers store 0 for every formula, and ask that they be calculated when the file opens. */
function clearZeros(rows: Cell[][], writer?: string): void {
  const hasResult = ({ f, t, v }: Cell) => f && t !== "z" && v !== 0;
  const isMixed = rows.some((row) => row.some(hasResult));
  if (isMixed && writer !== XLSXWRITER) return;
  for (const cell of rows.flat())
    if (isMixed ? cell.f && cell.v === 0 : cell.f || cell.F) cell.t = "z";
}

/** Before Excel 97, text is in the code page that the file names. SheetJS gives its bytes. */
function decoderFor({ opts: { biff = 8, codepage = 1252 } = {} }: Book) {
  if (biff >= 8 || codepage === 1200) return undefined;
  return (text: string): string =>
    /^[\0-\x7f]*$/.test(text)
      ? text
      : new TextDecoder(CODE_PAGES[codepage] ?? `windows-${codepage}`).decode(
          Uint8Array.from(text, (byte) => byte.charCodeAt(0)),
        );
}
