// A workbook's list of styles. Cells name one by its place, so the list only grows.
import { SSF } from "@e965/xlsx";
import type { Parts } from "./xlsx-parts";
import { attribute, escaped, tags, unescaped, withAttribute } from "./xml";

export const STYLES = "xl/styles.xml";
/** The numbers below are Excel's own formats. */
const FIRST_FORMAT = 164;
const OWN_FORMATS = new Map([
  ["General", 0],
  ["@", 49],
]);
const ITEMS = { fonts: "font", numFmts: "numFmt", cellXfs: "xf" };

function itemsOf(parts: Parts, list: keyof typeof ITEMS): string[] {
  const whole = new RegExp(`<${list}(?: [^<>]*)?(?<!/)>(.*?)</${list}>`, "s");
  const content = whole.exec(parts.text(STYLES))?.[1] ?? "";
  return content.split(new RegExp(`(?=<${ITEMS[list]}[\\s/>])`)).filter((item) => item[0] === "<");
}

/** Gives the item's place in its list, where it is added unless it is there. */
export function ensure(parts: Parts, list: keyof typeof ITEMS, xml: string): number {
  const items = itemsOf(parts, list);
  const place = items.findIndex((item) => item.trim() === xml);
  if (place >= 0) return place;
  parts.append(STYLES, list, xml);
  parts.replace(STYLES, new RegExp(`<${list}(?: [^<>]*)?>`), (tag) =>
    withAttribute(tag, "count", items.length + 1),
  );
  return items.length;
}

const idOf = (tag: string): number => Number(attribute(tag, "numFmtId"));
const codeOf = (tag: string): string => unescaped(attribute(tag, "formatCode") ?? "");

export function formatId(parts: Parts, code: string): number {
  const known = itemsOf(parts, "numFmts").find((tag) => codeOf(tag) === code);
  const given = known ? idOf(known) : OWN_FORMATS.get(code);
  if (given !== undefined) return given;
  if (!/<numFmts[ />]/.test(parts.text(STYLES)))
    parts.replace(STYLES, /<fonts[ >]/, (fonts) => `<numFmts count="0"></numFmts>${fonts}`);
  const id = Math.max(FIRST_FORMAT - 1, ...tags(parts.text(STYLES), "numFmt").map(idOf)) + 1;
  ensure(parts, "numFmts", `<numFmt numFmtId="${id}" formatCode="${escaped(code)}"/>`);
  return id;
}

/** The number format of a style. */
export function formatOf(parts: Parts, style: number): string {
  const id = idOf(itemsOf(parts, "cellXfs")[style] ?? "");
  const own = itemsOf(parts, "numFmts").find((tag) => idOf(tag) === id);
  return own ? codeOf(own) : (id < FIRST_FORMAT && SSF.get_table()[id]) || "General";
}

/** A style like the given one, with another number format. */
export function withFormat(parts: Parts, style: number, code: string): number {
  const id = formatId(parts, code);
  const xml = (itemsOf(parts, "cellXfs")[style] ?? "<xf/>")
    .trim()
    .replace(/<xf[^<>]*>/, (tag) =>
      withAttribute(withAttribute(tag, "numFmtId", id), "applyNumberFormat", 1),
    );
  return ensure(parts, "cellXfs", xml);
}
