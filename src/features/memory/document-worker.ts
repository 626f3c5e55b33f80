// Takes the text out of a PDF or a Word document.
import { extractRawText } from "mammoth";
import { extractText } from "unpdf";
import { answerWith } from "../../base/ask-worker";

answerWith(async ({ bytes, isPdf }: { bytes: Uint8Array<ArrayBuffer>; isPdf: boolean }) => {
  if (!isPdf) return (await extractRawText({ arrayBuffer: bytes.slice().buffer })).value;
  const { text: pages } = await extractText(bytes);
  // As headings, the page numbers reach the citations.
  return pages
    .flatMap((page, index) => (page.trim() ? `# Page ${index + 1}\n${page}` : []))
    .join("\n\n");
});
