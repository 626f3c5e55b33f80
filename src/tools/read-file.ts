import * as z from "zod";
import { Failure } from "../base/failure";
import { isDocumentPath } from "../documents/formats";
import { isImagePath } from "../workspace/images";
import { filePath } from "../workspace/paths";
import { canBeDrawn, withPicture } from "./drawn-file";
import { characterStart } from "./long-output";
import { builtInTool, count } from "./tool";

const DEFAULT_LINES = 500;

/** Leaves room for the note at the end, so that a page is never cut in the middle. */
const NOTE_LENGTH = 200;

export const readFile = builtInTool({
  name: "read_file",
  description:
    "Read a text, PDF, Word or PowerPoint file, or see an image or chart. A long file comes in parts.",
  input: z.object({
    path: z.string(),
    offset: count("The first line, from 1"),
    limit: count(`How many lines; ${DEFAULT_LINES} by default`),
    column: count("Where to start within a very long first line"),
    page: count("See this page of a PDF as an image"),
  }),
  async run({ path, page, ...range }, context) {
    const { files, readText, maxOutputLength } = context;
    if (isImagePath(path) && (await files.require(path)))
      return {
        output: "It is an image, and comes with the next message.",
        pictures: [filePath(path)],
      };
    if (!isDocumentPath(path)) {
      if (page) throw new Failure("bad_input", "page is for a PDF. For other files, use offset.");
      const text = await readText(path);
      const read = (maxLength: number): string => linesOf(text, path, range, maxLength);
      const isStart = (range.offset ?? 1) <= 1 && (range.column ?? 1) <= 1;
      if (isStart && canBeDrawn(path)) return withPicture(path, context, read);
      return { output: read(maxOutputLength) };
    }
    const { documentAt, showPage } = await import("./read-document");
    if (page) return showPage(path, Math.ceil(page), context);
    const { text, note } = await documentAt(path, context);
    return { output: linesOf(text, path, range, maxOutputLength - note.length) + note };
  },
});

function linesOf(
  whole: string,
  path: string,
  { offset, limit, column }: { offset?: number; limit?: number; column?: number },
  maxOutputLength: number,
): string {
  const text = whole.replace(/^\uFEFF/, "");
  if (text === "") return "The file is empty.";

  const first = Math.floor(offset || 1);
  const afterLast = first + Math.ceil(limit || DEFAULT_LINES);
  const wanted = findLines(text, first, afterLast);
  if (first > wanted.total) {
    throw new Failure(
      "bad_input",
      `The offset is past the end: ${path} has ${wanted.total} lines.`,
    );
  }

  const start = wanted.start + Math.floor(column || 1) - 1;
  const fits = characterStart(text, start + maxOutputLength - NOTE_LENGTH);
  let page = text.slice(start, Math.min(wanted.end, fits));
  if (fits < wanted.end) page = page.slice(0, page.lastIndexOf("\n") + 1) || page;
  if (start + page.length >= text.length) return page;

  const wholeLines = page.match(LINE_ENDING)?.length ?? 0;
  const next =
    wholeLines > 0
      ? `Lines ${first} to ${first + wholeLines - 1} of ${wanted.total}. For more, use offset ${first + wholeLines}`
      : `Line ${first} of ${wanted.total} goes on. For more, use offset ${first} and column ${start - wanted.start + page.length + 1}`;
  return `${page}\n[${next}.]`;
}

const LINE_ENDING = /\r\n?|\n/g;

/** Where two lines start, found without holding millions of lines in memory. */
function findLines(
  text: string,
  first: number,
  afterLast: number,
): { start: number; end: number; total: number } {
  const found = { start: 0, end: text.length, total: 1 };
  const ending = new RegExp(LINE_ENDING);
  while (ending.test(text) && ending.lastIndex < text.length) {
    found.total++;
    if (found.total === first) found.start = ending.lastIndex;
    if (found.total === afterLast) found.end = ending.lastIndex;
  }
  return found;
}
