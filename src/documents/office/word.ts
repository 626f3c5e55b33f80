import {
  aside,
  type Block,
  type Cell,
  joinSpans,
  type Mark,
  notice,
  type Paragraph,
  type Part,
  type Span,
} from "./blocks";
import { equation, GRAPHICS, graphicBlocks } from "./drawings";
import { Numbering } from "./numbering";
import type { PackagePart } from "./package";
import { inFont, symbol } from "./symbols";
import { child, children, find, isOn, setting, wordsIn, type Xml } from "./xml";

const CHANGES = new Map<string, Mark>([
  ["ins", "inserted"],
  ["moveTo", "inserted"],
  ["del", "deleted"],
  ["moveFrom", "deleted"],
]);
const SWITCHES = Object.entries<Mark>({
  b: "bold",
  i: "italic",
  strike: "struck",
  dstrike: "struck",
  vanish: "hidden",
});
const CHARACTERS = new Map(
  Object.entries({ tab: "\t", ptab: "\t", br: "\n", cr: "\n", noBreakHyphen: "-" }),
);
const NOTES = new Map([
  ["footnoteReference", "Footnote"],
  ["endnoteReference", "Endnote"],
  ["commentReference", "Comment"],
]);
const MAX_COLUMNS = 64;

/** What surrounds an element. */
interface Within {
  part: PackagePart;
  marks: Mark[];
  link?: string;
  /** The paragraph's style, and those that it is based on. */
  styles?: Xml[];
}

export const readWord = (main: PackagePart, xml: Xml): Part[] => [
  { blocks: new WordReader(main).read(xml) },
];

class WordReader {
  readonly #styles: Map<string | undefined, Xml>;
  readonly #numbering: Numbering;
  /** By label, those that nothing has referred to yet. */
  readonly #notes = new Map<
    string,
    { part: PackagePart; byId: Map<string | undefined, Xml>; count: number }
  >();

  constructor(private readonly main: PackagePart) {
    const styles = children(main.related("styles")?.read(), "style");
    this.#styles = new Map(styles.map((style) => [style.attributes.styleId, style]));
    this.#numbering = new Numbering(main.related("numbering")?.read());
    for (const label of NOTES.values()) {
      const part = main.related(`${label.toLowerCase()}s`);
      const byId = new Map(part?.read().children.map((note) => [note.attributes.id, note]));
      if (part) this.#notes.set(label, { part, byId, count: 0 });
    }
  }

  read(xml: Xml): Block[] {
    const body = this.#blocks(child(xml, "body"), { part: this.main, marks: [] });
    return [...this.#margins(xml, "Header"), ...body, ...this.#margins(xml, "Footer")];
  }

  /** Each different header or footer, once. */
  #margins(xml: Xml, label: string): Block[] {
    const all = find(xml, `${label.toLowerCase()}Reference`).flatMap(({ attributes }) => {
      const part = this.main.follow(attributes.id);
      return part ? aside(label, this.#blocks(part.read(), { part, marks: [] })) : [];
    });
    return [...new Map(all.map((block) => [JSON.stringify(block), block])).values()];
  }

  #blocks(parent: Xml | undefined, within: Within): Block[] {
    return (parent?.children ?? []).flatMap((xml) => {
      if (xml.name === "p") return this.#paragraph(xml, within);
      if (xml.name === "tbl") return this.#table(xml, within);
      if (xml.name === "altChunk")
        return notice("Embedded document, not read", within.part.link(xml.attributes.id)?.target);
      return this.#blocks(xml, marked(within, CHANGES.get(xml.name)));
    });
  }

