// The cells in a sheet's XML, to be changed one at a time. All else keeps its text.
import { utils } from "@e965/xlsx";
import type { Place } from "../calc/book";
import { boundsOf, shifted, spelled } from "../calc/tokens";
import { attribute, escaped, tags, unescaped, withAttribute } from "../xml";

const DATA = /<sheetData\s*\/>|<sheetData>(.*)<\/sheetData>/s;
const ROW = /(<row(?:\s[^<>]*?)?)(?:\/>|>(.*?)<\/row>)/gs;
const CELL = /<c(?:\s[^<>]*?)?(?:\/>|>.*?<\/c>)/gs;
export const FORMULA = /(<f(?:\s[^<>]*?)?)(?:\/>|>(.*?)<\/f>)/s;

interface Row {
  /** Without its ">". */
  tag: string;
  content: string;
  /** By column, once they are asked for. */
  cells?: Map<number, string>;
}

const inOrder = <Item>(items: Map<number, Item>): Item[] =>
  [...items].sort(([a], [b]) => a - b).map(([, item]) => item);

export const startTag = (xml: string): string => xml.slice(0, xml.indexOf(">") + 1);

export class SheetCells {
  readonly #rows = new Map<number, Row>();
  readonly #columns: string[];

  /** Throws if the XML is unfamiliar. */
  constructor(private readonly xml: string) {
    const data = DATA.exec(xml);
    if (!data || /<!(--|\[CDATA)/.test(data[0]))
      throw new Error("a sheet is not laid out as usual");
    for (const [, tag = "", content = ""] of data[0].matchAll(ROW)) {
      const r = Number(attribute(tag, "r")) - 1;
      if (!(r >= 0) || this.#rows.has(r)) throw new Error("a sheet's rows are not numbered");
      this.#rows.set(r, { tag, content });
    }
    this.#columns = tags(xml.slice(0, data.index), "col");
  }

  get({ r, c }: Pick<Place, "r" | "c">): string | undefined {
    const row = this.#rows.get(r);
    return row && this.#cellsOf(row).get(c);
  }

  set({ r, c }: Place, xml: string): void {
    const row = this.#rows.get(r) ?? { tag: `<row r="${r + 1}"`, content: "" };
    this.#rows.set(r, row);
    if (!this.#cellsOf(row).has(c)) row.tag = withAttribute(`${row.tag}>`, "spans").slice(0, -1);
    this.#cellsOf(row).set(c, xml);
  }

  /** A cell that is not there has the style of its row or its column. */
  styleAt(place: Pick<Place, "r" | "c">): number {
    const cell = this.get(place);
    if (cell) return Number(attribute(startTag(cell), "s") ?? 0);
    const row = this.#rows.get(place.r)?.tag ?? "";
    if (/ customFormat="(1|true)"/.test(row)) return Number(attribute(row, "s") ?? 0);
    const column = this.#columns.find(
      (tag) =>
        Number(attribute(tag, "min")) <= place.c + 1 && place.c < Number(attribute(tag, "max")),
    );
    return Number(attribute(column ?? "", "style") ?? 0);
  }

  /** If this cell holds a formula for others too, each of them gets its own. */
  unshare(place: Place): void {
    const [, tag = "", text] = FORMULA.exec(this.get(place) ?? "") ?? [];
    if (attribute(tag, "t") !== "shared" || !text) return;
    const id = attribute(tag, "si");
    for (const [r, row] of this.#rows) {
      if (!row.content.includes(`si="${id}"`)) continue;
      for (const [c, xml] of this.#cellsOf(row)) {
        if (attribute(FORMULA.exec(xml)?.[1] ?? "", "si") !== id) continue;
        const own = escaped(shifted(unescaped(text), r - place.r, c - place.c));
        row.cells?.set(
          c,
          xml.replace(FORMULA, () => `<f>${own}</f>`),
        );
      }
    }
  }

  toString(): string {
    const rows = inOrder(this.#rows).map(
      ({ tag, content, cells }) => `${tag}>${cells ? inOrder(cells).join("") : content}</row>`,
    );
    return this.xml
      .replace(DATA, () => `<sheetData>${rows.join("")}</sheetData>`)
      .replace(/<dimension [^<>]*>/, (tag) => withAttribute(tag, "ref", this.#extent(tag)));
  }

  #extent(dimension: string): string {
    const all = boundsOf(attribute(dimension, "ref") ?? "") ?? {
      top: 0,
      left: 0,
      bottom: 0,
      right: 0,
    };
    for (const [r, { cells }] of this.#rows) {
      for (const c of cells?.keys() ?? []) {
        [all.top, all.bottom] = [Math.min(all.top, r), Math.max(all.bottom, r)];
        [all.left, all.right] = [Math.min(all.left, c), Math.max(all.right, c)];
      }
    }
    return spelled(all);
  }

  #cellsOf(row: Row): Map<number, string> {
    row.cells ??= new Map(
      row.content.match(CELL)?.map((xml) => {
        const place = attribute(startTag(xml), "r");
        if (!place) throw new Error("a sheet's cells do not say where they are");
        return [utils.decode_cell(place).c, xml];
      }),
    );
    return row.cells;
  }
}
