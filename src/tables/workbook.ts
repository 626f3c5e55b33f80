// What read-excel-file does not tell about a workbook, or must be spared.
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { messageOf } from "../base/failure";
import { spellOut } from "./cell-formats";
import { checkCellCount } from "./layout";
import { badTable, type Note, TableFailure } from "./table";
import { attribute, tags } from "./xml";

/** `writeTable` leaves this in a workbook, whose text is then known not to be mistyped numbers or dates. */
export const EXACT_TYPES_MARK = "<!-- Cell types are exact. -->";

const MAX_UNPACKED_MEGABYTES = 500;
/** A row or a cell with its place, whose two parts are missing if it is not one that a sheet has. */
const PLACED =
  /<(?:\w+:)?(row|c)(?=\s)[^<>]*?\sr\s*=\s*["'](?:([A-Z]{0,3})(\d{1,7})["'])?[^<>]*>(?:<\/)?/g;
const UNCOMPUTED =
  /<c r="(\w+)"(?![^<>]*t="str")[^<>]*><f[^<>]*>(?:[^<]*<\/f>)?(?:<v ?\/>|<v><\/v>)?<\/c>/;

export interface Workbook {
  isExact: boolean;
  /** In the order of the tabs. */
  sheets: { isHidden: boolean; path?: string }[];
  /** A workbook for the library, with the cells of one sheet or of none. */
  pack(sheet?: { path?: string; notes: Note[] }): ArrayBuffer;
}

export function openWorkbook(bytes: Uint8Array): Workbook {
  const parts = unpack(bytes);
  const textAt = (path: string) => strFromU8(parts[path] ?? new Uint8Array());
  const index = textAt("xl/workbook.xml");
  const relations = tags(textAt("xl/_rels/workbook.xml.rels"), "Relationship");
  const targets = new Map(relations.map((tag) => [attribute(tag, "Id"), attribute(tag, "Target")]));
  const sheets = tags(index, "sheet").map((tag) => ({
    isHidden: /hidden/i.test(attribute(tag, "state") ?? ""),
    path: targets.get(attribute(tag, "\\w+:id"))?.replace(/^(\/xl\/)?/, "xl/"),
  }));
  const sheetPaths = new Set(sheets.map(({ path }) => path));
  const shared = Object.entries(parts).filter(([path]) => !sheetPaths.has(path));

  function pack(sheet?: { path?: string; notes: Note[] }): ArrayBuffer {
    const files = Object.fromEntries(shared);
    if (sheet?.path) {
      const xml = prepare(textAt(sheet.path), sheet.notes);
      files[sheet.path] = strToU8(spellOut(xml, textAt("xl/styles.xml")));
    }
    // Given packed parts, the library starts workers of its own, and hangs where a page forbids them.
    return zipSync(files, { level: 0 }).buffer as ArrayBuffer;
  }
  return { isExact: index.includes(EXACT_TYPES_MARK), sheets, pack };
}

function prepare(xml: string, notes: Note[]): string {
  if (!/<\/(\w+:)?(work|chart|dialog)sheet>\s*$/.test(xml.slice(-1000))) {
    throw new Error("its XML is missing or cut short");
  }
  checkExtent(xml);

  const formula = UNCOMPUTED.exec(xml)?.[1];
  if (formula) {
    notes.push({
      text: `Formulas with no stored result, as in ${formula}, are empty. A spreadsheet stores results when it saves.`,
    });
  }
  const merged = /<mergeCell ref="([\w:]+)"/.exec(xml)?.[1];
  if (merged)
    notes.push({ text: `Of merged cells, such as ${merged}, only the first has the value.` });
  const hidden = /<row r="(\d+)"[^<>]* hidden="(?:1|true)"/.exec(xml)?.[1];
  if (hidden)
    notes.push({
      text: `Rows that are hidden or filtered out, such as row ${hidden}, are read too.`,
    });
  // The library would make an error such as #DIV/0! empty, and say nothing.
  return xml.replace(/ t="e"(?=[^<>]*>)/g, ' t="str"');
}

/** The library fills the whole rectangle, and makes every row up to the last. */
function checkExtent(xml: string): void {
  let [current, rows, last] = [0, 0, ""];
  for (const [tag, kind, column = "", row] of xml.matchAll(PLACED)) {
    if (!row) throw new Error(`${tag.slice(0, 40)} names no place in a sheet`);
    if (kind === "row") current = Number(row);
    else if (!tag.endsWith("/>") && !tag.endsWith("</")) {
      rows = Math.max(rows, current, Number(row));
      if ((column.length - last.length || Number(column > last)) > 0) last = column;
    }
  }
  checkCellCount(
    rows,
    [...last].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0),
  );
}

function unpack(bytes: Uint8Array): Record<string, Uint8Array> {
  // Both are compound files, not zips.
  if (bytes[0] === 0xd0 && bytes[1] === 0xcf) {
    throw badTable(
      "It is encrypted with a password, or is an old .xls workbook. Save a copy as .xlsx with no password.",
    );
  }
  let size = 0;
  try {
    return unzipSync(bytes, {
      filter({ name, originalSize }) {
        if (!/\.(xml|rels)$/.test(name)) return false;
        size += originalSize;
        if (size <= MAX_UNPACKED_MEGABYTES * 2 ** 20) return true;
        throw badTable(`It unpacks to over ${MAX_UNPACKED_MEGABYTES} MB. Save the sheet as CSV.`);
      },
    });
  } catch (error) {
    if (error instanceof TableFailure) throw error;
    throw badTable(
      `It is damaged, cut short or not a workbook (${messageOf(error)}). Save it again as .xlsx.`,
      { label: "Read it as CSV", options: { format: "csv" } },
    );
  }
}
