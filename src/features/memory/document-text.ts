import { Failure } from "../../base/failure";
import { isDocumentPath } from "../../documents/formats";
import { BAD_DOCUMENT } from "../../documents/identify";
import { readDocument } from "../../documents/read";
import { checkFileSize, toText } from "../../workspace/files";
import { checkLength } from "./limits";

const MAX_BYTES_PER_CHARACTER = 3;

export async function documentText(
  name: string,
  bytes: Uint8Array,
  signal?: AbortSignal,
): Promise<string> {
  if (!isDocumentPath(name)) {
    checkLength("document", bytes.length / MAX_BYTES_PER_CHARACTER);
    const text = toText(bytes);
    if (text !== undefined) return text;
    throw new Failure(
      "not_text",
      `${name} is not UTF-8 text, a PDF, a .docx or a .pptx. Save it as one of those, and add that.`,
    );
  }
  checkFileSize(name, bytes.length);
  const { text, places, hasWords } = await readDocument(name, bytes, signal);
  if (!hasWords)
    throw new Failure(BAD_DOCUMENT, `${name} has no text. A scan needs text recognition first.`);
  // An excerpt is cited by the heading above it, which should be its page or slide.
  return places.length > 0 ? text.replace(/^#{2,} /gm, "") : text;
}
