import Papa from "papaparse";
import { unguarded } from "./formulas";
import { commonest } from "./grid";
import { findTable } from "./layout";
import type { ReadOptions, Viewing } from "./options";
import { badTable, type Cells, counted, type Note, quoted } from "./table";

const DELIMITERS = ["\t", ";", ",", "|"];
const SAMPLE = { rows: 100, length: 250_000 };
/** A file of very short rows would otherwise take more memory than a tab has. */
const MAX_ROWS = 5_000_000;
/** Excel's hint, which it pads with delimiters when it saves the file again. */
const SEP_LINE = /^"?sep=([^\r\n])"?[,;\t ]*(?=[\r\n]|$)/i;

export function readCsv(
  whole: string,
  usual: string,
  options: ReadOptions & Viewing,
  notes: Note[],
): Cells {
  if (whole.slice(0, 8).includes("\0")) {
    throw badTable("It holds NUL bytes, so it is not text in this encoding.", {
      label: "UTF-16",
      options: { encoding: "utf-16le" },
    });
  }
  // The line stays, empty, so that the others keep their numbers.
  const text = whole.replace(SEP_LINE, "");
  const { quote = '"', raw = false } = options;
  const delimiter =
    options.delimiter ?? SEP_LINE.exec(whole)?.[1] ?? findDelimiter(text, quote) ?? usual;
  if (delimiter !== usual && !options.delimiter) {
    notes.push({ text: `The delimiter is ${quoted(delimiter)}.`, isMinor: true });
  }

  const { source, trimmed, rows, errors } = parse(text, { delimiter, quote, raw }, MAX_ROWS + 2);
  if (rows.length > MAX_ROWS + 1) {
    throw badTable(
      `A table may have ${counted(MAX_ROWS, "row")}, and it has more. Split the file, or read it by line with node:readline.`,
    );
  }
  const [error] = errors;
  if (error) {
    const line = lineBreaksIn(source.slice(0, error.index)) + 1;
    const problem =
      error.code === "MissingQuotes"
        ? "is never closed"
        : "is unclosed, or has text after its closing quote";
    throw badTable(`The quote that opens on line ${line} ${problem}.`, {
      label: "Treat quotes as text",
      options: { quote: "" },
    });
  }
  if (trimmed)
    notes.push({ text: "Spaces around cells without quotes were removed.", isMinor: true });
  if (!raw && /'\s*[=+\-@＝＋－＠]|="/.test(source)) removeGuards(rows, options, notes);

  const placeOf = (row: number) =>
    `line ${rows.slice(0, row).reduce((line, cells) => line + 1 + lineBreaksIn(cells.join()), 1)}`;
  return { ...findTable({ grid: rows, placeOf }, options, notes), delimiter };
}

const lineBreaksIn = (text: string): number => text.match(/\r\n?|\n/g)?.length ?? 0;

interface Dialect {
  delimiter: string;
  quote: string;
  raw: boolean;
}

function parse(text: string, dialect: Dialect, preview: number) {
  const { source, newline, trimmed } = tidy(text, dialect);
  const { data: rows, errors } = Papa.parse<string[]>(source, {
    delimiter: dialect.delimiter,
    newline,
    quoteChar: dialect.quote || '"',
    // This mode knows no quotes.
    fastMode: dialect.quote ? undefined : true,
    preview,
  });
  return { source, trimmed, rows, errors };
}

/** Papa Parse takes one line ending, and no space before a quote. What is in quotes stays as it is. */
function tidy(text: string, { delimiter, quote, raw }: Dialect) {
  const edge = `[\\u{${delimiter.charCodeAt(0).toString(16)}}\\r\\n]`;
  const isPadded = delimiter !== " " && new RegExp(`(?:^|${edge}) | (?:${edge}|$)`, "u").test(text);
  const hasReturns = text.includes("\r");
  if (!isPadded && !(hasReturns && /\r(?!\n)|(?<!\r)\n/.test(text))) {
    return { source: text, newline: hasReturns ? "\r\n" : "\n", trimmed: false } as const;
  }
  const [start, end] = [`(?<=^|${edge})`, `(?=${edge}|$)`];
  const inQuotes = quote ? `${quote}[^${quote}]*(?:${quote}${quote}[^${quote}]*)*${quote}` : "(?!)";
  const space = isPadded ? " *" : "";
  const padding = isPadded && !raw ? `|${start} +|(?<! ) +${end}` : "";
  const parts = new RegExp(`${start}${space}(${inQuotes})${space}${end}|(\\r\\n?)${padding}`, "gu");
  let trimmed = false;
  const source = text.replace(parts, (_, cell?: string, ending?: string) => {
    trimmed ||= !cell && !ending;
    return cell ?? (ending ? "\n" : "");
  });
  return { source, newline: "\n", trimmed } as const;
}

/** The one that splits the most rows alike. Papa Parse's own guess is misled by titles and decimal commas. */
function findDelimiter(text: string, quote: string): string | undefined {
  const sample = text.slice(0, SAMPLE.length);
  const fits = DELIMITERS.filter((delimiter) => sample.includes(delimiter)).flatMap((delimiter) => {
    const { rows, errors } = parse(sample, { delimiter, quote, raw: true }, SAMPLE.rows);
    const widths = rows.filter((row) => row.join("").trim()).map((row) => row.length);
    const width = commonest(widths.filter((width) => width > 1));
    if (!width) return [];
    const below = widths.slice(widths.indexOf(width));
    const isLast = below.length === 1 && widths.length > 1;
    if (isLast || below.filter((width) => width > 1).length * 2 < below.length) return [];
    const alike = widths.filter((other) => other === width).length;
    return [{ delimiter, width, score: alike - Math.min(errors.length, 1) / 2 }];
  });
  return fits.sort((a, b) => b.score - a.score || b.width - a.width)[0]?.delimiter;
}

function removeGuards(rows: string[][], { showsGuards }: Viewing, notes: Note[]): void {
  let first: string | undefined;
  for (const row of rows) {
    for (const [index, cell] of row.entries()) {
      const text = unguarded(cell);
      if (text !== cell) first ??= cell;
      if (!showsGuards) row[index] = text;
    }
  }
  if (first === undefined) return;
  const result = showsGuards ? "Code reads it without the guard" : "The guard was removed";
  notes.push({
    text: `Text such as ${quoted(first)} is guarded against a spreadsheet. ${result}.`,
    isMinor: showsGuards,
  });
}
