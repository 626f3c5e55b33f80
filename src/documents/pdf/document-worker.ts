// Holds one PDF open, and reads or draws it.
import { answerWith } from "../../base/ask-worker";
import { drawPage } from "./draw";
import { pdfText } from "./pdf-text";
import { Pdf } from "./pdfium";
import type { PdfRequest, PdfSummary } from "./protocol";

let pdf: Pdf;

answerWith(async (request: PdfRequest) => {
  if (request.type === "text") return pdfText(pdf);
  if (request.type === "draw") return drawPage(pdf, request.page, request.side);
  pdf = await Pdf.open(request.file, request.wasm);
  const isSized = pdf.api.FPDF_GetPageSizeByIndexF(pdf.document, 0, pdf.out);
  return {
    pages: pdf.pages,
    shape: isSized ? pdf.float(0) / pdf.float(1) : 1,
  } satisfies PdfSummary;
});
