// Reads a Word file or slides.
import { answerWith } from "../../base/ask-worker";
import { officeText, officeView } from "./read-office";

answerWith(async ({ want, file }: { want: "text" | "view"; file: Blob }) =>
  (want === "text" ? officeText : officeView)(new Uint8Array(await file.arrayBuffer())),
);
