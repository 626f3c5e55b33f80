/** About what the embedding model reads of one text. */
const MAX_LENGTH = 900;
const MIN_LENGTH = 300;

const BEFORE_HEADING = /\n(?=#{1,6} )/g;

/** From the best place to cut to the worst. The cut comes after the match. */
const BREAKS = [/\n\s*\n/g, /\n/g, /[.!?]\s|[。！？]/g, /\s/g];

export interface Piece {
  text: string;
  /** Its first and last, from 1. */
  lines: [number, number];
  /** The Markdown heading that it stands under. */
  heading?: string;
}

/** Cuts at headings, paragraphs or sentences, into pieces that can each be found and quoted. */
export function* split(text: string): Generator<Piece> {
  let [line, heading]: [number, string | undefined] = [1, undefined];
  for (let start = 0; start < text.length; ) {
    const raw = text.slice(start, start + lengthOfNext(text.slice(start, start + MAX_LENGTH)));
    const piece = raw.trim();
    const first = line + countLines(raw.slice(0, raw.length - raw.trimStart().length));
    const headings = [...raw.matchAll(/^#{1,6} +(.{1,200})/gm)].map(([, title]) => title);
    if (piece !== "")
      yield {
        text: piece,
        lines: [first, first + countLines(piece)],
        heading: piece.startsWith("#") ? undefined : heading,
      };
    heading = headings.at(-1) ?? heading;
    line += countLines(raw);
    start += raw.length;
  }
}

const countLines = (text: string): number => text.split("\n").length - 1;

function lengthOfNext(ahead: string): number {
  const section = [...ahead.matchAll(BEFORE_HEADING)].find(({ index }) => index >= MIN_LENGTH);
  if (section) return section.index + 1;
  if (ahead.length < MAX_LENGTH) return ahead.length;
  for (const pattern of BREAKS) {
    const match = [...ahead.matchAll(pattern)].at(-1);
    if (match && match.index >= MIN_LENGTH) return match.index + match[0].length;
  }
  return ahead.isWellFormed() ? MAX_LENGTH : MAX_LENGTH - 1;
}
