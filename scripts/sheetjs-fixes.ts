// Where SheetJS misreads a workbook, and has no option that helps. Its version is pinned, and the
// build fails if a place is not found. src/tables/read-workbook.test.ts has a case for each.
import type { Plugin } from "vite";

type Fix = [find: string, replacement: string];

const before = (find: string, added: string): Fix => [find, `${added} ${find}`];

const TEXT: Fix[] = [
  // openpyxl writes an emoji as &#128512;.
  ["encodings[$$]||String.fromCharCode(", "encodings[$$]||String.fromCodePoint("],
  // A return that was escaped is part of the text. Only a literal one is a line ending.
  [
    "var out = raw_unescapexml(text);",
    'return raw_unescapexml(String(text).replace(/\\r\\n/g, "\\n"));',
  ],
  // A formula's text was unescaped twice, once before it was decoded.
  ["p.v=unescapexml(cref[1]);", "p.v = cref[1];"],
  // Tags are found by pattern, so CDATA must not hold what looks like one.
  [
    "if(data.content && data.type) return cc2str(data.content, true);",
    `if(data.content && data.type) return cc2str(data.content, true).replace(/<!\\[CDATA\\[([^]*?)(?:\\]\\]>|$)/g,
      (_, text) => text.replace(/[&<>]/g, (mark) => "&#" + mark.charCodeAt(0) + ";"));`,
  ],
];

const CELLS: Fix[] = [
  // `w` keeps a value as it was stored: all the digits of a long number, or an error of a new kind.
  before("/* 18.18.11 t ST_CellType */", "p.w = p.v;"),
  ["if(!opts || opts.cellText !== false) p.w = p.v;", ""],
  // Some formats have only a number, such as the dates of Chinese and Japanese Excel.
  ["if(opts.cellNF) p.z = table_fmt[fmtid];", "p.z = table_fmt[fmtid] ?? SSFImplicit[fmtid];"],
  [
    "p.z == null) p.z = table_fmt[fmtid];",
    "p.z == null) p.z = table_fmt[fmtid] ?? SSFImplicit[fmtid];",
  ],
  // The code page of an Excel 95 file.
  before("wb.Sheets=Sheets;", "wb.opts.biff = opts.biff; wb.opts.codepage = opts.codepage;"),
  // Hidden rows, without the cost of all styles.
  ["if(opts && opts.cellStyles) {\n\t\t\trowobj", "if(tag.hidden) {\n\t\t\trowobj"],
  before(
    "rowpeat = +rowtag[",
    "if(rowtag.visibility && rowtag.visibility != 'visible') rowinfo[R] = { hidden: true };",
  ),
  // In a shared formula, the sheet 'Q1' was moved as if it were a cell, and the column B:B was not.
  ["return shift_formula_str(f, delta);", "return shifted(f, delta.r, delta.c);"],
  before(
    "function shift_formula_xlsx(",
    "var shifted; export const set_shift = (to) => { shifted = to; };",
  ),
  // A formula with a type and no result was "" or false. A what-if table was plain numbers.
  before(
    "if(tag.t == null && p.v === undefined) {",
    `if(d.includes('t="dataTable"')) { p.f = "TABLE()"; p.F = d.match(refregex)?.[1] ?? tag.r; arrayf.push([safe_decode_range(p.F), p.F]); }
    if(p.f && !/<(\\w+:)?(v|is)[ >\\/]/.test(d)) tag.t = null;`,
  ),
  // A length of time in .ods lost its fraction and its sign.
  ["sec += mt * parseInt(m[i], 10);", 'sec += mt * parseFloat(m[i]) * (s[0] == "-" ? -1 : 1);'],
];

const DAMAGE: Fix[] = [
  // A sheet that failed was left out, and one that was cut short was empty.
  [
    "opts, wb, comments);\n\t} catch(e) {",
    'opts, wb, comments);\n\t} catch(e) { sheets[sheet] ??= { "!error": e };',
  ],
  before(
    "/* 18.3.1.99 worksheet CT_Worksheet */",
    'if(!/<\\/(\\w+:)?worksheet>/.test(data.slice(-1000))) throw new Error("its XML is cut short");',
  ),
  before(
    "p.v = sstr.t;\n\t\t\t\t\t\tp.r",
    'if(!sstr) throw new Error("the text of " + tag.r + " is missing");',
  ),
  before(
    'if(!s["!data"][_r.r]) s["!data"][_r.r] = [];\n\t\t\t\ts["!data"][_r.r][_r.c] = p;',
    'if(!(_r.r >= 0 && _r.r < 2 ** 24 && _r.c >= 0 && _r.c < 2 ** 14)) throw new Error(String(tag.r).slice(0, 40) + " names no place in a sheet");',
  ),
  // A few bytes of .ods can repeat a cell until no memory is left.
  before(
    "for(var rpt = 0; rpt < rowpeat; ++rpt) {",
    `if((cellCount += rowpeat * (ctag['number-columns-repeated'] || 1)) > 2e7) throw new Error("it repeats too many cells");`,
  ),
  before("var isstub = false, intable = false;", "var cellCount = 0;"),
];

export function sheetjsFixes(): Plugin {
  return {
    name: "sheetjs-fixes",
    transform: {
      filter: { id: /@e965\/xlsx\/xlsx\.mjs/ },
      handler(source) {
        let code = source.replaceAll("\r\n", "\n");
        for (const [find, replacement] of [...TEXT, ...CELLS, ...DAMAGE]) {
          const parts = code.split(find);
          if (parts.length !== 2) this.error(`SheetJS has ${parts.length - 1} of ${find}`);
          code = parts.join(replacement);
        }
        // It prints a line for each format or formula that it does not know, and needs none of them.
        return { code: `const console = { log() {}, error() {} }; ${code}`, map: null };
      },
    },
  };
}
