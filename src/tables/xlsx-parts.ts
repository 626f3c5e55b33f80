// The files inside an .xlsx. A part that is not changed keeps its bytes.
import { strFromU8, strToU8, zipSync } from "fflate";
import { attribute, tags } from "./xml";

/** Ends a sheet that `writeTable` made, whose text is then known not to be mistyped numbers or dates.
 * At the end of the workbook's own part, it speaks for every sheet. */
export const EXACT_TYPES_MARK = "<!-- Cell types are exact. -->";

/** In the workbook's own part, it lists the formulas that were found to be calculated wrongly here.
 * A spreadsheet drops it as it stores their results. */
export const DOUBTS_MARK = /<!-- Left for a spreadsheet: ([\d ]*) -->/;

export const LINK = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
export const NAMESPACES = `xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:r="${LINK}"`;

export const BOOK = "xl/workbook.xml";
export const BOOK_LINKS = "xl/_rels/workbook.xml.rels";
export const TYPES = "[Content_Types].xml";

export class Parts {
  constructor(readonly files: Map<string, Uint8Array>) {}

  /** Empty for a part that is missing. */
  text(path: string): string {
    return strFromU8(this.files.get(path) ?? new Uint8Array());
  }

  set(path: string, text: string): void {
    this.files.set(path, strToU8(text));
  }

  /** Throws if the part has no match, since it is then not laid out as expected. */
  replace(path: string, pattern: RegExp, change: (...match: string[]) => string): void {
    const text = this.text(path);
    if (!pattern.test(text)) throw new Error(`${path} is not laid out as usual`);
    this.set(path, text.replace(pattern, change));
  }

  /** Puts XML last in an element. */
  append(path: string, element: string, xml: string): void {
    const end = new RegExp(`</${element}>|(<${element}(?: [^<>]*)?)/>`);
    this.replace(path, end, (_, start) => `${start ? `${start}>` : ""}${xml}</${element}>`);
  }

  endsWith(path: string | undefined, text: string): boolean {
    const end = this.files.get(path ?? "")?.subarray(-text.length);
    return end !== undefined && strFromU8(end) === text;
  }

  /** In the order of the tabs. */
  sheetPaths(): (string | undefined)[] {
    const links = tags(this.text(BOOK_LINKS), "Relationship");
    const targets = new Map(links.map((tag) => [attribute(tag, "Id"), attribute(tag, "Target")]));
    return tags(this.text(BOOK), "sheet").map((tag) =>
      targets.get(attribute(tag, "\\w+:id"))?.replace(/^(\/xl\/)?/, "xl/"),
    );
  }

  /** The paths of the parts of a kind, such as "table", that a part links to. */
  linked(path: string, kind: string): string[] {
    return tags(this.text(path.replace(/[^/]+$/, "_rels/$&.rels")), "Relationship")
      .filter((link) => attribute(link, "Type")?.endsWith(`/${kind}`))
      .map((link) => new URL(attribute(link, "Target") ?? "", `file:///${path}`).pathname.slice(1));
  }

  zip(): Uint8Array {
    // With a fixed time, the same rows give the same bytes.
    return zipSync(Object.fromEntries(this.files), { mtime: new Date(2000, 0) });
  }
}
