import { askWorker } from "../../base/ask-worker";
import { codeOf, Failure, messageOf } from "../../base/failure";
import { checkFileSize, toText } from "../../workspace/files";
import workerPath from "./document-worker?worker&url";
import { checkLength } from "./limits";

const MAX_BYTES_PER_CHARACTER = 3;

export async function documentText(
  name: string,
  bytes: Uint8Array,
  signal?: AbortSignal,
): Promise<string> {
  const isPdf = /\.pdf$/i.test(name);
  if (!isPdf && !/\.docx$/i.test(name)) {
    checkLength("document", bytes.length / MAX_BYTES_PER_CHARACTER);
    const text = toText(bytes);
    if (text !== undefined) return text;
    throw new Failure(
      "not_text",
      `${name} is not UTF-8 text, a PDF or a .docx. Save it as one of those, and add that.`,
    );
  }
  checkFileSize(name, bytes.length);
  const job = {
    code: "bad_document",
    request: { bytes, isPdf },
    timeMs: 120_000,
    advice: "Add it in parts.",
    signal,
  };
  const text = await askWorker<string>(new URL(workerPath, import.meta.url), job).catch(
    (cause: unknown) => {
      if (codeOf(cause) !== job.code) throw cause;
      throw new Failure(
        job.code,
        `${name} could not be read, and may be damaged or need a password. ${messageOf(cause)}`,
        { cause },
      );
    },
  );
  if (text.trim() === "")
    throw new Failure(job.code, `${name} has no text. A scan needs text recognition first.`);
  return text;
}
