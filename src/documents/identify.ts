import { Failure } from "../base/failure";
import { kindOfBytes, nameOfKind } from "../workspace/file-kinds";

export const BAD_DOCUMENT = "bad_document";

const startOf = (bytes: Uint8Array): string => String.fromCharCode(...bytes.subarray(0, 1024));

/** A PDF may have other bytes before its own. */
const isPdf = (bytes: Uint8Array): boolean =>
  (kindOfBytes(bytes) ?? (/%PDF-\d/.test(startOf(bytes)) && "pdf")) === "pdf";

/** Which reader a file needs, going by its bytes and not by its name. */
export function identify(path: string, bytes: Uint8Array): "pdf" | "office" {
  if (isPdf(bytes)) return "pdf";
  if (kindOfBytes(bytes) === "zip") return "office";
  throw unreadable(path, whatItIs(path, bytes));
}

export const unreadable = (path: string, reason: string, cause?: unknown): Failure =>
  new Failure(BAD_DOCUMENT, `${path} could not be read. ${reason}`, { cause });

function whatItIs(path: string, bytes: Uint8Array): string {
  if (bytes.length === 0) return "It is empty.";
  const kind = kindOfBytes(bytes);
  if (kind === "office") {
    if (hasStream(bytes, "EncryptedPackage"))
      return "It is encrypted. Open it with its password, and save a copy without one.";
    if (hasStream(bytes, "Workbook")) return "It is an old Excel workbook. Rename it to .xls.";
    const [program, ending] = /\.p[po]\w+$/i.test(path) ? ["PowerPoint", "pptx"] : ["Word", "docx"];
    return `It is in the format of Office 2003 and before. Save it from ${program} or LibreOffice as .${ending} or PDF.`;
  }
  if (kind) return `Despite its name, it is ${nameOfKind(kind)}. Rename it.`;
  const start = startOf(bytes);
  if (start.startsWith("{\\rtf")) return "Despite its name, it is RTF. Save it as .docx or PDF.";
  if (/<(!doctype html|html)/i.test(start))
    return "Despite its name, it is a web page, as a failed download often is. Rename it to .html to read it.";
  return start.includes("\0")
    ? "It is damaged, or is not what its name says. Get another copy."
    : "Despite its name, it seems to be plain text. Rename it to .txt to read it.";
}

/** An old Office file lists its streams in entries of 128 bytes, each led by a name in UTF-16. */
function hasStream(bytes: Uint8Array, name: string): boolean {
  const wanted = [...`${name}\0`].flatMap((letter) => [letter.charCodeAt(0), 0]);
  for (let at = 512; at < bytes.length; at += 128)
    if (wanted.every((byte, index) => bytes[at + index] === byte)) return true;
  return false;
}
