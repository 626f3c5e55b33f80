import { type DocumentText, joinParts } from "../text";
import { bodySize, layOut, mendBreaks } from "./layout";
import type { Pdf } from "./pdfium";
import { lettersOf, type PageLetters } from "./pieces";
import { pictureShare, remarksOf } from "./remarks";

export interface PageContent extends PageLetters {
  remarks: string[];
  /** Why its text is not to be relied on. */
  doubt?: string;
}

const DAMAGED: PageContent = {
  pieces: [],
  undrawn: [],
  unnamed: 0,
  remarks: [],
  doubt: "This page is damaged.",
};

/** A scan may have this many letters stamped on it. */
const STAMP_LENGTH = 150;
const XFA_ONLY = 2;

export function contentOf(pdf: Pdf, page: number): PageContent {
  const letters = lettersOf(pdf, page);
  const content = { ...letters, remarks: remarksOf(pdf, page) };
  const text = letters.pieces.map(({ text }) => text.replaceAll(" ", "")).join("");
  const { length } = text;
  const share = pictureShare(pdf, page);
  if (pdf.api.FPDFPage_CountObjects(page) === 0)
    return { ...content, doubt: "This page is blank, or its content is damaged." };
  if (length === 0)
    return { ...content, doubt: "This page has no text. It is a scan or a drawing." };
  if (share > 0.5 && length < STAMP_LENGTH)
    return { ...content, doubt: "This page is mostly a picture, and may be a scan." };
  if (letters.unnamed > length / 5 || isGarbled(text))
    return {
      ...content,
      doubt: "This page's fonts do not name their letters, so its text may be wrong.",
    };
  if (letters.unnamed > 0)
    content.remarks.push(
      `[A font does not name ${letters.unnamed} of this page's letters, so those may be wrong.]`,
    );
  if (share > 0.03) content.remarks.push("[This page has a picture.]");
  return content;
}

/** Some programs number letters as they meet them, from "!" on, and call that a usual encoding. */
function isGarbled(text: string): boolean {
  const signs = text.match(/[!"#$%&'*+]/g) ?? [];
  // One sign many times is a rule or a list's bullet.
  return new Set(signs).size > 2 && signs.length > text.length * 0.3;
}

export function textsOf(pages: PageContent[]): string[] {
  const body = bodySize(pages.flatMap(({ pieces }) => pieces));
  return mendBreaks(
    pages.map(({ pieces, remarks, doubt }) =>
      [doubt && `[${doubt}]`, layOut(pieces, body), ...remarks].filter(Boolean).join("\n"),
    ),
  );
}

export function pdfText(pdf: Pdf): DocumentText {
  const { api, document } = pdf;
  const pages = Array.from(
    { length: pdf.pages },
    (_, index) => pdf.withPage(index + 1, (page) => contentOf(pdf, page)) ?? DAMAGED,
  );
  if (pages.every((page) => page === DAMAGED)) throw new Error("It is damaged. Get another copy.");
  const parts: { name?: string; text: string }[] = textsOf(pages).map((text, index) => ({
    name: `Page ${index + 1}`,
    text,
  }));
  const attached = Array.from({ length: api.FPDFDoc_GetAttachmentCount(document) }, (_, index) => {
    const file = api.FPDFDoc_GetAttachment(document, index);
    return pdf.string((buffer, length) => api.FPDFAttachment_GetName(file, buffer, length));
  });
  if (attached.length > 0)
    parts.unshift({ text: `[Attached files, which are not read: ${attached.join(", ")}]` });
  if (api.FPDF_GetFormType(document) === XFA_ONLY)
    parts.unshift({
      text: "[This is an XFA form, whose content is not read. Print it to a new PDF from Adobe Reader.]",
    });
  return {
    ...joinParts(parts),
    unread: pages.flatMap(({ doubt }, index) => (doubt ? index + 1 : [])),
    isPdf: true,
    hasWords: pages.some(({ pieces }) => pieces.length > 0),
  };
}
