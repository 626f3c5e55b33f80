export type PdfRequest =
  | { type: "open"; file: Blob; wasm: string }
  | { type: "text" }
  | { type: "draw"; page: number; side: number };

export interface PdfSummary {
  pages: number;
  /** The first page's width over its height. */
  shape: number;
}

/** Words on a page. Lengths are fractions of the page's width, and `y` is the baseline. */
export interface PlacedText {
  text: string;
  x: number;
  y: number;
  width: number;
  size: number;
  /** Clockwise, in radians. */
  angle: number;
}

export interface DrawnPage {
  png: Uint8Array<ArrayBuffer>;
  shape: number;
  placed: PlacedText[];
  /** Its fields and comments. */
  remarks: string[];
  text: string;
  /** Some letters are in a font that the file lacks, and nothing could draw them. */
  lacksLetters: boolean;
}
