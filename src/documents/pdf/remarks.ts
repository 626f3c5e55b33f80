// What a page shows beside its text: filled fields, comments and pictures.

import type { Pdf } from "./pdfium";

const [WIDGET, LINK, POPUP, FILE] = [20, 2, 16, 17];
const [BUTTON, CHECKBOX, RADIO, SIGNATURE] = [1, 2, 3, 7];
const [IMAGE, GROUP] = [3, 5];
const MARKS: Record<number, string> = { 9: "Highlighted", 10: "Underlined", 12: "Struck out" };

export function remarksOf(pdf: Pdf, page: number): string[] {
  const { api } = pdf;
  return Array.from({ length: api.FPDFPage_GetAnnotCount(page) }, (_, index) => {
    const annotation = api.FPDFPage_GetAnnot(page, index);
    const type = api.FPDFAnnot_GetSubtype(annotation);
    const remark =
      type === WIDGET
        ? field(pdf, annotation)
        : type !== LINK && type !== POPUP && comment(pdf, page, annotation, type);
    api.FPDFPage_CloseAnnot(annotation);
    return remark ? [`[${remark.replace(/\s+/g, " ")}]`] : [];
  }).flat();
}

function field(pdf: Pdf, annotation: number): string | undefined {
  const { api, form } = pdf;
  const read = (get: typeof api.FPDFAnnot_GetFormFieldName): string =>
    pdf.string((buffer, length) => get(form, annotation, buffer, length));
  const type = api.FPDFAnnot_GetFormFieldType(form, annotation);
  if (type === BUTTON) return undefined;
  const name = read(api.FPDFAnnot_GetFormFieldName);
  const label = read(api.FPDFAnnot_GetFormFieldAlternateName);
  const title = `Field ${name}${label && label !== name ? ` (${label})` : ""}`;
  if (type === SIGNATURE) return `${title}: a place for a signature`;
  if (type !== CHECKBOX && type !== RADIO)
    return `${title}: ${read(api.FPDFAnnot_GetFormFieldValue) || "empty"}`;
  const choice = type === RADIO ? `, choice ${read(api.FPDFAnnot_GetFormFieldExportValue)}` : "";
  return `${title}${choice}: ${api.FPDFAnnot_IsChecked(form, annotation) ? "checked" : "not checked"}`;
}

function comment(pdf: Pdf, page: number, annotation: number, type: number): string {
  const { api, out } = pdf;
  const read = (key: string): string =>
    pdf.string((buffer, length) => api.FPDFAnnot_GetStringValue(annotation, key, buffer, length));
  const [words, author] = [read("Contents"), read("T")];
  const parts = words ? [`Comment${author && ` by ${author}`}: ${words}`] : [];
  if (type === FILE) parts.unshift("An attached file, which is not read");
  if (MARKS[type]) {
    const text = api.FPDFText_LoadPage(page);
    const count = api.FPDFAnnot_CountAttachmentPoints(annotation);
    const lines = Array.from({ length: count }, (_, index) => {
      api.FPDFAnnot_GetAttachmentPoints(annotation, index, out);
      const xs = [0, 2, 4, 6].map((at) => pdf.float(at));
      const middle = (pdf.float(1) + pdf.float(3) + pdf.float(5) + pdf.float(7)) / 4;
      const box = [Math.min(...xs) + 1, middle + 2, Math.max(...xs) - 1, middle - 2] as const;
      return pdf.string(
        (buffer, length) => 2 * api.FPDFText_GetBoundedText(text, ...box, buffer, length / 2) + 2,
      );
    });
    api.FPDFText_ClosePage(text);
    parts.unshift(`${MARKS[type]}: "${lines.join(" ").trim()}"`);
  }
  return parts.join(". ");
}

/** How much of the page its pictures cover, roughly. */
export function pictureShare(pdf: Pdf, page: number): number {
  const { api, out } = pdf;
  const holdsPicture = (object: number): boolean => {
    const type = api.FPDFPageObj_GetType(object);
    const count = type === GROUP ? api.FPDFFormObj_CountObjects(object) : 0;
    for (let index = 0; index < count; index++)
      if (holdsPicture(api.FPDFFormObj_GetObject(object, index))) return true;
    return type === IMAGE;
  };
  let area = 0;
  for (let index = 0, count = api.FPDFPage_CountObjects(page); index < count; index++) {
    const object = api.FPDFPage_GetObject(page, index);
    if (holdsPicture(object) && api.FPDFPageObj_GetBounds(object, out, out + 4, out + 8, out + 12))
      area += (pdf.float(2) - pdf.float(0)) * (pdf.float(3) - pdf.float(1));
  }
  return area / (api.FPDF_GetPageWidthF(page) * api.FPDF_GetPageHeightF(page));
}
