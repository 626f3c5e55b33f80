// What `read_file` and `search_files` do with a PDF, a Word file or slides.

import { codeOf, Failure, messageOf } from "../base/failure";
import { isPdfPath } from "../documents/formats";
import { BAD_DOCUMENT, identify, unreadable } from "../documents/identify";
import { openPdf, readStored } from "../documents/read";
import type { DocumentText } from "../documents/text";
import { withInstalled } from "../packages/packages";
import { filePath } from "../workspace/paths";
import type { ListedFile } from "../workspace/snapshot";
import type { SearchedFile } from "./search-text";
import type { ToolContext, ToolResult } from "./tool";

/** Small print can be read, and providers do not scale it down by much. */
const SIDE = 1600;
/** At this side, even noise is within what a provider takes. */
const SAFE_SIDE = 900;
const MAX_PNG_BYTES = 3_500_000;

export async function documentAt(
  path: string,
  { files, installed, signal }: ToolContext,
): Promise<{ text: string; note: string }> {
  const all = await withInstalled(files, installed, path);
  const document = await readStored({ path, ...(await all.require(path)) }, all.readObject, signal);
  const last = document.places.at(-1)?.name;
  const notes = [
    last && `It ends with ${last}.`,
    unreadPages(document),
    document.isPdf !== isPdfPath(path) &&
      `Despite its name, it is ${document.isPdf ? "" : "not "}a PDF.`,
  ].filter(Boolean);
  return { text: document.text, note: notes.length > 0 ? `\n[${notes.join(" ")}]` : "" };
}

function unreadPages({ unread }: DocumentText): string | undefined {
  if (unread.length === 0) return undefined;
  const more = unread.length > 10 ? ` and ${unread.length - 10} more` : "";
  const pages = `${unread.length > 1 ? "pages" : "page"} ${unread.slice(0, 10).join(", ")}${more}`;
  return `Text may be missing from ${pages}, as on a scan or a damaged page. To see one, use read_file with page.`;
}

/** Such as an attached file. */
function unreadPart({ text }: DocumentText): string | undefined {
  const at = text.search(/^\[.{0,40} not read\b/m);
  if (at < 0) return undefined;
  return `Line ${text.slice(0, at).split("\n").length} names a part that is not read.`;
}

export async function showPage(
  path: string,
  page: number,
  { files, installed, signal }: ToolContext,
): Promise<ToolResult> {
  const bytes = await (await withInstalled(files, installed, path)).read(path);
  if (identify(path, bytes) !== "pdf")
    throw new Failure("bad_input", "Only a PDF's page can be shown. Leave out page for the text.");
  const pdf = await openPdf(path, bytes, signal);
  try {
    if (page > pdf.pages) throw new Failure("bad_input", `${path} ends with page ${pdf.pages}.`);
    let drawn = await pdf.draw(page, SIDE);
    if (drawn.png.length > MAX_PNG_BYTES) drawn = await pdf.draw(page, SAFE_SIDE);
    const lacks = drawn.lacksLetters
      ? " The image lacks letters whose font is not in the file."
      : "";
    return {
      output: `[Page ${page} of ${pdf.pages} comes as an image with the next message.${lacks}]\n${drawn.text}`,
      drawn: { name: `${filePath(path)}, page ${page}`, bytes: drawn.png },
    };
  } finally {
    pdf.close();
  }
}

/** A document that cannot be read is searched as nothing, with a note of why. */
export async function searchedDocument(
  file: ListedFile,
  { files, signal }: ToolContext,
): Promise<SearchedFile> {
  const { path } = file;
  try {
    const document = await readStored(file, files.readObject, signal);
    const unread = unreadPages(document) ?? unreadPart(document);
    const note = unread && `${path} was not all searched. ${unread}`;
    return { path, content: document.text, places: document.places, note };
  } catch (error) {
    signal.throwIfAborted();
    // The reader may not load, as when offline, and the other files can still be searched.
    const failure = codeOf(error) === BAD_DOCUMENT ? error : unreadable(path, messageOf(error));
    return { path, content: "", note: `Not searched: ${messageOf(failure)}` };
  }
}
