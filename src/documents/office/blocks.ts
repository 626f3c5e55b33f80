// What Word files and slides are read into. The model's text and the view are both made from it.

export type Mark =
  "bold" | "italic" | "raised" | "lowered" | "struck" | "hidden" | "inserted" | "deleted";

export interface Span {
  text: string;
  marks: Mark[];
  link?: string;
}

export interface Paragraph {
  type: "paragraph";
  spans: Span[];
  /** From 1. */
  heading?: number;
  /** A list's bullet or number, as the document shows it. */
  marker?: string;
  depth?: number;
}

export interface Cell {
  blocks: Block[];
  /** It is the same cell as the one to its left, or above it. */
  merged?: "left" | "above";
}

export type Block =
  | Paragraph
  | { type: "table"; rows: Cell[][] }
  /** `part` is its path in the zip. A linked picture has none, and is never fetched. */
  | { type: "picture"; description: string; part?: string }
  /** What stands beside the running text, such as a footnote or a chart. */
  | { type: "aside"; label: string; detail?: string; blocks: Block[] };

export interface Part {
  /** "Slide 3". */
  name?: string;
  blocks: Block[];
}

export interface OfficeView {
  /** Each is a `Part` as JSON, so that the page parses only those in sight. */
  parts: string[];
  pictures: Map<string, Blob>;
  isSlides: boolean;
}

export const BULLET = "•";

export const plain = (text: string): Paragraph => ({
  type: "paragraph",
  spans: [{ text, marks: [] }],
});

/** Nothing, if it would be empty. */
export const aside = (label: string, blocks: Block[], detail?: string): Block[] =>
  blocks.length > 0 ? [{ type: "aside", label, detail, blocks }] : [];

/** Names what is there but is not read. */
export const notice = (label: string, detail?: string): Block => ({
  type: "aside",
  label,
  detail,
  blocks: [],
});

/** Programs cut a word into runs at will. */
export function joinSpans(spans: Span[]): Span[] {
  const joined: Span[] = [];
  for (const span of spans) {
    const last = joined.at(-1);
    if (last && last.link === span.link && String(last.marks) === String(span.marks))
      last.text += span.text;
    else if (span.text) joined.push({ ...span });
  }
  return joined;
}