  /** A style and those that it is based on, nearest first. */
  #styleChain(id: string | undefined): Xml[] {
    const chain: Xml[] = [];
    let style = id === undefined ? undefined : this.#styles.get(id);
    while (style && !chain.includes(style)) {
      chain.push(style);
      style = this.#styles.get(setting(style, "basedOn") ?? "");
    }
    return chain;
  }

  #paragraph(xml: Xml, within: Within): Block[] {
    const style = setting(xml, "pPr", "pStyle");
    const chain = this.#styleChain(style);
    const inherited = (...path: string[]): string | undefined =>
      [xml, ...chain]
        .map((each) => setting(each, "pPr", ...path))
        .find((value) => value !== undefined);
    const name = setting(chain[0], "name") ?? style ?? "";
    const level = /^title$/i.test(name)
      ? 1
      : Number(/^heading ?(\d)$/i.exec(name)?.[1] ?? Number(inherited("outlineLvl")) + 1);
    // A deleted item has no number once the change is accepted.
    const isGone = find(child(xml, "pPr", "rPr"), "del", "moveFrom").length > 0;
    const item = isGone
      ? undefined
      : this.#numbering.next(inherited("numPr", "numId"), inherited("numPr", "ilvl"), style);
    const after: Block[] = [];
    const spans = joinSpans(this.#spans(xml, { ...within, styles: chain }, after));
    if (!spans.some(({ text }) => text.trim())) return after;
    const paragraph: Paragraph = { type: "paragraph", spans, ...item };
    if (level <= 9) paragraph.heading = level;
    return [paragraph, ...after];
  }

  /** What cannot stand in a line, such as a picture or a footnote, is added to `after`. */
  #spans(parent: Xml, within: Within, after: Block[]): Span[] {
    const span = (text: string): Span => ({ text, marks: within.marks, link: within.link });
    return parent.children.flatMap((xml): Span | Span[] => {
      const { name, attributes } = xml;
      const [character, note] = [CHARACTERS.get(name), NOTES.get(name)];
      if (character) return span(character);
      if (note)
        return {
          text: this.#note(note, attributes.id, within, after),
          marks: within.marks.filter(isChange),
        };
      switch (name) {
        case "t":
        case "delText":
          return span(inFont(xml.text, this.#property(parent, within, "rFonts")?.attributes.ascii));
        case "sym":
          return span(symbol(attributes.font, Number.parseInt(attributes.char ?? "", 16)));
        case "oMath":
          return span(equation(xml));
        case "rt":
          return span(`(${wordsIn(xml)})`);
        case "checkBox":
          return span(isOn(child(xml, "checked") ?? child(xml, "default")) ? "☒" : "☐");
        case "ddList":
          return span(
            children(xml, "listEntry")[Number(setting(xml, "result") ?? 0)]?.attributes.val ?? "",
          );
        case "drawing":
        case "pict":
        case "object":
          after.push(...this.#drawing(xml, within));
          return [];
        case "r":
          return this.#spans(xml, marked(within, ...this.#marksOf(xml, within)), after);
        case "hyperlink":
          return this.#spans(
            xml,
            { ...within, link: within.part.link(attributes.id)?.target },
            after,
          );
        default:
          return name.endsWith("Pr")
            ? []
            : this.#spans(xml, marked(within, CHANGES.get(name)), after);
      }
    });
  }

  #property(run: Xml, { styles = [] }: Within, name: string): Xml | undefined {
    const owners = [run, ...this.#styleChain(setting(run, "rPr", "rStyle")), ...styles];
    return owners.map((each) => child(each, "rPr", name)).find(Boolean);
  }

  #marksOf(run: Xml, within: Within): (Mark | undefined)[] {
    const property = (name: string) => this.#property(run, within, name);
    const position = property("vertAlign")?.attributes.val;
    return [
      ...SWITCHES.map(([name, mark]) => (isOn(property(name)) ? mark : undefined)),
      position === "superscript" ? "raised" : position === "subscript" ? "lowered" : undefined,
    ];
  }

  /** Gives the sign that stands for it in the text. */
  #note(label: string, id: string | undefined, within: Within, after: Block[]): string {
    const notes = this.#notes.get(label);
    const note = notes?.byId.get(id);
    if (!notes || !note) return "";
    notes.byId.delete(id);
    const number = ++notes.count;
    const { author } = note.attributes;
    const blocks = this.#blocks(note, { part: notes.part, marks: within.marks.filter(isChange) });
    after.push(...aside(label, blocks, author ? `${number}, ${author}` : `${number}`));
    return `[${label.toLowerCase()} ${number}]`;
  }

  #drawing(xml: Xml, within: Within): Block[] {
    const description = find(xml, "docPr")[0]?.attributes.descr;
    const blocks = find(xml, "txbxContent", "textpath", ...GRAPHICS).flatMap((each) => {
      if (each.name === "txbxContent") return aside("Text box", this.#blocks(each, within));
      if (each.name !== "textpath") return graphicBlocks(each, within.part, description);
      return each.attributes.string ? notice("Watermark", each.attributes.string) : [];
    });
    return within.marks.includes("deleted") ? aside("Deleted", blocks) : blocks;
  }

  #table(xml: Xml, within: Within): Block {
    const fill = (count: string | number | undefined, cell: Cell): Cell[] =>
      Array.from({ length: Math.min(Number(count), MAX_COLUMNS) }, () => cell);
    const rows = find(xml, "tr").map((row) => {
      const inRow = marked(
        within,
        ...(child(row, "trPr")?.children ?? []).map(({ name }) => CHANGES.get(name)),
      );
      const cells = find(row, "tc").flatMap((cell): Cell[] => {
        const continues = (name: string): boolean =>
          !!child(cell, "tcPr", name) && setting(cell, "tcPr", name) !== "restart";
        const merged = continues("vMerge") ? "above" : continues("hMerge") ? "left" : undefined;
        const more = Number(setting(cell, "tcPr", "gridSpan")) - 1;
        return [
          { blocks: this.#blocks(cell, inRow), merged },
          ...fill(more, { blocks: [], merged: "left" }),
        ];
      });
      return [...fill(setting(row, "trPr", "gridBefore"), { blocks: [] }), ...cells];
    });
    return { type: "table", rows };
  }
}

const isChange = (mark: Mark): boolean => mark === "inserted" || mark === "deleted";

function marked(within: Within, ...marks: (Mark | undefined)[]): Within {
  const added = marks.filter((mark) => mark !== undefined);
  return added.length > 0
    ? { ...within, marks: [...new Set([...within.marks, ...added])] }
    : within;
}
